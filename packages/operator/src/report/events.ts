import { setTimeout as sleep } from 'node:timers/promises';
import { API_VERSION, type Application, KIND, OPERATOR_MANAGER } from '@berth/application';
import {
  type Backoff,
  backoffDelay,
  type Event,
  isKubeError,
  type KubeClient,
  kinds,
  type Logger,
  messageOf,
} from '@berth/kube';
import type { Finding } from '@berth/plan';
import { timestamp } from '../status/conditions.ts';

const MOST_WAITING = 1000;
const LONGEST_MESSAGE = 1024;
const YIELD_MS = 100;
const AFTER_FAILURE: Backoff = { firstMs: 250, longestMs: 5000 };

/**
 * Writes Events one at a time, and yields to reconciles. A failed one is dropped, as are the oldest when too many wait.
 */
export class EventWriter {
  readonly #waiting: Event[] = [];
  readonly #client: KubeClient;
  readonly #log: Logger;
  readonly #isBusy: () => boolean;
  readonly #stopping = new AbortController();
  #writing?: Promise<void>;
  #serial = 0;

  constructor({ client, log }: { client: KubeClient; log: Logger }, isBusy: () => boolean) {
    this.#client = client;
    this.#log = log;
    this.#isBusy = isBusy;
  }

  add(
    { name, namespace, uid }: Pick<Application, 'name' | 'namespace' | 'uid'>,
    { type, reason, message }: Finding & { type: 'Normal' | 'Warning' },
  ): void {
    const now = timestamp();
    this.#serial = (this.#serial + 1) % 0x10000;
    this.#waiting.push({
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { namespace, name: `${name}.${Date.now().toString(16)}${this.#serial.toString(16).padStart(4, '0')}` },
      involvedObject: { apiVersion: API_VERSION, kind: KIND, name, namespace, uid },
      source: { component: OPERATOR_MANAGER },
      type,
      reason,
      message: message.slice(0, LONGEST_MESSAGE),
      firstTimestamp: now,
      lastTimestamp: now,
      count: 1,
    });
    if (this.#waiting.length > MOST_WAITING) this.#waiting.shift();
    this.#writing ??= this.#drain();
  }

  async stop(): Promise<void> {
    this.#waiting.length = 0;
    this.#stopping.abort();
    await this.#writing;
  }

  async #drain(): Promise<void> {
    const pause = (ms: number): Promise<void> =>
      sleep(ms, undefined, { signal: this.#stopping.signal }).catch(() => {});
    await pause(YIELD_MS);
    let failures = 0;
    for (let event = this.#waiting.shift(); event; event = this.#waiting.shift()) {
      failures = (await this.#write(event)) === 'answered' ? 0 : failures + 1;
      if (failures > 0) await pause(backoffDelay(AFTER_FAILURE, failures));
      else if (this.#isBusy()) await pause(YIELD_MS);
    }
    this.#writing = undefined;
  }

  /** A 403 or 404 concerns one namespace, so it must not delay the events of the others. */
  async #write(event: Event): Promise<'answered' | 'unavailable'> {
    try {
      await this.#client.create(kinds.event, event);
      return 'answered';
    } catch (error) {
      const isRefusal = isKubeError(error, 403, 404);
      const namespaceIsGoing = isRefusal && /terminat|not found/.test(error.message);
      if (!namespaceIsGoing) this.#log.warn({ error: messageOf(error) }, 'could not write an event');
      return isRefusal ? 'answered' : 'unavailable';
    }
  }
}
