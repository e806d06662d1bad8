import { type BackupsStatus, GROUP } from '@berth/application';
import type { Job } from '@berth/kube';
import { parseJson } from '@berth/plan';
import type { BackedUp } from '../messages/dumps.ts';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import { dumpDiscardedBy } from './jobs.ts';

/** On the backup claim, so that it outlives the Jobs and the Application. */
const RECORD = `${GROUP}/backups`;

type BackupRecord = Omit<BackupsStatus, 'running'> & {
  handled?: string;
  /** The last backup's Job still lists them. */
  discarded?: string[];
};

const KEYS: (keyof BackupRecord)[] = [
  'available',
  'lastSuccess',
  'lastFailure',
  'failure',
  'handled',
  'leftOut',
  'discarded',
];
const LONGEST_FAILURE = 500;
/** As many as backup.py lists. */
const MOST_DISCARDED = 120;

export const backupRecord = ({ backupClaim }: Observed): BackupRecord =>
  parseJson(backupClaim?.metadata.annotations?.[RECORD]);

export const recordAnnotation = (record: BackupRecord): Record<string, string> => ({
  [RECORD]: JSON.stringify(record, KEYS),
});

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
