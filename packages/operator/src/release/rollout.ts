import { type Application, LABELS, names, processName, type Release } from '@berth/application';
import { type CronJob, type Deployment, kinds, type Pod } from '@berth/kube';
import {
  type CacheReader,
  currentPods,
  deploymentReadiness,
  isPodReady,
  ofProcess,
  podProblem,
  progressing,
  type Readiness,
  releaseOf,
  restartsOf,
} from '@berth/plan';

/** What runs the releases. */
export interface Workloads {
  deployments: Deployment[];
  cronJobs: CronJob[];
  pods: Pod[];
}

export const readWorkloads = (read: CacheReader): Workloads => ({
  deployments: [...read.list(kinds.deployment, 'app'), ...read.list(kinds.deployment, 'process')],
  cronJobs: read.list(kinds.cronJob, 'process'),
  pods: [...read.pods('app'), ...read.pods('process')].filter(({ metadata }) =>
    metadata.ownerReferences?.some(({ kind }) => kind === 'ReplicaSet'),
  ),
});

// A list that grows with the replicas could outgrow the annotation.
export const MOST_LISTED = 100;

export const failingPods = ({ pods }: Workloads): Record<string, number> => {
  const failing = pods.filter((pod) => podProblem([pod]) ?? restartsOf(pod) > 0).slice(0, MOST_LISTED);
  return Object.fromEntries(failing.map((pod) => [pod.metadata.name, restartsOf(pod)]));
};

/** The pods that the Deployments have made for this release, and that aren't on their way out. */
export function podsOf({ number }: Pick<Release, 'number'>, { deployments, pods }: Workloads): Pod[] {
  const staying = pods.filter(({ metadata, status }) => !metadata.deletionTimestamp && status?.phase !== 'Failed');
  return deployments
    .filter((each) => releaseOf(each) === number && each.status?.observedGeneration === each.metadata.generation)
    .flatMap((deployment) => {
      const process = deployment.metadata.labels?.[LABELS.process];
      return currentPods(deployment, staying).filter(({ metadata }) => metadata.labels?.[LABELS.process] === process);
    });
}

/**
 * Pods of this release that were failing before its rollout began, as in a retry. kubelet would try them again only
 * after minutes, and one without its image never restarts, so only a new pod can show whether the release works.
 */
export function podsToReplace(release: Release, workloads: Workloads): Pod[] {
  const { phase, since, failingBefore = {} } = release.state;
  if (phase !== 'RollingOut' || !since) return [];
  return podsOf(release, workloads).filter(
    (pod) =>
      Object.hasOwn(failingBefore, pod.metadata.name) &&
      pod.spec?.nodeName &&
      !isPodReady(pod) &&
      podProblem([pod])?.state === 'stalled',
  );
}

/** What keeps a release from being out, one for each process. Pods in `ignored` count only after a further restart. */
export function obstacles(
  app: Application,
  { number, content }: Release,
  workloads: Workloads,
  ignored: Record<string, number> = {},
): Readiness[] {
  const counted = workloads.pods.filter((pod) => restartsOf(pod) > (ignored[pod.metadata.name] ?? -1));
  return [[undefined, {}] as const, ...Object.entries(content.processes ?? {})].flatMap(([process, spec]) => {
    const isScheduled = 'schedule' in spec && spec.schedule !== undefined;
    const name = process ? processName(app.name, process, isScheduled) : names(app.name).deployment;
    const object = (isScheduled ? workloads.cronJobs : workloads.deployments).find(
      ({ metadata }) => metadata.name === name,
    );
    const deployment = object as Deployment;
    if (releaseOf(object) !== number || (!isScheduled && deployment.spec?.paused))
      return ofProcess(process, progressing('RollingOut', 'The rollout has not begun.'));
    if (isScheduled) return [];
    const readiness = deploymentReadiness(
      deployment,
      counted.filter(({ metadata }) => metadata.labels?.[LABELS.process] === process),
    );
    return readiness.state === 'ready' ? [] : ofProcess(process, readiness);
  });
}
