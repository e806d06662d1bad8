import { type Application, GROUP, names } from '@berth/application';
import type { CronJob, Job } from '@berth/kube';
import { ownedBy, withCommon } from '@berth/plan';
import { asSuperuser, fromAdminSecret, jobSpec, type Run, renderJob, taskLabels } from '../pods/jobs.ts';

const HOURS = 3600;

/** `lineage` tells this database's dumps from those of an earlier one, across restores. */
export interface Dumping {
  image: string;
  lineage?: string;
}

function backupRun(app: Application, { image, lineage }: Dumping): Run {
  const { backupClaim, primaryService } = names(app.name);
  const env = [
    ...asSuperuser(app, primaryService),
    fromAdminSecret(app, 'PGDATABASE', 'app-database'),
    { name: 'KEEP', value: String(app.database.backup.keep) },
    ...(lineage ? [{ name: 'LINEAGE', value: lineage }] : []),
  ];
  // One more try, so that a failover doesn't cost a night's backup.
  return {
    container: { image, env },
    claim: { claimName: backupClaim },
    backoffLimit: 1,
    activeDeadlineSeconds: 12 * HOURS,
  };
}

export const renderBackupJob = (app: Application, dumping: Dumping, request: string): Job =>
  renderJob(app, 'backup', request, backupRun(app, dumping));

const DUMP_ANNOTATION = `${GROUP}/dump`;

export function renderDiscardJob(app: Application, image: string, dump: string): Job {
  const job = renderJob(app, 'discard', dump, {
    container: { image, env: [{ name: 'DISCARD', value: dump }] },
    claim: { claimName: names(app.name).backupClaim },
    backoffLimit: 1,
  });
  job.metadata.annotations = { ...job.metadata.annotations, [DUMP_ANNOTATION]: dump };
  return job;
}

export const dumpDiscardedBy = ({ metadata }: Job): string | undefined => metadata.annotations?.[DUMP_ANNOTATION];

export function renderBackupSchedule(app: Application, dumping: Dumping, schedule: string, isPaused: boolean): CronJob {
  return ownedBy(app, 'backup', {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { name: names(app.name).backupSchedule },
    spec: {
      schedule,
      // A dump that falls due meanwhile is made afterwards.
      suspend: isPaused || undefined,
      timeZone: 'Etc/UTC',
      concurrencyPolicy: 'Forbid',
      successfulJobsHistoryLimit: 1,
      failedJobsHistoryLimit: 1,
      jobTemplate: {
        metadata: withCommon(app, { labels: taskLabels(app, 'backup') }),
        spec: jobSpec(app, 'backup', backupRun(app, dumping)),
      },
    },
  });
}
