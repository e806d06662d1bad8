export const BATCH_DELAY_MS = 20;
const USUAL = { msForEachStream: 10, shortestMs: BATCH_DELAY_MS };
/** After `all`, every open page fetches again. In a burst that must leave the operator its share of the process. */
const BURST = { msForEachStream: 20, shortestMs: 500 };
const LONGEST_INTERVAL_MS = 2000;

/** How often live streams may send changes: the more of them are open, the less often, so their cost stays bounded. */
export class Pace {
  #streams = 0;

  /** Counts a stream until the returned function is called. */
  join(): () => void {
    this.#streams++;
    return () => {
      this.#streams--;
    };
  }

  /** With jitter: streams that all went on at the same moment would hold up every request. */
  pauseMs(isBurst: boolean, random = Math.random()): number {
    const { msForEachStream, shortestMs } = isBurst ? BURST : USUAL;
    const interval = Math.min(Math.max(this.#streams * msForEachStream, shortestMs), LONGEST_INTERVAL_MS);
    return interval * (0.5 + random);
  }
}
