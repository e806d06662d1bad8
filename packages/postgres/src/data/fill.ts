import { type Application, isFromArchive } from '@berth/application';
import type { Job } from '@berth/kube';
import { type ConditionFinding, digest, type Finding, progressing, type Readiness, stalled } from '@berth/plan';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import { renderRestoreJob } from '../pods/jobs.ts';
import { isOfFirstRelease } from '../state/facts.ts';

export interface RestorePlan {
  job?: Job;
  /** Both are set until the database is filled. */
  isDue?: boolean;
  readiness?: Readiness;
  /** For the facts. */
  restored?: string;
  ignored?: ConditionFinding;
  /** The Job's termination message, in the reconcile that sees it succeed. */
  done?: Finding;
}

const RESTORE_IGNORED =
  'restoreFrom is ignored, since this database already has data. Restore into an Application with another name, or remove restoreFrom. To replace the data with it, set the annotation delivion.io/restore to source.';

const failed = (message: string): Readiness => stalled('RestoreFailed', message);

/**
 * Identifies a restore request. It includes the UID: a recreated Application with the same `restoreFrom` is a new one.
 */
export const requestOf = ({ uid, database }: Application): string => digest([uid, database.restoreFrom]);

export function hasNewRestoreRequest(app: Application, { facts, statefulSet }: Observed): boolean {
  // Release 0.1 didn't record what it had restored.
  const isUnknown = isOfFirstRelease(facts) && statefulSet !== undefined;
  return app.database.restoreFrom !== undefined && !isUnknown && facts.restored !== requestOf(app);
}

/**
 * A dump is due only for a database that is made with `restoreFrom` set, and only until it succeeds or is removed.
 * recovery/ restores from an archive, and in place.
 */
export function planRestore(
  app: Application,
  observed: Observed,
  { image, loginWorks, isNew }: { image: string; loginWorks: boolean; isNew: boolean },
): RestorePlan {
  const from = app.database.restoreFrom;
  if (!from) return {};
  const restored = requestOf(app);
  if (!hasNewRestoreRequest(app, observed) && !observed.facts.restoring) return { restored };
  if (isFromArchive(from) || (!isNew && !observed.facts.restoring)) {
    if (isNew) return { restored };
    return { restored: observed.facts.restored, ignored: { reason: 'RestoreIgnored', message: RESTORE_IGNORED } };
  }
  const job = renderRestoreJob(app, image, from);
  const { outcome, message, podProblem } = jobState(job, observed);
  if (outcome === 'succeeded') return { restored, done: message ? { reason: 'Restored', message } : undefined };
  const retry = `Change restoreFrom, or delete the Job ${job.metadata.name} to try again.`;
  if (outcome === 'failed') return { job, isDue: true, readiness: failed(`${message} ${retry}`) };
  const none = `The Application ${from.application} has no backups in this namespace. Change or remove restoreFrom.`;
  if (!observed.hasRestoreSource) return { isDue: true, readiness: failed(none) };
  const restoring = progressing('Restoring', `Filling the database from a backup of ${from.application}.`);
  const exists = observed.jobs.some(({ metadata }) => metadata.name === job.metadata.name);
  return { job: loginWorks || exists ? job : undefined, isDue: true, readiness: podProblem ?? restoring };
}
