export const BATCH_DELAY_MS = 20;
const MS_FOR_EACH_STREAM = 10;
/** After `all`, every open page fetches again. In a burst that must leave the operator its share of the process. */
const BURST_INTERVAL_MS = 500;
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
    const shortest = isBurst ? BURST_INTERVAL_MS : BATCH_DELAY_MS;
    const interval = Math.min(Math.max(this.#streams * MS_FOR_EACH_STREAM, shortest), LONGEST_INTERVAL_MS);
    return interval * (0.5 + random);
  }
}
