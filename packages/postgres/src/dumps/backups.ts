import { type Application, type BackupsStatus, names } from '@berth/application';
import type { CronJob, Job, PersistentVolumeClaim } from '@berth/kube';
import { nextRequest } from '@berth/plan';
import { discardedName } from '../data/kept.ts';
import { TASK_LABEL } from '../layout.ts';
import { renderClaim, type Storage } from '../members/claims.ts';
import { primaryOf } from '../members/members.ts';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import type { Task } from '../pods/jobs.ts';
import { BACKUPS } from '../state/backups.ts';
import { store } from '../state/stored.ts';
import { type Dumping, renderBackupJob, renderBackupSchedule, renderDiscardJob } from './jobs.ts';
import { updatedRecord } from './record.ts';

export interface BackupPlan {
  /** Must be created before the claim is written, since the claim's annotation records the request as handled. */
  job?: Job;
  /** Running Jobs, and the last requested one, whose log may be needed. */
  keep: Job[];
  claim?: PersistentVolumeClaim;
  schedule?: CronJob;
  status?: BackupsStatus;
  /** The last request for a backup that has begun, and its Job. */
  begun?: { value: string; job?: Job };
  /** The Job of the request to delete a dump whose turn it is. */
  discard?: Job;
  /** A requested backup can't start yet. */
  isWaiting?: boolean;
}

interface BackupInputs extends Dumping {
  storage: Storage;
  hasData: boolean;
  /** A dump could then displace the one that is being restored. */
  isReplacing: boolean;
  /** The end of the archive's newest base backup. */
  newestBase?: string;
}

export function planBackups(app: Application, observed: Observed, inputs: BackupInputs): BackupPlan {
  const { storage, hasData, isReplacing } = inputs;
  const isPopulated = hasData && !isReplacing;
  const { schedule } = app.database.backup;
  const request = nextRequest(app, 'backup')?.value;
  if (!schedule && !request && !observed.backupClaim) return { keep: [] };
  const ofTask = (task: Task): Job[] => observed.jobs.filter(({ metadata }) => metadata.labels?.[TASK_LABEL] === task);
  const [jobs, discards] = [ofTask('backup'), ofTask('discard')];
  const isRunning = (job: Job): boolean => !jobState(job, observed).outcome;
  const running = jobs.filter(isRunning);
  const record = updatedRecord(observed, jobs, discards);
  const { handled, discarded: _, ...status } = record;
  const isWanted = request !== undefined && request !== handled;
  const jobFor = (value: string): Job => renderBackupJob(app, inputs, value, inputs.newestBase);
  const liveOf = (job: Job | undefined): Job | undefined =>
    observed.jobs.find(({ metadata }) => metadata.name === job?.metadata.name);
  const latest = request === undefined ? undefined : jobFor(request);
  const canRun = isPopulated && primaryOf(observed.members) !== undefined && !app.suspend;
  const blocked = [...running, ...discards.filter(isRunning)]
    .map((job) => jobState(job, observed).podProblem)
    .find((problem) => problem?.state === 'stalled');
  const starts = isWanted && canRun && running.every(({ metadata }) => metadata.name === latest?.metadata.name);

  // It leaves `available` once it is deleted, and no later dump has its name. A restore may still be reading it.
  const asked = nextRequest(app, 'discard');
  const deleting = asked && renderDiscardJob(app, inputs.image, discardedName(app), asked.value);
  const discard = liveOf(deleting);
  const deletes = isPopulated && !discard && status.available?.includes(discardedName(app));

  const begun = starts ? request : handled;
  const lastJob = begun === undefined ? undefined : liveOf(jobFor(begun));
  const annotations = store(BACKUPS, { ...record, handled: begun });
  return {
    job: starts ? latest : deletes ? deleting : undefined,
    begun: begun === undefined ? undefined : { value: begun, job: lastJob ?? (starts ? latest : undefined) },
    discard: discard ?? (deletes && !starts ? deleting : undefined),
    keep: [
      ...jobs.filter((job) => (job === lastJob ? !starts : running.includes(job))),
      ...discards.filter((job) => job === discard || isRunning(job)),
    ],
    claim: renderClaim(app, { name: names(app.name).backupClaim, annotations }, storage),
    // A dump of a database that is still empty could displace a good one from the newest `keep`.
    schedule: schedule && hasData ? renderBackupSchedule(app, inputs, schedule, isReplacing) : undefined,
    status: blocked
      ? { ...status, running: false, failure: blocked.message }
      : { ...status, running: running.length > 0 || starts },
    isWaiting: isWanted && !canRun,
  };
}
