import {
  type Application,
  fitName,
  GROUP,
  JOB,
  LABELS,
  labelsFor,
  processName,
  processPod,
  type Release,
} from '@berth/application';
import type { CronJob, Job } from '@berth/kube';
import { type Binding, digest, ownedBy, withCommon } from '@berth/plan';
import { renderPodTemplate } from '../workload/pod-template.ts';
import { storageOf } from '../workload/storage.ts';

/** On the CronJob: the request whose Job was created last. It outlasts that Job. */
export const RUN_HANDLED = `${GROUP}/run-handled`;

interface CronJobInputs {
  release: Release;
  process: string;
  isPaused: boolean;
  bindings: Binding[];
  runHandled?: string;
}

export function renderCronJob(
  app: Application,
  { release, process, isPaused, bindings, runHandled }: CronJobInputs,
): CronJob {
  const { template, processes, config } = release.content;
  const { schedule = '', timeZone = 'Etc/UTC', ...overrides } = processes?.[process] ?? {};
  const labels = { [LABELS.process]: process };
  const spec = { ...processPod(template.spec, overrides), restartPolicy: 'Never' };
  return ownedBy(app, 'process', {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: {
      name: processName(app.name, process, true),
      labels,
      annotations: { [LABELS.release]: String(release.number), ...(runHandled && { [RUN_HANDLED]: runHandled }) },
    },
    spec: {
      schedule,
      timeZone,
      suspend: isPaused,
      concurrencyPolicy: 'Forbid',
      successfulJobsHistoryLimit: 1,
      failedJobsHistoryLimit: 1,
      jobTemplate: {
        metadata: withCommon(app, { labels: { ...labelsFor(app.name, 'process'), ...labels } }),
        spec: {
          backoffLimit: 0,
          template: renderPodTemplate(
            app,
            { ...template, spec },
            { component: 'process', labels, config, storage: storageOf(bindings, process), bindings },
          ),
        },
      },
    },
  });
}

/** Named after the request, so that the same one never creates a second Job. */
export const runJobName = (app: Application, process: string, request: string): string =>
  fitName(app.name, `-${process}-run-${digest(request).slice(0, 8)}`, JOB);

export function renderRun(app: Application, process: string, { spec }: CronJob, request: string): Job {
  const name = runJobName(app, process, request);
  const metadata = { name, labels: { [LABELS.process]: process } };
  return ownedBy(app, 'process', { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: spec?.jobTemplate.spec });
}
