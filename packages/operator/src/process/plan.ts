import {
  type Application,
  LABELS,
  noSuchProcess,
  type ProcessStatus,
  processName,
  type Release,
  type Request,
  subjectOf,
  writesAlone,
} from '@berth/application';
import type { CronJob, Deployment, Job, Pod } from '@berth/kube';
import {
  applicationOwners,
  type Binding,
  type ConditionFinding,
  type Desired,
  deploymentReadiness,
  desired,
  endOf,
  type History,
  ofProcess,
  outcomesOf,
  type Plan,
  progressing,
  type Readiness,
  type Results,
  ready,
  releaseOf,
  request,
  soonest,
  type Verdict,
} from '@berth/plan';
import { renderDeployment } from '../workload/deployment.ts';
import { renderCronJob, renderRun } from './cron-job.ts';
import { nextRun, runVerdict } from './requested-runs.ts';
import { lastRunOf, runProblem, runsOf, startProblem } from './runs.ts';

export interface Observed {
  history: History;
  deployments: Deployment[];
  cronJobs: CronJob[];
  jobs: Job[];
  pods: Pod[];
  /** By the process. */
  autoscalers: Map<string, string | undefined>;
}

interface Inputs {
  release: Release;
  process: string;
  replicas: number;
  bindings: Binding[];
  pods: Pod[];
}

interface ProcessPlan {
  sequence: Desired[];
  report(results: Results): {
    readiness: Readiness;
    status: Partial<ProcessStatus>;
    degraded?: ConditionFinding;
    /** Of a scheduled process. */
    judge?: (asked: Request) => Verdict | undefined;
  };
}

function planWorker(app: Application, observed: Observed, { pods, ...inputs }: Inputs): ProcessPlan {
  const { process, replicas } = inputs;
  const live = observed.deployments.find(({ metadata }) => metadata.name === processName(app.name, process, false));
  const deployment = renderDeployment(app, {
    ...inputs,
    replicas: observed.autoscalers.get(process) ? undefined : replicas,
    history: observed.history,
    live,
  });
  return {
    sequence: desired([deployment]),
    report(results) {
      const now = results(deployment).live;
      const readiness = now?.spec?.paused ? progressing('Waiting', 'New pods wait.') : deploymentReadiness(now, pods);
      return {
        readiness,
        status: {
          replicas: now?.spec?.replicas ?? replicas,
          readyReplicas: now?.status?.readyReplicas ?? 0,
          autoscaler: observed.autoscalers.get(process),
        },
      };
    },
  };
}

function planScheduled(
  app: Application,
  observed: Observed,
  { release, process, replicas, bindings, pods }: Inputs,
): ProcessPlan {
  const live = observed.cronJobs.find(({ metadata }) => metadata.name === processName(app.name, process, true));
  const runs = runsOf(process, observed.jobs);
  const { waitingFor } = bindings.find((binding) => binding.waitingFor) ?? {};
  const isWaiting = waitingFor !== undefined;
  const { starts, mark } = nextRun(app, { process, live, jobs: runs, waitingFor });
  const cronJob = renderCronJob(app, {
    release,
    process,
    bindings,
    runHandled: mark,
    isPaused: isWaiting || replicas === 0,
  });
  const asked = starts ? renderRun(app, process, cronJob, starts) : undefined;
  const others = runs.filter(({ metadata }) => metadata.name !== asked?.metadata.name);
  // The CronJob's controller removes its own old Jobs.
  const kept = others
    .filter((job) => applicationOwners(job).length > 0)
    .filter((job, index) => index === 0 || !endOf(job));
  return {
    sequence: [...desired([asked], 'amend'), ...desired([cronJob]), ...desired(kept, 'leave')],
    report(results) {
      const { live: now, applied } = results(cronJob);
      const { schedule, timeZone } = now?.spec ?? {};
      const message = replicas === 0 ? 'Its schedule is paused.' : `It runs on the schedule ${schedule} (${timeZone}).`;
      const jobs = [...((asked && [results(asked).live]) ?? []).filter((job) => job !== undefined), ...others];
      const readiness =
        now && !isWaiting ? ready('Scheduled', message) : progressing('Waiting', 'It is not scheduled yet.');
      return {
        readiness: { ...readiness, changesAt: startProblem(pods)?.changesAt },
        status: { schedule, replicas, lastRun: lastRunOf(jobs) },
        degraded: runProblem(process, runs, pods),
        judge: (each) => (applied ? runVerdict(app, { process, live, jobs, waitingFor }, each, mark) : undefined),
      };
    },
  };
}

