import { setTimeout as sleep } from 'node:timers/promises';
import { type Application, differ, names } from '@berth/application';
import { type AllowList, parseAllowList } from '@berth/guarded-http';
import { type Backoff, backoffDelay, keyOf, kinds } from '@berth/kube';
import { type Observer, type ObserverContext, parseJson, type Reader, valueOf } from '@berth/plan';
import { advance, EMPTY, type Outbox, type Outcome } from './outbox.ts';
import { bodyOf, missingUrl, post } from './webhook.ts';

export const OUTBOX_KEY = 'outbox.json';

export interface Observed {
  outbox: Outbox;
  failure?: string;
}

interface Channel extends Observed {
  url?: string;
  /** Ends the delivery that is under way. */
  delivery?: AbortController;
}

const RETRY: Backoff = { firstMs: 1000, longestMs: 300_000 };
const FAILURES_BEFORE_REPORT = 3;

/** Delivers each Application's notices in order, in the background, so that a dead webhook delays nothing. */
export class Notifier implements Observer<Observed> {
  readonly #channels = new Map<string, Channel>();
  readonly #context: ObserverContext;
  readonly #allowed: AllowList;

  constructor(context: ObserverContext) {
    this.#context = context;
    this.#allowed = parseAllowList(context.allowSources);
  }

  async observe(app: Application, read: Reader): Promise<Observed> {
    const key = keyOf(app);
    if (!app.notify) {
      this.forget(key);
      return { outbox: EMPTY };
    }
    const { urlSecretRef } = app.notify;
    const url = valueOf(await read.secret(urlSecretRef.name), urlSecretRef.key)?.toString();
    const stored = read.get(kinds.configMap, names(app.name).notifications)?.data?.[OUTBOX_KEY];
    const channel = this.#channels.get(key) ?? { outbox: { ...EMPTY, ...parseJson<Outbox>(stored) } };
    this.#channels.set(key, channel);
    if (url !== channel.url) {
      channel.delivery?.abort();
      Object.assign(channel, { url, delivery: undefined, failure: undefined });
    }
    return { outbox: channel.outbox, failure: url ? channel.failure : missingUrl(urlSecretRef) };
  }

  reconciled(app: Application, outcome: Outcome): number | undefined {
    const channel = this.#channels.get(keyOf(app));
    if (!channel) return undefined;
    const { outbox, recheckMs } = advance(channel.outbox, outcome, Date.now());
    const hasChanged = differ(channel.outbox, outbox);
    channel.outbox = outbox;
    if (channel.url && !channel.delivery && outbox.waiting.length > 0) void this.#deliver(app, channel, channel.url);
    return hasChanged ? 0 : recheckMs;
  }

  async #deliver({ namespace, name }: Application, channel: Channel, url: string): Promise<void> {
    const { signal } = (channel.delivery = new AbortController());
    const { publicUrl, enqueue } = this.#context;
    for (let notice, failures = 0; (notice = channel.outbox.waiting[0]); ) {
      const failure = await post(url, bodyOf({ namespace, name, publicUrl }, notice), this.#allowed, signal);
      if (signal.aborted) return;
      failures = failure ? failures + 1 : 0;
      const sent = failure ? undefined : notice;
      channel.outbox = { ...channel.outbox, waiting: channel.outbox.waiting.filter((each) => each !== sent) };
      channel.failure = failures >= FAILURES_BEFORE_REPORT ? failure : undefined;
      enqueue(keyOf({ namespace, name }));
      if (failure) await sleep(backoffDelay(RETRY, failures), undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
    }
    Object.assign(channel, { delivery: undefined, failure: undefined });
  }

  forget(key: string): void {
    this.#channels.get(key)?.delivery?.abort();
    this.#channels.delete(key);
  }

  stop(): void {
    for (const key of this.#channels.keys()) this.forget(key);
  }
}
