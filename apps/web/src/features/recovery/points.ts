import { type DatabaseStatus, timeOfDump, type VolumeStatus, volumeRequest, whyNotArchived } from '@berth/application';

/** Something that the data can be restored to. `target` is its value for `delivion.io/restore`. */
export interface Point {
  kind: 'release' | 'dump' | 'snapshot';
  label: string;
  /** Its text on the timeline. */
  short: string;
  ms: number;
  target: string;
}

export const toTarget = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');

/** Newest first. */
export function pointsOf(
  { archive, backups }: DatabaseStatus = {},
  releases: { number: number; createdAt?: string }[] = [],
): Point[] {
  const ofReleases = releases.flatMap(({ number, createdAt = '' }): Point[] => {
    // A release's command starts after its record is made. One second allows for two nodes' clocks.
    const ms = Date.parse(createdAt) - 1000;
    if (Number.isNaN(ms) || whyNotArchived(archive, ms / 1000)) return [];
    return [{ kind: 'release', label: `Just before release ${number}`, short: `${number}`, ms, target: toTarget(ms) }];
  });
  const dumps = (backups?.available ?? []).map(
    (name): Point => ({
      kind: 'dump',
      label: `The dump ${name}`,
      short: '',
      ms: Date.parse(timeOfDump(name)),
      target: name,
    }),
  );
  return [...ofReleases, ...dumps].sort((a, b) => b.ms - a.ms);
}

/** Newest first. Their targets are for `delivion.io/restore-volume`. */
export const snapshotPoints = (volumes: Record<string, VolumeStatus> = {}): Point[] =>
  Object.entries(volumes)
    .flatMap(([volume, { snapshots = [] }]) =>
      snapshots.map(
        ({ id, time }): Point => ({
          kind: 'snapshot',
          label: `The snapshot ${id} of ${volume}`,
          short: '',
          ms: Date.parse(time),
          target: volumeRequest({ volume, snapshot: id }),
        }),
      ),
    )
    .sort((a, b) => b.ms - a.ms);

/** Drops each point that is within `gap` of a newer one that stays, so that no button covers another. */
export function spaced<Each extends { ms: number }>(newestFirst: Each[], gap: number): Each[] {
  return newestFirst.reduce<Each[]>(
    (kept, each) => ((kept.at(-1)?.ms ?? Infinity) - each.ms >= gap ? [...kept, each] : kept),
    [],
  );
}

/** The value of a datetime-local input, which is in the reader's zone. */
export const toLocalInput = (ms: number): string =>
  new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);

export const formatTime = (ms: number): string =>
  new Date(ms).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