function summary(each: Readiness[], degraded: ConditionFinding | undefined): Readiness | undefined {
  if (each.length === 0) return undefined;
  const well = degraded
    ? ready('Degraded', degraded.message)
    : ready('Available', 'Every process runs, or is scheduled.');
  return each.find(({ state }) => state === 'stalled') ?? each.find(({ state }) => state === 'progressing') ?? well;
}

/**
 * The workers that the release has dropped, while one that it has added doesn't work yet: that may be the same under a new
 * name. With `Recreate`, old and new pods must never run together.
 */
function replacedWorkers(
  app: Application,
  { history, deployments, pods }: Observed,
  bindings: Binding[] = [],
): Deployment[] {
  const processOf = ({ metadata }: Deployment | Pod): string => metadata.labels?.[LABELS.process] ?? '';
  const wanted = history.current?.content.processes ?? {};
  if (app.strategy?.type === 'Recreate' || bindings.some(({ stopsPods }) => stopsPods) || history.isReturning)
    return [];
  const works = (process: string): boolean =>
    deploymentReadiness(
      deployments.find((each) => processOf(each) === process),
      pods.filter((each) => processOf(each) === process),
    ).state === 'ready';
  return deployments.filter((deployment) => {
    const had = history.releases.find(({ number }) => number === releaseOf(deployment))?.content.processes;
    const added = Object.entries(wanted).filter(
      ([name, { schedule }]) => !schedule && had && !Object.hasOwn(had, name),
    );
    const blocksNew = writesAlone(deployment.spec?.template.metadata);
    return !Object.hasOwn(wanted, processOf(deployment)) && !blocksNew && added.some(([name]) => !works(name));
  });
}

export function planProcesses(app: Application, observed: Observed, bindings: Binding[] | undefined): Plan {
  const { current: release } = observed.history;
  const plans = Object.entries(release?.content.processes ?? {}).flatMap(([process, recorded]) => {
    if (!release) return [];
    // Scaling is no release. The record's count is for a process that a failed release has dropped from the spec.
    const { replicas = 1 } = (Object.hasOwn(app.processes ?? {}, process) && app.processes?.[process]) || recorded;
    const pods = observed.pods.filter(({ metadata }) => metadata.labels?.[LABELS.process] === process);
    const inputs = { release, process, replicas, pods, bindings: bindings ?? [] };
    return { process, ...(recorded.schedule ? planScheduled : planWorker)(app, observed, inputs) };
  });
  return {
    sequences: [
      ...plans.map(({ sequence }) =>
        bindings ? sequence : sequence.map((each): Desired => ({ ...each, write: 'leave' })),
      ),
      desired(replacedWorkers(app, observed, bindings), 'leave'),
    ],
    prune: release ? undefined : 'never',
    report(results) {
      const reports = plans.map((plan) => ({ process: plan.process, ...plan.report(results) }));
      const degraded = reports.flatMap((report) => report.degraded ?? []);
      const statuses = reports.map(
        ({ process, readiness: { state, message }, status }) =>
          [process, { ready: state === 'ready', message, ...status }] as const,
      );
      const each = reports.map(({ process, readiness }) => ofProcess(process, readiness));
      const scheduled = reports.filter(({ judge }) => judge);
      const judgeRun = (asked: Request): Verdict | undefined => {
        const name = subjectOf(asked.value);
        const { judge } = scheduled.find(({ process }) => process === name) ?? {};
        if (judge) return judge(asked);
        if (asked.phase === 'Running') return request.failed(`The process ${name} was removed.`);
        return request.refused(
          noSuchProcess(
            app,
            name,
            scheduled.map(({ process }) => process),
          ),
        );
      };
      return {
        readiness: summary(each, degraded[0]),
        alsoStalled: each.filter(({ state }) => state === 'stalled'),
        degraded,
        outcomes: outcomesOf(app, 'run', judgeRun),
        recheckMs: soonest(each.map(({ changesAt }) => changesAt && Math.max(0, changesAt - Date.now()))),
        status: { processes: statuses.length > 0 ? Object.fromEntries(statuses) : undefined },
      };
    },
  };
}
