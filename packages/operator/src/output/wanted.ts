import { hasStopped, LABELS, outputNames, RELEASE, type Release, WEB } from '@berth/application';
import type { Pod } from '@berth/kube';
import { isCrash } from '@berth/plan';
import { podsOf, type Workloads } from '../release/rollout.ts';

/** One run of a container whose output should be kept. */
export interface Wanted {
  name: string;
  process: string;
  release?: number;
  pod: Pod;
  container: string;
  /** Tells the runs of a container apart. */
  run: string;
  exit?: { exitCode: number; finishedAt?: string };
}

type Run = Omit<Wanted, 'name' | 'release'>;

const processOf = ({ metadata: { labels = {} } }: Pod): string =>
  labels[LABELS.process] ?? (labels[LABELS.component] === 'release' ? RELEASE : WEB);

/** Of each container: its last crash, and its present run if that isn't ready. */
function runsOf(pod: Pod): Run[] {
  const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  const isCommand = pod.metadata.ownerReferences?.some(({ kind }) => kind === 'Job');
  return [...initContainerStatuses, ...containerStatuses].flatMap(({ name, state, lastState, ready, containerID }) => {
    const [run, exit] = [{ pod, process: processOf(pod), container: name }, state?.terminated ?? lastState?.terminated];
    const hasFailed = isCrash(exit) || (exit?.containerID && pod.status?.reason === 'DeadlineExceeded');
    return [
      ...(exit && hasFailed ? [{ ...run, run: exit.containerID ?? '', exit }] : []),
      ...(state?.running && (isCommand || !ready) ? [{ ...run, run: containerID ?? '' }] : []),
    ];
  });
}

/** The newest crash, or else a container that still runs. */
const mostTelling = (runs: Run[]): Run | undefined =>
  runs.toSorted((a, b) => (b.exit?.finishedAt ?? '').localeCompare(a.exit?.finishedAt ?? ''))[0];

/** The last crash of each process, which for a scheduled one is its last failed run. `pods` are those of all processes. */
export function wantedOfProcesses(pods: Pod[], current: Release | undefined, workloads: Workloads): Wanted[] {
  // Being stopped is no crash.
  const runs = pods.filter(({ metadata }) => !metadata.deletionTimestamp).flatMap(runsOf);
  const crashes = runs.filter(({ exit }) => exit);
  const own = current && crashes.length > 0 ? podsOf(current, workloads) : [];
  return [...Map.groupBy(crashes, ({ process }) => process)].flatMap(([process, all]) => {
    // A problem is about the current release's pods, and its output must be theirs.
    const run = mostTelling(all.filter(({ pod }) => own.includes(pod))) ?? mostTelling(all);
    const release = run && own.includes(run.pod) ? current?.number : undefined;
    return run ? { ...run, name: outputNames.process(process), release } : [];
  });
}

/** What shows why a release has stopped: its command's container, or one of its pods'. */
export function wantedOfRelease(release: Release, commandPods: Pod[], workloads: Workloads): Wanted | undefined {
  const { number, state } = release;
  if (!hasStopped(state.phase)) return undefined;
  const pods = state.cleared
    ? podsOf(release, workloads)
    : commandPods.filter(({ metadata }) => metadata.ownerReferences?.some(({ name }) => name === state.job));
  const runs = pods.flatMap(runsOf);
  const run = mostTelling(runs.filter(({ process }) => process === (state.process ?? WEB))) ?? mostTelling(runs);
  return run && { ...run, name: outputNames.release(number), release: number };
}
