import { setTimeout as sleep } from 'node:timers/promises';
import { type Logger, messageOf } from '@berth/kube';
import { z } from 'zod';

/** Stores one string, which all replicas share. */
export interface SignOutStore {
  /** Gives `change` the text, and stores what it returns, if anything. It calls again after a concurrent write. */
  update(change: (text: string | undefined) => string | undefined): Promise<void>;
}

const listSchema = z.object({
  /** By session ID: the time after which no cookie of that session is valid anyway. */
  sessions: z.record(z.string(), z.number()),
  /** Every session that ends by this time counts as signed out. It stands for the entries that didn't fit. */
  allUntil: z.number(),
});

type List = z.infer<typeof listSchema>;

const EMPTY: List = { sessions: {}, allUntil: 0 };
export const MOST_SIGN_OUTS = 1000;
/** How long a replica caches the list. A sign-out waits this long before it responds, so by then all replicas know. */
const CACHE_TTL_MS = 500;

function parse(text = ''): List {
  try {
    return listSchema.parse(JSON.parse(text));
  } catch {
    return EMPTY;
  }
}

/** The same whichever replica computes it, so that they stop writing once they agree. */
function union(a: List, b: List): List {
  const newestFirst = [...new Set(Object.keys({ ...a.sessions, ...b.sessions }))]
    .map((id) => [id, Math.max(a.sessions[id] ?? 0, b.sessions[id] ?? 0)] as const)
    .filter(([, until]) => until > Date.now())
    .sort(([idA, untilA], [idB, untilB]) => untilB - untilA || idA.localeCompare(idB));
  return {
    sessions: Object.fromEntries(newestFirst.slice(0, MOST_SIGN_OUTS)),
    allUntil: Math.max(a.allUntil, b.allUntil, newestFirst[MOST_SIGN_OUTS]?.[1] ?? 0),
  };
}

/** The sessions that were signed out, and whose cookies have not expired yet. */
export class SignOuts {
  readonly #store: SignOutStore;
  readonly #log: Logger;
  #known = EMPTY;
  #wasRead = false;
  #latest: { startedAt: number; done: Promise<boolean> } | undefined;
  #isFailing = false;

  constructor(store: SignOutStore, log: Logger) {
    this.#store = store;
    this.#log = log;
  }

  /** While the store is unavailable, it uses the last list it read. Before the first read, no session is trusted. */
  async has(id: string, endsAt: number): Promise<boolean> {
    const latest = this.#latest;
    await (latest && performance.now() - latest.startedAt < CACHE_TTL_MS ? latest.done : this.#sync());
    return !this.#wasRead || Object.hasOwn(this.#known.sessions, id) || endsAt <= this.#known.allUntil;
  }

  /** Returns false if the store couldn't be written. The entry is then stored by a later sync. */
  async add(id: string, until: number): Promise<boolean> {
    this.#known = union(this.#known, { ...EMPTY, sessions: { [id]: until } });
    if (!(await this.#sync())) return false;
    await sleep(CACHE_TTL_MS);
    return true;
  }

  #sync(): Promise<boolean> {
    const startedAt = performance.now();
    this.#latest = { startedAt, done: this.#exchange() };
    return this.#latest.done;
  }

  async #exchange(): Promise<boolean> {
    try {
      await this.#store.update((text) => {
        const stored = union(parse(text), EMPTY);
        this.#known = union(this.#known, stored);
        this.#wasRead = true;
        const next = JSON.stringify(this.#known);
        return next === JSON.stringify(stored) ? undefined : next;
      });
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.#log.warn({ error: messageOf(error) }, 'could not reach the list of sign-outs');
      this.#isFailing = true;
    }
    return !this.#isFailing;
  }
}
