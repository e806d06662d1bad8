import { type Application, configSecretName } from '@berth/application';
import { isNewer, keyOf, kinds, type Secret } from '@berth/kube';
import type { History, Observer, ObserverContext, PartReader, Reader } from '@berth/plan';

/** Changes within this time, also of the spec, make one release. */
const SETTLE_MS = 1000;

export interface Observed {
  history: History;
  snapshots: Secret[];
  /** The user's Secret. */
  source?: Secret;
  /** For how much longer a change of it alone waits for more. */
  settlingMs?: number;
  /** A preview reads no Secret. */
  isAssumed?: boolean;
}

export const fromCache = (app: Application, read: PartReader): Observed => ({
  history: read.history,
  snapshots: read
    .list(kinds.secret)
    .filter(({ metadata }) => metadata.ownerReferences?.some(({ uid }) => uid === app.uid)),
});

export class ConfigObserver implements Observer<Observed> {
  /** By the Application's key: the newest version seen, since the watch may be behind a direct read. */
  readonly #newest = new Map<string, { source: Secret; since: number }>();
  readonly #context: ObserverContext;

  constructor(context: ObserverContext) {
    this.#context = context;
  }

  async observe(app: Application, read: Reader): Promise<Observed> {
    const [key, name, observed] = [keyOf(app), configSecretName(app.name, app), fromCache(app, read)];
    const watched = app.config ? await read.referenced(name) : undefined;
    // A change of the spec may have come with one of the Secret, whose watch is another.
    const isDue = !read.history.isRecorded;
    const source = app.config && isDue ? await this.#context.client.get(kinds.secret, { ...app, name }) : watched;
    if (!source) {
      this.forget(key);
      return observed;
    }
    const known = this.#newest.get(key);
    const isKnown =
      known &&
      known.source.metadata.uid === source.metadata.uid &&
      !isNewer(source.metadata.resourceVersion, known.source.metadata.resourceVersion);
    const newest = isKnown ? known : { source, since: read.now };
    this.#newest.set(key, newest);
    return { ...observed, source: newest.source, settlingMs: isDue ? 0 : newest.since + SETTLE_MS - read.now };
  }

  forget(key: string): void {
    this.#newest.delete(key);
  }
}
