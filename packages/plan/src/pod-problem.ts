import { maskLiterals } from '@berth/application';
import type { Pod } from '@berth/kube';
import { type Readiness, stalled } from './plan.ts';

type ContainerStatus = NonNullable<NonNullable<Pod['status']>['containerStatuses']>[number];

const PULL_FAILURES = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
const START_FAILURES = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];

/** A container with no probe counts as ready whenever it runs, so one that keeps crashing has to stay up this long. */
export const STABLE_AFTER_MS = 10_000;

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

function crash({ name, state, lastState, restartCount }: ContainerStatus, isInit: boolean): Readiness | undefined {
  const exit = state?.terminated ?? lastState?.terminated;
  if (!exit || (isInit && exit.exitCode === 0)) return undefined;
  const { startedAt } = state?.running ?? {};
  if (startedAt && (restartCount < 2 || Date.now() - Date.parse(startedAt) > STABLE_AFTER_MS)) return undefined;
  if (exit.reason === 'OOMKilled') {
    return stalled(
      'OutOfMemory',
      `Container ${name} ran out of memory and was killed (OOMKilled). Raise its memory limit.`,
    );
  }
  if (exit.reason === 'StartError') {
    return stalled('CannotStart', `Container ${name} can't start: ${maskLiterals(exit.message ?? '')}`);
  }
  const message = `Container ${name} keeps crashing with exit code ${exit.exitCode}. Read the logs of its previous run.`;
  const withoutPods = `Container ${name} kept crashing with exit code ${exit.exitCode}. Its logs go with its pods: "berth retry" tries again and prints them.`;
  // A single exit is not a crash loop yet.
  return { state: restartCount > 0 ? 'stalled' : 'progressing', reason: 'CrashLoop', message, withoutPods };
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
  // A new claim is unbound for a moment.
  const state = /unbound .*PersistentVolumeClaims|persistentvolumeclaim/.test(why) ? 'progressing' : 'stalled';
  return { state, reason: 'Unschedulable', message: `A pod can't be scheduled: ${why}` };
}

/** The real cause of why these pods don't run, if there is one. It names no pod, so that it stays the same. */
export function podProblem(pods: Pod[]): Readiness | undefined {
  const problems = pods
    .filter(({ metadata, status }) => !metadata.deletionTimestamp && status?.phase !== 'Failed')
    .flatMap((pod) => schedulingProblem(pod) ?? containerStatuses(pod).flatMap((c) => containerProblem(pod, c) ?? []));
  return problems.find(({ state }) => state === 'stalled') ?? problems[0];
}

export const isPodReady = ({ metadata, status }: Pod): boolean =>
  !metadata.deletionTimestamp &&
  !!status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
