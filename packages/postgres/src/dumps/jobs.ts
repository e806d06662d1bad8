import { type Application, names } from '@berth/application';
import type { CronJob, Job } from '@berth/kube';
import { ownedBy, withCommon } from '@berth/plan';
import { asSuperuser, fromAdminSecret, jobSpec, type Run, renderJob, taskLabels } from '../pods/jobs.ts';

const HOURS = 3600;

function backupRun(
  app: Application,
  image: string,
  service = names(app.name).primaryService,
  keep = app.database.backup.keep,
): Run {
  const { backupClaim } = names(app.name);
  const env = [
    ...asSuperuser(app, service),
    fromAdminSecret(app, 'PGDATABASE', 'app-database'),
    { name: 'KEEP', value: String(keep) },
  ];
  // One more try, so that a failover doesn't cost a night's backup.
  return {
    container: { image, env },
    claim: { claimName: backupClaim },
    backoffLimit: 1,
    activeDeadlineSeconds: 12 * HOURS,
  };
}

export const renderBackupJob = (app: Application, image: string, request: string): Job =>
  renderJob(app, 'backup', request, backupRun(app, image));

const KEEP_ALL = 1000;

/** The dump that lets a restore be undone. With `keepsAll` it expires none, as the one to restore may be the oldest. */
export const renderUndoJob = (app: Application, image: string, generation: string, keepsAll: boolean): Job =>
  renderJob(
    app,
    'backup',
    { generation },
    backupRun(app, image, names(app.name).restoreService, keepsAll ? KEEP_ALL : undefined),
  );

export function renderBackupSchedule(app: Application, image: string, schedule: string): CronJob {
  return ownedBy(app, 'backup', {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { name: names(app.name).backupSchedule },
    spec: {
      schedule,
      timeZone: 'Etc/UTC',
      concurrencyPolicy: 'Forbid',
      successfulJobsHistoryLimit: 1,
      failedJobsHistoryLimit: 1,
      jobTemplate: {
        metadata: withCommon(app, { labels: taskLabels(app, 'backup') }),
        spec: jobSpec(app, 'backup', backupRun(app, image)),
      },
    },
  });
}
