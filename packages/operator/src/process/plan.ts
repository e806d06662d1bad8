import { type Application, LABELS, type ProcessStatus, processName, type Release } from '@berth/application';
import type { CronJob, Deployment, Job, Pod } from '@berth/kube';
import {
  applicationOwners,
  type Binding,
  type ConditionFinding,
  crashRecheckMs,
  type Desired,
  deploymentReadiness,
  desired,
  endOf,
  type Note,
  ofProcess,
  type Plan,
  progressing,
  type Readiness,
  type Results,
  ready,
  soonest,
} from '@berth/plan';
import type { History } from '../release/history.ts';
import { renderDeployment } from '../workload/deployment.ts';
import { RUN_HANDLED, renderCronJob, renderRun } from './cron-job.ts';
import { lastRunOf, processToRun, runProblem, runsOf } from './runs.ts';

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
    notes?: Note[];
  };
}

function planWorker(app: Application, observed: Observed, { pods, ...inputs }: Inputs): ProcessPlan {
  const { process, replicas } = inputs;
  const live = observed.deployments.find(({ metadata }) => metadata.name === processName(app.name, process, false));
  const { isReturning } = observed.history;
  const deployment = renderDeployment(app, {
    ...inputs,
    replicas: observed.autoscalers.get(process) ? undefined : replicas,
    isReturning,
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
  const isWaiting = bindings.some(({ waitingFor }) => waitingFor);
  const handled = live?.metadata.annotations?.[RUN_HANDLED];
  const request = processToRun(app) === process ? app.actions.run : undefined;
  // A value that is there when the CronJob is created asks for nothing.
  const isAsked = live !== undefined && request !== undefined && request !== handled;
  const runHandled = isAsked && isWaiting ? handled : (request ?? handled);
  const cronJob = renderCronJob(app, { release, process, bindings, runHandled, isPaused: isWaiting || replicas === 0 });
  const asked = isAsked && !isWaiting ? renderRun(app, process, cronJob, request) : undefined;
  const others = runs.filter(({ metadata }) => metadata.name !== asked?.metadata.name);
  const isDeclined = asked && others.some((job) => !endOf(job));
  // The CronJob's controller removes its own old Jobs.
  const kept = others
    .filter((job) => applicationOwners(job).length > 0)
    .filter((job, index) => index === 0 || !endOf(job));
  return {
    sequence: [...desired([isDeclined ? undefined : asked], 'amend'), ...desired([cronJob]), ...desired(kept, 'leave')],
    report(results) {
      const { live: now, applied } = results(cronJob);
      const { schedule, timeZone } = now?.spec ?? {};
      const message = replicas === 0 ? 'Its schedule is paused.' : `It runs on the schedule ${schedule} (${timeZone}).`;
      const declined = `The process ${process} is already running, so no other run was started.`;
      return {
        readiness: now && !isWaiting ? ready('Scheduled', message) : progressing('Waiting', 'It is not scheduled yet.'),
        status: { schedule, replicas, lastRun: lastRunOf(runs) },
        degraded: runProblem(process, runs, pods),
        notes: isDeclined && applied ? [{ trigger: 'action', reason: 'RunDeclined', message: declined }] : [],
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
    sequences: plans.map(({ sequence }) =>
      bindings ? sequence : sequence.map((each) => ({ ...each, write: 'leave' })),
    ),
    prune: release ? undefined : 'never',
    report(results) {
      const reports = plans.map((plan) => ({ process: plan.process, ...plan.report(results) }));
      const degraded = reports.flatMap((report) => report.degraded ?? []);
      const statuses = reports.map(
        ({ process, readiness: { state, message }, status }) =>
          [process, { ready: state === 'ready', message, ...status }] as const,
      );
      return {
        readiness: summary(
          reports.map(({ process, readiness }) => ofProcess(process, readiness)),
          degraded[0],
        ),
        degraded,
        notes: reports.flatMap(({ notes = [] }) => notes),
        recheckMs: soonest(reports.map(({ readiness }) => crashRecheckMs(readiness))),
        status: { processes: statuses.length > 0 ? Object.fromEntries(statuses) : undefined },
      };
    },
  };
}
