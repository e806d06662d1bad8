import { randomBytes } from 'node:crypto';
import {
  API_VERSION,
  type ApplicationResource,
  fitName,
  GROUP,
  JOB,
  KIND,
  LABELS,
  type PodTemplate,
  RUNS_TO_ITS_END,
  selectorLabels,
} from '@berth/application';
import type { Pod } from '@berth/kube';

export const DEFAULT_LIFETIME_MS = 24 * 3_600_000;

/** Labels by which a controller would take the pod for one of its own. */
const isReserved = (key: string): boolean =>
  [LABELS.managedBy, 'controller-uid', 'job-name'].includes(key) ||
  key.startsWith(`${GROUP}/`) ||
  key.startsWith('batch.kubernetes.io/');

/** A pod of the component `run`, which no part of the operator counts. It goes with the Application. */
export function oneOffPod(
  { metadata: { name, namespace, uid = '' }, spec: { commonLabels, commonAnnotations } }: ApplicationResource,
  { metadata, spec }: PodTemplate,
  lifetimeMs: number,
): Pod {
  const labels = Object.entries({ ...commonLabels, ...metadata?.labels }).filter(([key]) => !isReserved(key));
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: fitName(name, `-run-${randomBytes(4).toString('hex')}`, JOB),
      namespace,
      labels: { ...Object.fromEntries(labels), ...selectorLabels(name, 'run') },
      annotations: { ...commonAnnotations, ...metadata?.annotations, ...RUNS_TO_ITS_END },
      ownerReferences: [{ apiVersion: API_VERSION, kind: KIND, name, uid, controller: true }],
    },
    spec: {
      ...spec,
      restartPolicy: 'Never',
      activeDeadlineSeconds: lifetimeMs / 1000,
      // Nothing sets this condition. So the pod is never ready, also for a Service that selects the template's labels.
      readinessGates: [{ conditionType: `${GROUP}/takes-traffic` }],
    },
  };
}

/** A one-off pod whose container only waits for an exec. An attach would miss what is printed before it. */
export function idlePod(resource: ApplicationResource, { metadata, spec }: PodTemplate, lifetimeMs: number): Pod {
  const containers = spec.containers.map((container) => ({
    ...container,
    command: ['sleep', String(lifetimeMs / 1000)],
    env: [
      { name: 'TERM', value: process.env.TERM ?? 'dumb' },
      ...(container.env ?? []).filter(({ name }) => name !== 'TERM'),
    ],
  }));
  // As process 1, sleep ignores SIGTERM.
  return oneOffPod(resource, { metadata, spec: { ...spec, containers, terminationGracePeriodSeconds: 1 } }, lifetimeMs);
}
