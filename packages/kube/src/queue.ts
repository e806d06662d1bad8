import { type Backoff, backoffDelay } from './backoff.ts';

export const PRIORITIES = ['urgent', 'normal', 'idle'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** `retry` comes back after a growing delay; `done` resets that delay. */
export type Outcome = 'done' | 'retry';

export interface QueueOptions {
  concurrency: number;
  /** How much of the concurrency only urgent keys may use, so that they needn't wait for a burst's work to end. */
  urgentReserve?: number;
  backoff: Backoff;
  /** Must not reject. */
  work: (key: string, priority: Priority) => Promise<Outcome>;
}

// Every nth key is taken from the lowest waiting priority, so that steady load can't starve it.
const LOW_PRIORITY_EVERY = 32;
// Work that starts together gets its responses together. Starting a few at a time keeps the event loop responsive.
const STARTS_AT_ONCE = 4;

const higher = (a: Priority, b: Priority | undefined): Priority =>
  b !== undefined && PRIORITIES.indexOf(b) < PRIORITIES.indexOf(a) ? b : a;

/**
 * A key is queued at most once and never runs concurrently with itself. One that is added while it runs, runs again.
 */
export class WorkQueue {
  readonly #options: QueueOptions;
  readonly #queued: Record<Priority, Set<string>> = { urgent: new Set(), normal: new Set(), idle: new Set() };
  readonly #running = new Map<string, Promise<void>>();
  readonly #dirty = new Map<string, Priority>();
  readonly #timers = new Map<string, { at: number; timer: NodeJS.Timeout }>();
  readonly #failures = new Map<string, number>();
  #fillScheduled = false;
  #turn = 0;
  #stopped = false;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  /** How many keys wait, at one priority or at all. */
  depth(priority?: Priority): number {
    return priority ? this.#queued[priority].size : PRIORITIES.reduce((total, level) => total + this.depth(level), 0);
  }

  get active(): number {
    return this.#running.size;
  }

  add(key: string, priority: Priority = 'normal'): void {
    if (this.#stopped) return;
    if (this.#running.has(key)) {
      this.#dirty.set(key, higher(priority, this.#dirty.get(key)));
      return;
    }
    const waiting = PRIORITIES.find((level) => this.#queued[level].has(key));
    if (waiting && higher(priority, waiting) === waiting) return;
    if (waiting) this.#queued[waiting].delete(key);
    this.#queued[priority].add(key);
    this.#fillSoon();
  }

  /** Of several delayed adds of one key, the earliest wins. A run of the key that starts sooner takes its place. */
  addAfter(key: string, delayMs: number, priority: Priority = 'normal'): void {
    const at = performance.now() + delayMs;
    const pending = this.#timers.get(key);
    if (this.#stopped || (pending && pending.at <= at)) return;
    clearTimeout(pending?.timer);
    const timer = setTimeout(() => {
      this.#timers.delete(key);
      this.add(key, priority);
    }, delayMs);
    this.#timers.set(key, { at, timer });
  }

  /** Drops the queued keys, and resolves when the running ones have finished. */
  async stop(): Promise<void> {
    this.#stopped = true;
    for (const { timer } of this.#timers.values()) clearTimeout(timer);
    await Promise.all(this.#running.values());
  }

  #nextPriority(): Priority | undefined {
    const { concurrency, urgentReserve = 0 } = this.#options;
    const free = concurrency - this.#running.size;
    if (free <= urgentReserve) return free > 0 ? 'urgent' : undefined;
    const order = (this.#turn + 1) % LOW_PRIORITY_EVERY === 0 ? PRIORITIES.toReversed() : PRIORITIES;
    return order.find((level) => this.#queued[level].size > 0);
  }

  /**
   * Starts work once per turn of the event loop. Work without I/O would otherwise block it until the queue is empty.
   */
  #fillSoon(): void {
    if (this.#fillScheduled) return;
    this.#fillScheduled = true;
    setImmediate(() => {
      this.#fillScheduled = false;
      this.#fill();
    });
  }

  #fill(): void {
    for (let started = 0; started < STARTS_AT_ONCE; started++) {
      const priority = this.#stopped ? undefined : this.#nextPriority();
      const key = priority && this.#queued[priority].values().next().value;
      if (priority === undefined || key === undefined) return;
      this.#turn += 1;
      this.#queued[priority].delete(key);
      clearTimeout(this.#timers.get(key)?.timer);
      this.#timers.delete(key);
      // Deferred, so that the key counts as running from the first line of its work.
      this.#running.set(
        key,
        Promise.resolve().then(() => this.#run(key, priority)),
      );
    }
    this.#fillSoon();
  }

  async #run(key: string, priority: Priority): Promise<void> {
    const outcome = await this.#options.work(key, priority);
    this.#running.delete(key);
    if (outcome === 'retry') {
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      this.addAfter(key, backoffDelay(this.#options.backoff, failures));
    } else {
      this.#failures.delete(key);
    }
    const dirty = this.#dirty.get(key);
    this.#dirty.delete(key);
    if (dirty) this.add(key, dirty);
    this.#fillSoon();
  }
}
