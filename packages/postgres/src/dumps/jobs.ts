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

/** On a requested backup's Job: the archive's newest base backup when it began. The request ends with a later one. */
export const BASE_BEFORE = `${GROUP}/base-backup-before`;

export function renderBackupJob(app: Application, dumping: Dumping, request: string, baseBefore = ''): Job {
  const job = renderJob(app, 'backup', request, backupRun(app, dumping));
  job.metadata.annotations = { ...job.metadata.annotations, [BASE_BEFORE]: baseBefore };
  return job;
}

const DUMP_ANNOTATION = `${GROUP}/dump`;

export function renderDiscardJob(app: Application, image: string, dump: string, request: string): Job {
  const job = renderJob(app, 'discard', request, {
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
