import { maskLiterals, type Reason } from '@berth/application';
import type { Job, Pod } from '@berth/kube';
import { containerStatus, endOf, isPodOf, parseJson, podProblem, type Readiness, refusalProblem } from '@berth/plan';
import { TASK_LABEL } from '../layout.ts';
import type { Observed } from '../observe.ts';

export interface JobState<Result = unknown> {
  outcome?: 'succeeded' | 'failed';
  endedAt?: string;
  /** From its script's termination message. */
  message: string;
  /** Of a failure, where the script has one. */
  reason?: Reason;
  /** Its pod, while that runs. */
  running?: Pod;
  /** The dumps on the volume, newest first. */
  available?: string[];
  /** The whole termination message of a script that has succeeded, if that is JSON. It comes 2 s before `outcome`. */
  result?: Partial<Result>;
  /** Why its pod can't start. */
  podProblem?: Readiness;
}

export type JobsSeen = Pick<Observed, 'jobs' | 'pods' | 'createErrors'>;

const OUT_OF_MEMORY = 'It ran out of memory. Raise the memory limit in backup.resources.';

/** python/jobs/job.py writes JSON, and the check writes text. */
const readMessage = (message: string): { text?: string; reason?: Reason; available?: string[] } =>
  message.startsWith('{') ? parseJson(message) : { text: message };

/** How the live Job of this name is doing. */
export function jobState<Result extends object>(
  { metadata: { name, labels } }: Job,
  { jobs, pods, createErrors }: JobsSeen,
): JobState<Result> {
  const live = jobs.find(({ metadata }) => metadata.name === name);
  const end = endOf(live);
  const own = live ? pods.filter(isPodOf(live)) : [];
  const [exit] = own
    .flatMap((pod) => containerStatus(pod, labels?.[TASK_LABEL])?.state?.terminated ?? [])
    .sort((a, b) => (b.finishedAt ?? '').localeCompare(a.finishedAt ?? ''));
  const outcome = end && (end.type === 'Complete' ? 'succeeded' : 'failed');
  const { text, reason, available } = readMessage(exit?.message?.trim() ?? '');
  const silent =
    own.length === 0 ? 'Its pod was deleted.' : 'Its pod ended and left no message, as when its node restarts.';
  const why =
    exit?.reason === 'OOMKilled'
      ? OUT_OF_MEMORY
      : text ||
        own.find(({ status }) => status?.message)?.status?.message ||
        (end?.reason === 'BackoffLimitExceeded' ? silent : end?.message);
  const refusal = live && createErrors.get(live.metadata.uid);
  return {
    outcome,
    reason,
    running: own.find((pod) => containerStatus(pod, labels?.[TASK_LABEL])?.state?.running),
    available,
    result: exit?.exitCode === 0 && exit.message?.startsWith('{') ? parseJson<Result>(exit.message) : undefined,
    endedAt: end?.lastTransitionTime,
    message: maskLiterals((outcome === 'failed' ? why : text) ?? ''),
    podProblem: refusal ? refusalProblem(refusal) : podProblem(own.filter(({ status }) => status?.phase === 'Pending')),
  };
}

export const hasEnded = ({ outcome, result }: JobState): boolean => !!(outcome ?? result);
