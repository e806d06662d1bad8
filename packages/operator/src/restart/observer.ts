import { type Application, LABELS, names } from '@berth/application';
import { type ConfigMap, keyOf, kinds, type Secret } from '@berth/kube';
import {
  decode,
  keyedHash,
  type Observer,
  type ObserverContext,
  parseJson,
  type Reader,
  randomSecret,
  type Values,
} from '@berth/plan';
import { ReferencedSecrets } from '../cache/referenced-secrets.ts';
import { type Named, namedObjects } from './named.ts';

export interface Hashes {
  salt: string;
  /** By `Kind/name`. */
  hashes: Values;
}

const KINDS = { Secret: kinds.secret, ConfigMap: kinds.configMap };

/** Its watches start with the first Application that asks, and it keeps only the objects that are named. */
export class RestartObserver implements Observer<Hashes | undefined> {
  readonly #context: ObserverContext;
  readonly #watches = new Map<Named['kind'], ReferencedSecrets>();
  /** By the keys of the Applications. */
  readonly #known = new Map<string, Hashes & { named: Named[] }>();
  /** By `Kind/namespace/name`: the keys of the Applications that name it. */
  readonly #users = new Map<string, Set<string>>();

  constructor(context: ObserverContext) {
    this.#context = context;
  }

  async observe(app: Application, read: Reader): Promise<Hashes | undefined> {
    const key = keyOf(app);
    if (!app.restartOnChange) return this.forget(key);
    const { current, releases } = read.history;
    const named = namedObjects((current ?? releases[0]).content);
    const before = this.#known.get(key) ?? (await this.#stored(app, read));
    this.#known.set(key, { ...before, named: this.#follow(key, named) });
    const hashes: Values = {};
    for (const { kind, name } of named) {
      const watched = await this.#watch(kind).get({ namespace: app.namespace, name });
      // The cache of children has what this very reconcile wrote, which makes one rollout of both changes.
      const child = read.peek<Secret | ConfigMap>(KINDS[kind], name);
      const object = child?.metadata.labels?.[LABELS.application] === app.name ? child : watched;
      // A deletion is no new content: pods that rolled could not start.
      const { data = {}, binaryData = {} } = (object ?? {}) as ConfigMap;
      hashes[`${kind}/${name}`] = object
        ? keyedHash(before.salt, [data, binaryData])
        : (before.hashes[`${kind}/${name}`] ?? '');
    }
    this.#known.set(key, { salt: before.salt, hashes, named });
    return { salt: before.salt, hashes };
  }

  forget(key: string): undefined {
    this.#follow(key, []);
    this.#known.delete(key);
  }

  stop(): void {
    for (const watch of this.#watches.values()) void watch.stop();
  }

  async #stored(app: Application, read: Reader): Promise<Hashes> {
    const { salt = randomSecret(), hashes } = decode(await read.find(kinds.secret, names(app.name).restartHashes));
    return { salt, hashes: parseJson<Values>(hashes) as Values };
  }

  #watch(kind: Named['kind']): ReferencedSecrets {
    const { caches, enqueue } = this.#context;
    const changed = (objectKey: string): void => {
      for (const user of this.#users.get(`${kind}/${objectKey}`) ?? []) enqueue(user, 'rotation');
    };
    const watch = this.#watches.get(kind) ?? new ReferencedSecrets(caches.options, changed, KINDS[kind]);
    this.#watches.set(kind, watch);
    return watch;
  }

  #follow(key: string, named: Named[]): Named[] {
    const objectKey = ({ name }: Named): string => `${key.slice(0, key.indexOf('/'))}/${name}`;
    const idOf = (each: Named): string => `${each.kind}/${objectKey(each)}`;
    const before = this.#known.get(key)?.named ?? [];
    for (const each of before) this.#users.get(idOf(each))?.delete(key);
    for (const each of named) this.#users.set(idOf(each), (this.#users.get(idOf(each)) ?? new Set<string>()).add(key));
    for (const each of before.filter((old) => this.#users.get(idOf(old))?.size === 0)) {
      this.#users.delete(idOf(each));
      this.#watches.get(each.kind)?.release(objectKey(each));
    }
    return named;
  }
}
