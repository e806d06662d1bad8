import type { ExternalSecret, ExternalSecretStatus, FetchRecord, Trigger } from '@berth/application';
import type { AllowList } from '@berth/guarded-http';
import { SourceFailure } from '@berth/guarded-http';
import { timestamp } from '../status/conditions.ts';
import { fileOnlyKeys } from './document/variables.ts';
import type { HashKey } from './hash-key.ts';
import { type Loaded, load } from './load.ts';
import { nextFetchMs, resumeMs, retryMs } from './schedule.ts';
import type { Referenced } from './source/credentials.ts';
import type { Account } from './source/vault.ts';

/** What an Application asks for. */
export interface SourceRequest {
  source: ExternalSecret;
  referenced: Referenced;
  account: Account;
  /** The value of the refresh annotation. */
  refresh?: string;
}

export interface LastGoodValues {
  values: Record<string, string>;
  revision: string;
  digest: string;
  changedAt?: string;
  fileOnlyKeys?: string[];
}

/** How the last fetch ended, and what it was for. */
export type LastFetch = Pick<ExternalSecretStatus, 'source' | 'refresh' | 'failure'>;

type Subject = Pick<FetchRecord, 'namespace' | 'name' | 'uid'>;

export interface SubscriptionOptions {
  subject: Subject;
  key: HashKey;
  allowed: AllowList;
  /** What an earlier operator left: its state, and the target's values. */
  found: { state: ExternalSecretStatus; values?: Record<string, string> };
  listener: {
    fetched(subject: Subject, outcome: FetchRecord['outcome'], message?: string): void;
    /** There is something new to write. */
    changed(subject: Subject, trigger?: Trigger): void;
  };
}

/** All that decides which values a fetch gives. */
export function originOf(source: ExternalSecret): string {
  const { url, type, path, tokenSecretRef: token, caSecretRef: ca, secretRef, headers, vault, decode } = source;
  // This text's hash is stored. Unset fields add nothing to it, so that a new field causes no fetch.
  const more = [secretRef, headers, vault, decode].filter(Boolean);
  return JSON.stringify([url, type, path, token?.name, token?.key, ca?.name, ca?.key, ...more]);
}

/** Keeps one Application's values fresh. It fetches on its own timer, so a slow source never holds up a reconcile. */
export class Subscription {
  readonly key: HashKey;
  lastGood?: LastGoodValues;
  last: LastFetch;
  readonly #options: SubscriptionOptions;
  #request?: SourceRequest;
  #etag?: string;
  #failures = 0;
  #timer?: NodeJS.Timeout;
  #running?: AbortController;
  readonly #createdAt = performance.now();

  constructor(options: SubscriptionOptions) {
    const { state, values } = options.found;
    this.#options = options;
    this.key = options.key;
    this.last = { source: state.source, refresh: state.refresh, failure: state.failure };
    if (values && state.revision && this.key.hashValues(values) === state.digest) this.#keep(values, state.revision);
  }

  /** For how long the very first fetch has been running, while it does. */
  get firstFetchMs(): number | undefined {
    return this.#running && this.last.source === undefined ? performance.now() - this.#createdAt : undefined;
  }

  /** Whether the last fetch was for this source. */
  isCurrent(source: ExternalSecret): boolean {
    return this.last.source === this.#hashOf(source);
  }

  /** Called in every reconcile. It starts a fetch only when the request calls for one. */
  follow(request: SourceRequest): void {
    const before = this.#request;
    const { source, referenced, refresh } = request;
    const wantsFetches = source.reload || this.last.failure !== undefined;
    this.#request = request;

    if (!before) {
      const isAsked = refresh !== undefined && refresh !== this.last.refresh;
      if (!this.lastGood || !this.isCurrent(source) || isAsked || (source.secretRef && wantsFetches)) this.#fetchNow();
      else if (wantsFetches) this.#fetchIn(resumeMs(source.intervalMs));
    } else if (
      this.#hashOf(source) !== this.#hashOf(before.source) ||
      (refresh !== undefined && refresh !== before.refresh) ||
      (source.vault && request.account.name !== before.account.name) ||
      ((wantsFetches || this.#running) && JSON.stringify(referenced) !== JSON.stringify(before.referenced))
    ) {
      this.#fetchNow();
    } else if (
      !this.#running &&
      (source.intervalMs !== before.source.intervalMs || source.reload !== before.source.reload)
    ) {
      this.#schedule(source);
    }
  }

  fetchUnlessRunning(): void {
    if (!this.#running) this.#fetchNow();
  }

  #fetchNow(): void {
    this.#etag = undefined;
    this.#failures = 0;
    void this.#fetch();
  }

  /** Ends all fetching, until the next `follow`. */
  pause(): void {
    this.#cancel();
    this.#request = undefined;
  }

  #hashOf(source: ExternalSecret): string {
    return this.key.hash(originOf(source));
  }

  #keep(values: Record<string, string>, revision: string): void {
    const before = this.lastGood ?? this.#options.found.state;
    const changedAt = before.revision === revision ? before.changedAt : timestamp();
    const fileOnly = fileOnlyKeys(values);
    this.lastGood = {
      values,
      revision,
      changedAt,
      digest: this.key.hashValues(values),
      fileOnlyKeys: fileOnly.length > 0 ? fileOnly : undefined,
    };
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#running?.abort();
    this.#running = undefined;
  }

  #fetchIn(delayMs: number): void {
    this.#timer = setTimeout(() => void this.#fetch(), delayMs);
  }

  #schedule({ reload, intervalMs, secretRef }: ExternalSecret): void {
    clearTimeout(this.#timer);
    // The watch shows each change of a Secret.
    if (secretRef) return;
    if (this.last.failure) this.#fetchIn(retryMs(intervalMs, this.#failures));
    else if (reload) this.#fetchIn(nextFetchMs(intervalMs));
  }

  async #fetch(): Promise<void> {
    const request = this.#request;
    if (!request) return;
    this.#cancel();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const loaded = await load({ ...request, allowed: this.#options.allowed, etag: this.#etag, signal });
    if (signal.aborted) return;
    this.#running = undefined;
    this.#settle(request, loaded);
    this.#schedule((this.#request ?? request).source);
  }

  #settle({ source, refresh = this.last.refresh }: SourceRequest, loaded: Loaded): void {
    const { last, lastGood } = this;
    const { subject, listener } = this.#options;
    const since = (this.isCurrent(source) && last.failure?.since) || timestamp();
    this.last = { source: this.#hashOf(source), refresh, failure: undefined };

    if (loaded instanceof SourceFailure) {
      this.#failures++;
      this.last.failure = { reason: loaded.reason, message: loaded.message, since };
      listener.fetched(subject, 'failed', loaded.message);
    } else {
      this.#failures = 0;
      this.#etag = loaded.etag;
      const revision = loaded.content && this.key.hash(loaded.content.canonical);
      if (loaded.content && revision && revision !== lastGood?.revision) this.#keep(loaded.content.values, revision);
      const previous = lastGood?.revision ?? this.#options.found.state.revision;
      listener.fetched(subject, this.lastGood?.revision === previous ? 'unchanged' : 'changed');
    }

    if (this.lastGood === lastGood && JSON.stringify(this.last) === JSON.stringify(last)) return;
    const withSameValue = this.last.failure ? 'problem' : last.failure ? 'recovery' : 'progress';
    const trigger = this.lastGood === lastGood ? withSameValue : 'rotation';
    listener.changed(subject, lastGood && (refresh === last.refresh ? trigger : 'action'));
  }
}
