import { type Application, names, volumeClaimName } from '@berth/application';
import { readRedisFigures } from '@berth/inspect';
import { keyOf, kinds, type PersistentVolumeClaim, type Pod, type StatefulSet } from '@berth/kube';
import {
  type CacheReader,
  decode,
  isPodReady,
  type Observer,
  type ObserverContext,
  type Reader,
  randomSecret,
} from '@berth/plan';
import { redisOf } from './render.ts';

/** Often enough for a warning, and no figure is stored. */
const LOOK_EVERY_MS = 60_000;
/** The warning begins at the first share, and ends below the second. */
const [ALMOST_FULL, RELIEVED] = [0.85, 0.75];

export interface Trouble {
  isAlmostFull?: boolean;
  isWriteFailing?: boolean;
}

export interface Observed extends Trouble {
  now: number;
  password: string;
  server?: StatefulSet;
  claim?: PersistentVolumeClaim;
  pods: Pod[];
  /** Why the API server refuses its pod. */
  refusal?: string;
}

export const fromCache = (app: Application, read: CacheReader, password: string): Observed => ({
  now: read.now,
  password,
  server: read.get(kinds.statefulSet, names(app.name).redis),
  claim: read.get(kinds.claim, volumeClaimName(app.name, 'redis')),
  pods: read.pods(),
});

export class RedisObserver implements Observer<Observed | undefined> {
  /** By the Application's key. */
  readonly #looks = new Map<string, Trouble & { at: number; pod?: string }>();
  readonly #context: ObserverContext;
  readonly #readFigures: typeof readRedisFigures;

  constructor(context: ObserverContext, readFigures = readRedisFigures) {
    this.#context = context;
    this.#readFigures = readFigures;
  }

  async observe(app: Application, read: Reader): Promise<Observed | undefined> {
    const redis = redisOf(app);
    // A cache is meant to be full, and writes nothing.
    if (!redis || redis.cache) this.forget(keyOf(app));
    if (!redis) return undefined;
    const { REDIS_PASSWORD: stored = '' } = decode(await read.find(kinds.secret, names(app.name).redis));
    // Any other text could end the server's setting, or need escaping in the URL.
    const observed = fromCache(app, read, /^[0-9a-f]{48}$/.test(stored) ? stored : randomSecret());
    const { server, pods } = observed;
    const refusal = server && pods.length === 0 ? await read.podCreationError(server) : undefined;
    const pod = pods.find(isPodReady);
    return { ...observed, refusal, ...(pod && !redis.cache && this.#trouble(app, pod, read.now)) };
  }

  /** The last answer. The next is fetched in the background, since the server may be slow. */
  #trouble(app: Application, { metadata: { uid } }: Pod, now: number): Trouble {
    const key = keyOf(app);
    const look = this.#looks.get(key) ?? { at: 0 };
    this.#looks.set(key, look);
    if (now - look.at < LOOK_EVERY_MS && look.pod === uid) return look;
    Object.assign(look, { at: now, pod: uid });
    void this.#readFigures(this.#context.client, app).then((figures) => {
      if (typeof figures === 'string') return;
      const isAlmostFull =
        figures.maxBytes > 0 && figures.usedBytes >= figures.maxBytes * (look.isAlmostFull ? RELIEVED : ALMOST_FULL);
      if (isAlmostFull !== !!look.isAlmostFull || figures.isWriteFailing !== !!look.isWriteFailing)
        this.#context.enqueue(key);
      Object.assign(look, { isAlmostFull, isWriteFailing: figures.isWriteFailing });
    });
    return look;
  }

  reconciled(app: Application): number | undefined {
    const look = this.#looks.get(keyOf(app));
    return look && LOOK_EVERY_MS - Math.min(Date.now() - look.at, LOOK_EVERY_MS / 2);
  }

  forget(key: string): void {
    this.#looks.delete(key);
  }
}
