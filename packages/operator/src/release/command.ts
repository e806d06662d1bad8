import type { Job, Pod } from '@berth/kube';
import { containerStatus, endOf, isPodOf, podProblem, type Readiness, refusalProblem } from '@berth/plan';

/** One attempt at a release command. */
export interface CommandRun {
  job: Job;
  succeeded?: boolean;
  /** Why it failed, as a sentence. */
  failure?: string;
  /** It has ended by itself, so its Job can stay for the sake of its log. */
  hasEnded: boolean;
  /** Why it has no pod on a node yet. */
  blocked?: Readiness;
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
  const { name, namespace } = job.metadata;
  const seconds = job.spec?.template.spec?.activeDeadlineSeconds ?? Number.POSITIVE_INFINITY;
  // A command may answer the SIGTERM at its deadline with exit code 0.
  const isLate = Date.parse(exit?.finishedAt ?? '') - Date.parse(pod?.status?.startTime ?? '') >= seconds * 1000;
  const ended = (why: string): CommandRun => ({
    job,
    hasEnded: true,
    // The output itself may hold a secret.
    failure: `Its command ${why}.${pod ? ` Its output is in "kubectl logs -n ${namespace} job/${name}".` : ''}`,
  });
  if (end?.type === 'Complete' || (exit?.exitCode === 0 && !isLate)) return { job, hasEnded: true, succeeded: true };
  if (isLate || [end?.reason, pod?.status?.reason].includes('DeadlineExceeded'))
    return ended(`didn't end within ${seconds} s, the release.timeout`);
  if (exit?.reason === 'OOMKilled') return ended('ran out of memory');
  if (exit?.reason === 'StartError') return ended("couldn't start: check that the image has the program");
  if (exit) return ended(`exited with code ${exit.exitCode}`);
  if (end) return ended(pod ? "didn't run, since its pod failed first" : 'lost its pod, and may have run in part');
  const problem = refusal ? refusalProblem(refusal) : pod && podProblem([pod]);
  if (problem && ['ImagePullFailed', 'CannotStart'].includes(problem.reason))
    return { job, hasEnded: false, failure: problem.message };
  return { job, hasEnded: false, blocked: pod?.spec?.nodeName ? undefined : problem };
}
