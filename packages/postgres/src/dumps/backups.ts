import { type Application, type BackupsStatus, GROUP, names } from '@berth/application';
import type { CronJob, Job, PersistentVolumeClaim } from '@berth/kube';
import { parseJson } from '@berth/plan';
import { TASK_LABEL } from '../layout.ts';
import { renderClaim, type Storage } from '../members/claims.ts';
import { primaryOf } from '../members/members.ts';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import { renderBackupJob, renderBackupSchedule } from './jobs.ts';

export interface BackupPlan {
  /** Must be created before the claim is written, since the claim's annotation records the request as handled. */
  job?: Job;
  /** Running Jobs, and the last requested one, whose log may be needed. */
  keep: Job[];
  claim?: PersistentVolumeClaim;
  schedule?: CronJob;
  status?: BackupsStatus;
  /** A requested backup can't start yet. */
  isWaiting?: boolean;
}

/** On the backup claim, so that it outlives the Jobs and the Application. */
const RECORD = `${GROUP}/backups`;

type BackupRecord = Omit<BackupsStatus, 'running'> & { handled?: string };

const RECORD_KEYS: (keyof BackupRecord)[] = ['available', 'lastSuccess', 'lastFailure', 'failure', 'handled'];
const LONGEST_FAILURE = 500;

export const backupRecord = ({ backupClaim }: Observed): BackupRecord =>
  parseJson(backupClaim?.metadata.annotations?.[RECORD]);

function updatedRecord(record: BackupRecord, jobs: Job[], observed: Observed): BackupRecord {
  const ended = jobs
    .map((job) => jobState(job, observed))
    .flatMap(({ endedAt, ...state }) => (endedAt ? { ...state, endedAt } : []))
    .sort((a, b) => a.endedAt.localeCompare(b.endedAt));
  return ended.reduce((next, { outcome, endedAt, message, available = next.available }): BackupRecord => {
    if (endedAt < (next.lastSuccess ?? '') || endedAt < (next.lastFailure ?? '')) return next;
    if (outcome === 'failed') {
      return { ...next, available, lastFailure: endedAt, failure: message.slice(-LONGEST_FAILURE) };
    }
    return { handled: next.handled, lastSuccess: endedAt, available };
  }, record);
}

export function planBackups(
  app: Application,
  observed: Observed,
  {
    image,
    storage,
    isPopulated,
    isNeeded,
  }: { image: string; storage: Storage; isPopulated: boolean; isNeeded?: boolean },
): BackupPlan {
  const { schedule } = app.database.backup;
  const request = app.actions.backup;
  if (!schedule && !request && !isNeeded && !observed.backupClaim) return { keep: [] };
  const jobs = observed.jobs.filter(({ metadata }) => metadata.labels?.[TASK_LABEL] === 'backup');
  const running = jobs.filter((job) => !jobState(job, observed).outcome);
  const { handled, ...status } = updatedRecord(backupRecord(observed), jobs, observed);
  const isWanted = request !== undefined && request !== handled;
  const latest = request === undefined ? undefined : renderBackupJob(app, image, request);
  const canRun = isPopulated && primaryOf(observed.members) !== undefined && !app.suspend;
  const [blocked] = running
    .flatMap((job) => jobState(job, observed).podProblem ?? [])
    .filter(({ state }) => state === 'stalled');
  const starts = isWanted && canRun && running.every(({ metadata }) => metadata.name === latest?.metadata.name);
  const annotations = { [RECORD]: JSON.stringify({ ...status, handled: starts ? request : handled }, RECORD_KEYS) };
  return {
    job: starts ? latest : undefined,
    keep: jobs.filter((job) => (job.metadata.name === latest?.metadata.name ? !starts : running.includes(job))),
    claim: renderClaim(app, { name: names(app.name).backupClaim, annotations }, storage),
    // A dump of a database that is still empty could displace a good one from the newest `keep`.
    schedule: schedule && isPopulated ? renderBackupSchedule(app, image, schedule) : undefined,
    status: blocked
      ? { ...status, running: false, failure: blocked.message }
      : { ...status, running: running.length > 0 || starts },
    isWaiting: isWanted && !canRun,
  };
}
