import type { Job } from '@berth/kube';
import type { BackedUp } from '../messages/dumps.ts';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import { BACKUPS, type BackupRecord } from '../state/backups.ts';
import { readStored } from '../state/stored.ts';
import { dumpDiscardedBy } from './jobs.ts';

const LONGEST_FAILURE = 500;
/** As many as backup.py lists. */
const MOST_DISCARDED = 120;

/** `observe` has stalled on any damage. */
export const backupRecord = ({ backupClaim }: Observed): BackupRecord => readStored(BACKUPS, [backupClaim]).value ?? {};

/** With what the Jobs that have ended say. */
export function updatedRecord(observed: Observed, backups: Job[], discards: Job[]): BackupRecord {
  const ended = backups
    .map((job) => jobState<BackedUp>(job, observed))
    .flatMap(({ endedAt, ...state }) => (endedAt ? { ...state, endedAt } : []))
    .sort((a, b) => a.endedAt.localeCompare(b.endedAt));
  const record = ended.reduce(
    (next, { outcome, endedAt, message, result, available = next.available }): BackupRecord => {
      if (endedAt < (next.lastSuccess ?? '') || endedAt < (next.lastFailure ?? '')) return next;
      if (outcome === 'failed')
        return { ...next, available, lastFailure: endedAt, failure: message.slice(-LONGEST_FAILURE) };
      const { handled, discarded } = next;
      // Its pod, which has the result, may be gone.
      return { handled, discarded, lastSuccess: endedAt, available, leftOut: (result ?? next).leftOut };
    },
    backupRecord(observed),
  );

  const gone = discards.flatMap(
    (job) => (jobState(job, observed).outcome === 'succeeded' && dumpDiscardedBy(job)) || [],
  );
  const discarded = [...new Set([...(record.discarded ?? []), ...gone])].slice(-MOST_DISCARDED);
  if (discarded.length === 0) return record;
  return { ...record, discarded, available: record.available?.filter((name) => !discarded.includes(name)) };
}
