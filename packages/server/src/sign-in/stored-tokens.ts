import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Logger, messageOf } from '@berth/kube';
import { sealData, unsealData } from 'iron-session';
import { LRUCache } from 'lru-cache';
import { isDue, type Oidc, RENEWAL_TIMEOUT_MS, type Tokens } from './oidc.ts';
import type { Stored, TokenStore } from './token-stores.ts';

interface Entry extends Omit<Stored, 'text'> {
  /** No replica starts a renewal before `lockedUntil`. */
  tokens: Tokens & { lockedUntil?: number };
}

const LOCK_MS = RENEWAL_TIMEOUT_MS + 15_000;
/** Between renewals, whether the provider is down or its tokens are very short-lived. */
const PAUSE_MS = 5000;
/** How long a request waits for a renewal, which goes on without it. */
const WAIT_MS = 5000;
const POLL_MS = 200;
const CLEAN_UP_MS = 600_000;

const nameOf = (key: string): string => hash('sha256', key).slice(0, 32);

/**
 * The tokens of sessions, each encrypted with a key that only its cookie holds. A refresh token may be good for one
 * use, so a replica locks the stored entry before it renews, and the others read the result.
 */
export class StoredTokens {
  readonly #store: TokenStore;
  readonly #oidc: Oidc | undefined;
  readonly #log: Logger;
  readonly #known = new LRUCache<string, Tokens>({ max: 1000 });
  /** By key, until that sync ends: a promise that resolves then, or after WAIT_MS. */
  readonly #syncing = new Map<string, Promise<void>>();
  #cleanedUpAt = 0;

  constructor(store: TokenStore, oidc: Oidc | undefined, log: Logger) {
    this.#store = store;
    this.#oidc = oidc;
    this.#log = log;
  }

  /** It throws if the store can't be both read and written. */
  async add(key: string, tokens: Tokens, endsAt: number): Promise<void> {
    if (!(await this.#read(key)) && (await this.#write(key, { tokens, endsAt }))) this.#known.set(key, tokens);
    if (Date.now() - this.#cleanedUpAt < CLEAN_UP_MS) return;
    this.#cleanedUpAt = Date.now();
    this.#store.removeEnded().catch(this.#warn('could not remove ended sessions'));
  }

  /** Renewed if they are near their end. Empty if the entry is gone, and undefined if the store hasn't answered. */
  async get(key: string): Promise<Tokens | undefined> {
    const known = this.#known.get(key);
    if (known && !isDue(known)) return known;
    if (!this.#syncing.has(key)) {
      const sync = this.#sync(key)
        .catch(this.#warn("could not reach a session's tokens"))
        .finally(() => this.#syncing.delete(key));
      this.#syncing.set(key, Promise.race([sync, sleep(WAIT_MS, undefined, { ref: false })]));
    }
    await this.#syncing.get(key);
    return this.#known.get(key);
  }

  async remove(key: string): Promise<void> {
    this.#known.delete(key);
    await this.#store.remove(nameOf(key)).catch(this.#warn("could not remove a session's tokens"));
  }

  async #sync(key: string): Promise<void> {
    for (;;) {
      const entry = await this.#read(key);
      const { lockedUntil = 0, ...tokens } = entry?.tokens ?? {};
      this.#known.set(key, tokens);
      if (!entry || !this.#oidc || !isDue(tokens)) return;
      if (Date.now() >= lockedUntil) {
        const version = await this.#write(key, { ...entry, tokens: { ...tokens, lockedUntil: Date.now() + LOCK_MS } });
        if (version) return this.#save(key, { ...entry, version, tokens: await this.#oidc.renew(tokens) });
      } else if (Date.now() < (tokens.expiresAt ?? 0) || lockedUntil - Date.now() <= PAUSE_MS) return;
      await sleep(POLL_MS);
    }
  }

  /** This process has the only copy of a new refresh token, so it keeps trying while the store is away. */
  async #save(key: string, entry: Entry): Promise<void> {
    this.#known.set(key, entry.tokens);
    const tokens = { ...entry.tokens, lockedUntil: Date.now() + PAUSE_MS };
    for (let { version } = entry; version && Date.now() < entry.endsAt; ) {
      try {
        if (await this.#write(key, { ...entry, version, tokens })) return;
        // The lock ran out meanwhile. Unless the other replica got tokens that last longer, these are the good ones.
        const stored = await this.#read(key);
        version = (stored?.tokens.expiresAt ?? 0) < (tokens.expiresAt ?? 0) ? stored?.version : undefined;
      } catch (error) {
        this.#warn("could not store a session's renewed tokens")(error);
        await sleep(1000, undefined, { ref: false });
      }
    }
  }

  async #read(key: string): Promise<Entry | undefined> {
    const stored = await this.#store.read(nameOf(key));
    if (!stored) return undefined;
    const { text, ...rest } = stored;
    return { ...rest, tokens: await unsealData<Entry['tokens']>(text, { password: key, ttl: 0 }) };
  }

  async #write(key: string, { tokens, ...rest }: Entry): Promise<string | undefined> {
    return this.#store.write(nameOf(key), { ...rest, text: await sealData(tokens, { password: key, ttl: 0 }) });
  }

  #warn(message: string): (error: unknown) => void {
    return (error) => this.#log.warn({ error: messageOf(error) }, message);
  }
}
