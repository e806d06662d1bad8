import { type Application, LABELS, type ProcessStatus } from '@berth/application';
import type { Job, Pod } from '@berth/kube';
import { type ConditionFinding, endOf, podProblem } from '@berth/plan';

export const processToRun = ({ actions }: Application): string | undefined => actions.run?.split('#')[0]?.trim();

/** A process's Jobs, scheduled or asked for, newest first. */
export const runsOf = (process: string, jobs: Job[]): Job[] =>
  jobs
    .filter(({ metadata }) => metadata.labels?.[LABELS.process] === process)
    .sort((a, b) => (b.metadata.creationTimestamp ?? '').localeCompare(a.metadata.creationTimestamp ?? ''));

export function lastRunOf([job]: Job[]): ProcessStatus['lastRun'] {
  const end = endOf(job);
  const outcome = end ? (end.type === 'Complete' ? 'Succeeded' : 'Failed') : 'Running';
  return job && { job: job.metadata.name, startedAt: job.metadata.creationTimestamp ?? '', outcome };
}

/** The last run that ended has failed, or one can't start, which also holds back all later ones. */
export function runProblem(process: string, runs: Job[], pods: Pod[]): ConditionFinding | undefined {
  const stuck = podProblem(pods.filter(({ status }) => status?.phase === 'Pending'));
  if (stuck?.state === 'stalled')
    return { reason: 'RunFailed', message: `A run of the process ${process} can't start. ${stuck.message}` };
  const last = runs.find(endOf);
  if (!last || endOf(last)?.type !== 'Failed') return undefined;
  const { name, namespace } = last.metadata;
  return {
    reason: 'RunFailed',
    message: `The last run of the process ${process} failed. Its output is in "kubectl logs -n ${namespace} job/${name}".`,
  };
}
