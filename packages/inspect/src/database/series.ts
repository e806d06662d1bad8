import type { Sample } from '@berth/application';

/** The database at one time. The disk is that of its fullest member. */
export interface Figures extends Omit<Sample, 'transactions' | 'blocksHit' | 'blocksRead'> {
  transactionsPerSecond?: number;
  /** From 0 to 1. Absent while no block was needed. */
  cacheHitRatio?: number;
}

/** Members take their samples at different moments, and an old one stands for five minutes. */
const SAME_TIME_SECONDS = 330;
const TREND_SECONDS = 6 * 3600;
const SHORTEST_TREND_SECONDS = 600;
const LONGEST_FORECAST_SECONDS = 365 * 86_400;

function withRates(samples: Sample[]): Figures[] {
  return samples.map(({ transactions, blocksHit = 0, blocksRead = 0, ...figures }, index) => {
    const before = samples[index - 1];
    // A crash resets the counters.
    if (transactions === undefined || before?.transactions === undefined || transactions < before.transactions)
      return figures;
    const [hit, read] = [blocksHit - (before.blocksHit ?? 0), blocksRead - (before.blocksRead ?? 0)];
    return {
      ...figures,
      transactionsPerSecond: (transactions - before.transactions) / Math.max(1, figures.at - before.at),
      cacheHitRatio: hit >= 0 && read >= 0 && hit + read > 0 ? hit / (hit + read) : undefined,
    };
  });
}

/** No volume shrinks, so a sample with a larger size than the last is of the node's disk. */
const ofVolume = (samples: Sample[]): Sample[] =>
  samples.filter(({ diskSize }) => diskSize <= 1.5 * (samples.at(-1)?.diskSize ?? 0));

const fullness = ({ diskUsed, diskSize }: Figures): number => diskUsed / diskSize;

/** Oldest first: at each time, the figures of whichever member was the primary. */
export function mergeSeries(members: Sample[][]): Figures[] {
  const all = members
    .flatMap((samples, member) => withRates(ofVolume(samples)).map((figures) => ({ member, figures })))
    .sort((a, b) => a.figures.at - b.figures.at);
  const ledAt = all.flatMap(({ figures }) => (figures.connections === undefined ? [] : figures.at));
  const latest = new Map<number, Figures>();
  let next = 0;
  return all.flatMap(({ member, figures }) => {
    latest.set(member, figures);
    while ((ledAt[next] ?? Infinity) < figures.at - SAME_TIME_SECONDS) next++;
    const hadPrimary = (ledAt[next] ?? Infinity) <= figures.at + SAME_TIME_SECONDS;
    if (figures.connections === undefined && hadPrimary) return [];
    const recent = [...latest.values()].filter(({ at }) => figures.at - at <= SAME_TIME_SECONDS);
    const { diskUsed, diskSize } = recent.reduce((a, b) => (fullness(b) > fullness(a) ? b : a));
    return { ...figures, diskUsed, diskSize };
  });
}

/** By a least-squares line through the last six hours. Undefined if the disk isn't filling, or would last a year. */
export function secondsUntilFull(series: Figures[], mostBytes = 0): number | undefined {
  const last = series.at(-1);
  const recent = series.filter(({ at }) => last && last.at - at <= TREND_SECONDS);
  const earlier = recent.findLast(({ at }) => last && last.at - at >= SHORTEST_TREND_SECONDS);
  if (!last || !earlier) return undefined;
  const mean = (read: (figures: Figures) => number): number =>
    recent.reduce((sum, each) => sum + read(each), 0) / recent.length;
  const [time, used] = [mean(({ at }) => at), mean(({ diskUsed }) => diskUsed)];
  const slope = mean(({ at, diskUsed }) => (at - time) * (diskUsed - used)) / mean(({ at }) => (at - time) ** 2);
  const seconds = Math.max(0, Math.max(last.diskSize, mostBytes) - last.diskUsed) / slope;
  // Single steps, such as a restore or an import, tilt the line for hours. A disk that fills grows most of the time.
  const grows = (from: Figures, to: Figures): boolean => to.diskUsed - from.diskUsed > ((to.at - from.at) * slope) / 10;
  const rises = recent.filter((each, index) => grows(recent[index - 1] ?? each, each)).length;
  const isFilling = slope > 0 && grows(earlier, last) && rises > (recent.length - 1) / 2;
  return isFilling && seconds < LONGEST_FORECAST_SECONDS ? seconds : undefined;
}
