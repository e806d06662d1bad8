import { LABELS, outputNames, type ProcessStatus } from '@berth/application';
import type { Job, Pod } from '@berth/kube';
import { ARRIVAL_MS, type ConditionFinding, endOf, podProblem, type Readiness } from '@berth/plan';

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

/** Why a run can't start, which also holds back all later ones. */
export const startProblem = (pods: Pod[]): Readiness | undefined =>
  podProblem(
    pods.filter(({ status }) => status?.phase === 'Pending'),
    ARRIVAL_MS,
  );

/** The last run that ended has failed, or one can't start. */
export function runProblem(process: string, runs: Job[], pods: Pod[]): ConditionFinding | undefined {
  const stuck = startProblem(pods);
  if (stuck?.state === 'stalled')
    return {
      reason: 'RunFailed',
      process,
      message: `A run of the process ${process} can't start: ${stuck.message} It starts once that is fixed.`,
    };
  if (endOf(runs.find(endOf))?.type !== 'Failed') return undefined;
  return {
    reason: 'RunFailed',
    process,
    message: `The last run of the process ${process} failed. A run that succeeds clears this.`,
    commands: [{ name: 'run', value: process }],
    output: outputNames.process(process),
  };
}
