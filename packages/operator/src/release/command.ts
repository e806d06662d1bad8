import type { Job, Pod } from '@berth/kube';
import { ARRIVAL_MS, containerStatus, endOf, isPodOf, podProblem, type Readiness, refusalProblem } from '@berth/plan';

/** One attempt at a release command. */
export interface CommandRun {
  job: Job;
  succeeded?: boolean;
  /** Why it failed, as a sentence. */
  failure?: string;
  /** It failed by outlasting its time. */
  isLate?: boolean;
  /** It has ended by itself, so its Job can stay for the sake of its log. */
  hasEnded: boolean;
  /** Why it can't start. */
  blocked?: Readiness;
  pod?: Pod;
  /** Its own container runs. */
  isRunning?: boolean;
}

/** A sidecar that a mesh has injected may outlive the command, and doesn't count. */
export const isRunningCommand = (pod: Pod, job: Job | undefined): boolean =>
  !['Succeeded', 'Failed'].includes(pod.status?.phase ?? '') && !exitOf(pod, job);

type Exit = NonNullable<NonNullable<ReturnType<typeof containerStatus>>['state']>['terminated'];

const exitOf = (pod: Pod, job: Job | undefined): Exit =>
  containerStatus(pod, job?.spec?.template.spec?.containers[0]?.name)?.state?.terminated;

export function readCommandRun(job: Job, pods: Pod[], refusal: string | undefined): CommandRun {
  const pod = pods.find(isPodOf(job));
  const [end, exit] = [endOf(job), pod && exitOf(pod, job)];
  const isRunning = !!pod && !!containerStatus(pod, job.spec?.template.spec?.containers[0]?.name)?.state?.running;
  const seconds = job.spec?.template.spec?.activeDeadlineSeconds ?? Number.POSITIVE_INFINITY;
  // A command may answer the SIGTERM at its deadline with exit code 0.
  const isLate = Date.parse(exit?.finishedAt ?? '') - Date.parse(pod?.status?.startTime ?? '') >= seconds * 1000;
  const ended = (why: string): CommandRun => ({ job, pod, hasEnded: true, failure: `Its command ${why}.` });
  if (end?.type === 'Complete' || (exit?.exitCode === 0 && !isLate)) return { job, hasEnded: true, succeeded: true };
  // Past its deadline, it still has its grace period, and may commit in that.
  if (isRunning && !end) return { job, pod, hasEnded: false, isRunning };
  if (isLate || [end?.reason, pod?.status?.reason].includes('DeadlineExceeded')) {
    const hasStarted = isRunning || Date.parse(exit?.startedAt ?? exit?.finishedAt ?? '') > 0;
    const verb = hasStarted ? "didn't end" : "didn't start";
    return {
      ...ended(`${verb} within ${seconds} s, the release.timeout${hasStarted ? ', and was stopped' : ''}`),
      isLate: true,
    };
  }
  if (exit?.reason === 'OOMKilled') return ended('ran out of memory');
  if (exit?.reason === 'StartError') return ended("couldn't start: check that the image has the program");
  if (exit && !exit.reason?.endsWith('Unknown')) return ended(`exited with code ${exit.exitCode}`);
  const init = pod?.status?.initContainerStatuses?.find(({ state }) => state?.terminated?.exitCode);
  if (end && init)
    return ended(
      `didn't run, since the init container ${init.name} exited with code ${init.state?.terminated?.exitCode}`,
    );
  if (end || exit) return ended('lost its pod, and may have run in part');
  const problem = refusal ? refusalProblem(refusal) : pod && podProblem([pod], ARRIVAL_MS);
  if (problem?.state === 'stalled' && ['ImagePullFailed', 'CannotStart'].includes(problem.reason))
    return { job, pod, hasEnded: false, failure: problem.message };
  return { job, pod, hasEnded: false, blocked: problem?.reason === 'CrashLoop' ? undefined : problem };
}
