import { type Application, type BackupsStatus, names } from '@berth/application';
import type { CronJob, Job, PersistentVolumeClaim } from '@berth/kube';
import { TASK_LABEL } from '../layout.ts';
import { renderClaim, type Storage } from '../members/claims.ts';
import { primaryOf } from '../members/members.ts';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import type { Task } from '../pods/jobs.ts';
import { BACKUPS } from '../state/backups.ts';
import { store } from '../state/stored.ts';
import { type Dumping, dumpDiscardedBy, renderBackupJob, renderBackupSchedule, renderDiscardJob } from './jobs.ts';
import { updatedRecord } from './record.ts';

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

interface BackupInputs extends Dumping {
  storage: Storage;
  hasData: boolean;
  /** A dump could then displace the one that is being restored. */
  isReplacing: boolean;
}

export function planBackups(app: Application, observed: Observed, inputs: BackupInputs): BackupPlan {
  const { storage, hasData, isReplacing } = inputs;
  const isPopulated = hasData && !isReplacing;
  const { schedule } = app.database.backup;
  const request = app.actions.backup;
  if (!schedule && !request && !observed.backupClaim) return { keep: [] };
  const ofTask = (task: Task): Job[] => observed.jobs.filter(({ metadata }) => metadata.labels?.[TASK_LABEL] === task);
  const [jobs, discards] = [ofTask('backup'), ofTask('discard')];
  const isRunning = (job: Job): boolean => !jobState(job, observed).outcome;
  const running = jobs.filter(isRunning);
  const record = updatedRecord(observed, jobs, discards);
  const { handled, discarded: _, ...status } = record;
  const isWanted = request !== undefined && request !== handled;
  const latest = request === undefined ? undefined : renderBackupJob(app, inputs, request);
  const canRun = isPopulated && primaryOf(observed.members) !== undefined && !app.suspend;
  const blocked = [...running, ...discards.filter(isRunning)]
    .map((job) => jobState(job, observed).podProblem)
    .find((problem) => problem?.state === 'stalled');
  const starts = isWanted && canRun && running.every(({ metadata }) => metadata.name === latest?.metadata.name);

  // It leaves `available` once it is deleted, and no later dump has its name. A restore may still be reading it.
  const dump = isPopulated ? status.available?.find((name) => name === app.actions.discard) : undefined;
  const discard = discards.find((job) => dump && dumpDiscardedBy(job) === dump);
  const { outcome, message } = discard ? jobState(discard, observed) : {};
  if (outcome === 'failed')
    status.failure ??= `The dump ${dump} wasn't deleted: ${message} To try again, delete the Job ${discard?.metadata.name}.`;

  const annotations = store(BACKUPS, { ...record, handled: starts ? request : handled });
  return {
    job: starts ? latest : dump && !discard ? renderDiscardJob(app, inputs.image, dump) : undefined,
    keep: [
      ...jobs.filter((job) => (job.metadata.name === latest?.metadata.name ? !starts : running.includes(job))),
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
