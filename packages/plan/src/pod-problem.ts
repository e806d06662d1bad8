import { maskLiterals, writesAlone } from '@berth/application';
import type { Pod } from '@berth/kube';
import { progressing, type Readiness, stalled } from './plan.ts';

type ContainerStatus = NonNullable<NonNullable<Pod['status']>['containerStatuses']>[number];

type Exit = NonNullable<NonNullable<ContainerStatus['state']>['terminated']>;

const PULL_FAILURES = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
const MAY_PASS = ['ErrImagePull', 'ImagePullBackOff', 'CreateContainerConfigError'];
const START_FAILURES = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];

/** A container with no probe counts as ready whenever it runs, so one that keeps crashing has to stay up this long. */
const STABLE_AFTER_MS = 10_000;

/** An autoscaler takes minutes to add a node. */
const SCHEDULING_MS = 5 * 60_000;
/** An image, or a Secret that another operator writes, may come just after the spec. kubelet tries again in this time. */
export const ARRIVAL_MS = 60_000;

/** What may pass by itself counts as progress for a while. */
function passing(problem: Readiness, since: string | undefined, ms: number): Readiness {
  const changesAt = Date.parse(since ?? '') + ms;
  return Date.now() < changesAt ? { ...problem, state: 'progressing', changesAt } : problem;
}

const containerStatuses = ({ status }: Pod): ContainerStatus[] => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

export const restartsOf = (pod: Pod): number =>
  containerStatuses(pod).reduce((sum, { restartCount }) => sum + restartCount, 0);

/** By name, since a webhook may have put other containers first. */
export const containerStatus = (pod: Pod, name: string | undefined): ContainerStatus | undefined =>
  pod.status?.containerStatuses?.find((container) => container.name === name);

/** From a controller's report that the API server refused a pod. */
export function refusalProblem(report: string): Readiness {
  // Each try names a new pod, which would rewrite the status every time.
  const why = report.replace(/^.*?pods "[^"]*" is forbidden: /, '');
  return stalled(/quota/.test(why) ? 'QuotaExceeded' : 'PodsRefused', `Pods can't be created: ${why}`);
}

/** Whether admission refused a pod for the uid or the fsGroup that it names. */
export const refusesUid = (report: string | undefined): boolean =>
  /(runAsUser|fsGroup): Invalid value/.test(report ?? '');

/** How often a pod's containers have ended, and how the last one did. */
export function exitsOf({ status }: Pod): { count: number; container?: string; last?: Exit } {
  const sidecars = status?.initContainerStatuses?.filter(({ state }) => state?.terminated?.exitCode !== 0) ?? [];
  const all = [...sidecars, ...(status?.containerStatuses ?? [])].map(({ name, state, lastState, restartCount }) => {
    const last = state?.terminated ?? lastState?.terminated;
    // kubelet counts a restart only once the next run starts.
    return { container: name, last, count: restartCount + Number(!!last && !state?.running) };
  });
  const [newest] = all.toSorted((a, b) => (b.last?.finishedAt ?? '').localeCompare(a.last?.finishedAt ?? ''));
  return { ...newest, count: all.reduce((sum, { count }) => sum + count, 0) };
}

/** A worker may end in order to be started again. After a node's restart, the exit's reason is unknown. */
export const isCrash = (exit: Exit | undefined): boolean => !!exit?.exitCode && !exit.reason?.endsWith('Unknown');

function crash({ name, state, lastState, restartCount }: ContainerStatus, isInit: boolean): Readiness | undefined {
  const exit = state?.terminated ?? lastState?.terminated;
  if (!exit || (isInit && exit.exitCode === 0)) return undefined;
  const { startedAt } = state?.running ?? {};
  const changesAt = startedAt ? Date.parse(startedAt) + STABLE_AFTER_MS : undefined;
  if (changesAt && (restartCount < 2 || Date.now() >= changesAt)) return undefined;
  if (exit.reason === 'OOMKilled') {
    const message = `Container ${name} ran out of memory and was killed (OOMKilled). Raise its memory limit.`;
    return { ...stalled('OutOfMemory', message), changesAt };
  }
  if (exit.reason === 'StartError') {
    return stalled('CannotStart', `Container ${name} can't start: ${maskLiterals(exit.message ?? '')}`);
  }
  const message = `Container ${name} keeps crashing with exit code ${exit.exitCode}.`;
  // A single exit is not a crash loop yet.
  return { ...(restartCount > 0 ? stalled : progressing)('CrashLoop', message), changesAt };
}

function containerProblem(pod: Pod, container: ContainerStatus): Readiness | undefined {
  const { reason = '', message = '' } = container.state?.waiting ?? {};
  if (PULL_FAILURES.includes(reason)) {
    return stalled(
      'ImagePullFailed',
      `The image ${container.image} of container ${container.name} can't be pulled. Check its name and tag, and imagePullSecrets.`,
    );
  }
  const crashed = crash(container, pod.status?.initContainerStatuses?.includes(container) ?? false);
  if (crashed?.reason === 'CannotStart' || !START_FAILURES.includes(reason)) return crashed;
  return stalled('CannotStart', `Container ${container.name} can't start: ${maskLiterals(message)}`);
}

export function schedulingProblem(pod: Pod): Readiness | undefined {
  const scheduled = pod.status?.conditions?.find(({ type }) => type === 'PodScheduled');
  if (scheduled?.reason !== 'Unschedulable') return undefined;
  const why = scheduled.message?.replace(/ (no new claims to deallocate, )?preemption:.*$/s, '') ?? '';
  const message = `A pod can't be scheduled: ${why}`;
  if (writesAlone(pod.metadata) && why.includes('anti-affinity'))
    return passing(
      stalled('Unschedulable', 'A pod waits until the one that has its volume has ended.'),
      pod.metadata.creationTimestamp,
      SCHEDULING_MS,
    );
  // A new claim is unbound for a moment.
  if (/unbound .*PersistentVolumeClaims|persistentvolumeclaim/.test(why)) return progressing('Unschedulable', message);
  return passing(stalled('Unschedulable', message), pod.metadata.creationTimestamp, SCHEDULING_MS);
}

/**
 * The real cause of why these pods don't run, if there is one. It names no pod, so that it stays the same. `arrivalMs` is
 * how long an image or a Secret may still take to come.
 */
export function podProblem(pods: Pod[], arrivalMs = 0): Readiness | undefined {
  const ofContainer = (pod: Pod, container: ContainerStatus): Readiness | [] => {
    const problem = containerProblem(pod, container);
    if (!problem || !arrivalMs || !MAY_PASS.includes(container.state?.waiting?.reason ?? '')) return problem ?? [];
    const since = pod.status?.conditions?.find(({ type }) => type === 'Initialized')?.lastTransitionTime;
    return passing(problem, since, arrivalMs);
  };
  const problems = pods
    .filter(({ metadata, status }) => !metadata.deletionTimestamp && status?.phase !== 'Failed')
    .flatMap((pod) => schedulingProblem(pod) ?? containerStatuses(pod).flatMap((each) => ofContainer(pod, each)));
  return problems.find(({ state }) => state === 'stalled') ?? problems[0];
}

export const isPodReady = ({ metadata, status }: Pod): boolean =>
  !metadata.deletionTimestamp &&
  !!status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
