import { LABELS } from '@berth/application';
import type { Pod } from '@berth/kube';

export interface ContainerSummary {
  name: string;
  init: boolean;
  image: string;
  ready: boolean;
  restarts: number;
  /** Running, or the reason why not. */
  state: string;
  /** Its last run has ended, and the next is not yet due. */
  ended: boolean;
  message?: string;
  lastExit?: { code: number; reason?: string; at?: string };
}

export interface PodSummary {
  name: string;
  component: string;
  role?: string;
  /** The name of its process. */
  process?: string;
  /** The number of the release whose command it runs. */
  release?: number;
  /** The Job that it belongs to. */
  job?: string;
  /** As in kubectl's STATUS column. */
  status: string;
  ready: boolean;
  restarts: number;
  node?: string;
  createdAt: string;
  containers: ContainerSummary[];
}

function summarizeContainers({ spec, status }: Pod): ContainerSummary[] {
  const statuses = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  const initContainers = spec?.initContainers ?? [];
  return [...initContainers, ...(spec?.containers ?? [])].map(({ name, image = '' }, index) => {
    const { ready = false, restartCount = 0, state, lastState } = statuses.find((each) => each.name === name) ?? {};
    const exit = state?.terminated ?? lastState?.terminated;
    return {
      name,
      init: index < initContainers.length,
      image,
      ready,
      restarts: restartCount,
      state: state?.running ? 'Running' : ((state?.waiting ?? state?.terminated)?.reason ?? 'Waiting'),
      ended: !!state?.terminated,
      // Not the message of an ended container: that is the app's own output, which may hold secrets.
      message: state?.waiting?.message,
      lastExit: exit && { code: exit.exitCode, reason: exit.reason, at: exit.finishedAt },
    };
  });
}

const NORMAL_STATES = new Set(['Running', 'Completed', 'Waiting', 'PodInitializing']);

function statusOf({ metadata, status }: Pod, containers: ContainerSummary[]): string {
  if (metadata.deletionTimestamp) return 'Terminating';
  if (status?.reason) return status.reason;
  if (status?.phase === 'Succeeded') return 'Completed';
  const stuck = containers.find(({ state }) => !NORMAL_STATES.has(state));
  if (stuck) return stuck.init ? `Init:${stuck.state}` : stuck.state;
  if (containers.some(({ state }) => state === 'PodInitializing')) return 'PodInitializing';
  const unscheduled = status?.conditions?.find((each) => each.type === 'PodScheduled' && each.status === 'False');
  return unscheduled?.reason ?? status?.phase ?? 'Pending';
}

export function summarizePod(pod: Pod): PodSummary {
  const { name, labels = {}, creationTimestamp = '' } = pod.metadata;
  const component = labels[LABELS.component] ?? 'other';
  const containers = summarizeContainers(pod);
  return {
    name,
    component,
    role: component === 'database' ? labels[LABELS.role] : undefined,
    process: labels[LABELS.process],
    release: component === 'release' ? Number(labels[LABELS.release]) : undefined,
    job: pod.metadata.ownerReferences?.find(({ kind }) => kind === 'Job')?.name,
    status: statusOf(pod, containers),
    ready: pod.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false,
    restarts: containers.reduce((sum, { restarts }) => sum + restarts, 0),
    node: pod.spec?.nodeName,
    createdAt: creationTimestamp,
    containers,
  };
}
