import { type Application, type ArchiveStatus, type Reason } from '@berth/application';
import { type ConditionFinding, type Finding, progressing, type Readiness } from '@berth/plan';
import { primaryOf } from '../members/members.ts';
import type { ArchiveReport } from '../messages/archive.ts';
import type { Observed } from '../observe.ts';
import type { Facts } from '../state/facts.ts';
import type { Access } from './location.ts';
import { writerId } from './resume.ts';

type KnownArchive = NonNullable<Facts['archive']>;

export interface ArchivePlan {
  known?: KnownArchive;
  status?: ArchiveStatus;
  degraded: ConditionFinding[];
  /** Until the present data has a base backup. */
  readiness?: Readiness;
  notes: Finding[];
}

const FIRST_BACKUP = {
  ...progressing('Archiving', 'The first base backup of this data is being taken.'),
  deadline: { ms: 12 * 3_600_000, advice: "That has lasted too long: see the primary's log." },
};

function findings(
  { failure, backupFailure, dropped, gap }: ArchiveReport,
  { behindSince, windows }: KnownArchive,
): ConditionFinding[] {
  const end = behindSince ?? windows?.at(-1)?.to;
  const behind = end ? `Changes after ${end} are not in the archive.` : 'The latest changes are not in the archive.';
  const next = dropped
    ? 'WAL has been dropped to keep the disk from filling, and a new base backup will close that gap.'
    : 'The app goes on writing, and the WAL waits on the volume.';
  const lost = `The archive has a gap${end ? ` after ${end}` : ''}, since WAL was dropped or lost. A new base backup is closing it.`;
  if (failure) return [{ reason: failure.reason as Reason, message: `${failure.message} ${behind} ${next}` }];
  return [
    ...(gap ? [{ reason: 'ArchiveGap' as const, message: lost }] : []),
    ...(backupFailure
      ? [{ reason: 'BaseBackupFailed' as const, message: `The last base backup failed: ${backupFailure}` }]
      : []),
  ];
}

const asCopy = (app: Application): ConditionFinding => ({
  reason: 'ArchiveInUse',
  message:
    "The archive belongs to another database of this namespace and name, so a new cluster would not restore this one's data. Give this one another archive.url, or make the archive its own.",
  commands: [{ name: 'archiveWriter', value: writerId(app) }],
});

function news(before: KnownArchive | undefined, { backups = [], windows = [] }: KnownArchive): Finding[] {
  const [newest, window] = [backups.at(-1), windows.at(-1)];
  if (!newest || newest <= (before?.backups?.at(-1) ?? '') || window?.to) return [];
  const message = `A base backup ended at ${newest}. Any second since ${window?.from} can be restored.`;
  return [{ reason: 'BaseBackupTaken', message }];
}

export function planArchive(app: Application, { members, facts }: Observed, access: Access | undefined): ArchivePlan {
  if (!app.database.archive) return { degraded: [], notes: [] };
  const report = primaryOf(members)?.report.recovery?.archive ?? {};
  const { since, windows, backups } = report.windows ? report : (facts.archive ?? {});
  // A primary that took over during an outage can't read the bucket, and doesn't know.
  const isUnsure = report.failure ?? !report.windows;
  const behindSince = report.behindSince ?? (isUnsure ? facts.archive?.behindSince : undefined);
  const known = { since, windows, backups, behindSince };
  const degraded = [
    ...(access?.problem ? [access.problem] : []),
    ...findings(report, known),
    ...(report.isCopy ? [asCopy(app)] : []),
  ];
  const isGrowing = report.windows?.some(({ to }) => !to);
  // After a failover, the facts stand in until the new primary has read the bucket.
  const isCovered = report.windows ? isGrowing : facts.archive?.windows?.some(({ to }) => !to);
  return {
    known,
    status: {
      ...known,
      backingUp: report.backingUp,
      backupFailed: report.backupFailure ? true : undefined,
      failure: degraded[0]?.message,
    },
    degraded,
    readiness: isCovered || degraded.length > 0 ? undefined : FIRST_BACKUP,
    notes: news(facts.archive, known),
  };
}
