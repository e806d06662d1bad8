import { type Application, KEPT_RELEASES, names, type Release } from '@berth/application';
import type { Job, Pod } from '@berth/kube';
import {
  type Binding,
  type Desired,
  type History,
  isPodOf,
  type Plan,
  progressing,
  releaseOf,
  soonest,
  waitsBriefly,
} from '@berth/plan';
import { type CommandRun, isRunningCommand, readCommandRun } from './command.ts';
import { fallbackOf, lastGoodOf } from './history.ts';
import { isStarting, LOOK_EVERY_MS } from './hold-ups.ts';
import { releaseOutcomes } from './outcomes.ts';
import { advance, timeLeftMs } from './phases.ts';
import { promotionNote } from './promotion.ts';
import { configNote, releaseReadiness, stepNote } from './readiness.ts';
import { commandJobName, renderCommandJob, renderRecord } from './render.ts';
import { podsToReplace, type Workloads } from './rollout.ts';
import { servingContainers, staleSecrets } from './serving.ts';
import { enter, inProgress, type Situation } from './situation.ts';

export interface Observed extends Pick<Situation, 'traffic' | 'database'> {
  history: History;
  workloads: Workloads;
  /** Those of release commands. */
  jobs: Job[];
  pods: Pod[];
  /** By the name of a Job without a pod: why the API server refuses one, if it does. */
  refusals: Map<string, string | undefined>;
  holdUps: Situation['holdUps'];
  now: number;
  /** For a preview, which shows the Job of a new release at once. */
  isAssumed?: boolean;
}

// A refused pod causes an event, and no change of its Job.
const POLL_MS = 2000;

const CLEARING = progressing(
  'WaitingToRelease',
  'Waiting for the releases of an earlier Application of this name to be deleted.',
);

export function readRuns(app: Application, { history, jobs, pods, refusals }: Observed): Map<number, CommandRun> {
  return new Map(
    history.releases.flatMap((release) => {
      const job = jobs.find(({ metadata }) => metadata.name === commandJobName(app, release));
      return job ? [[release.number, readCommandRun(job, pods, refusals.get(job.metadata.name))]] : [];
    }),
  );
}

/** Also a Job that is about to be pruned, and a pod whose Job is gone, may still be running a command. */
const isAnyRunning = ({ jobs, pods, history }: Observed): boolean =>
  history.releases.some(({ state }) => state.phase === 'Running') ||
  jobs.some((job) => !readCommandRun(job, pods, undefined).hasEnded) ||
  pods.some((pod) =>
    isRunningCommand(
      pod,
      jobs.find((job) => isPodOf(job)(pod)),
    ),
  );

export function planReleases(app: Application, observed: Observed, bindings: Binding[] | undefined): Plan {
  const { history, workloads, holdUps, traffic, database, now } = observed;
  if (history.hasLeftovers) return { sequences: [], report: () => ({ readiness: CLEARING, recheckMs: POLL_MS }) };
  const waitingFor = bindings?.flatMap((binding) => binding.waitingFor ?? binding.unready ?? []) ?? ['the API server'];
  const runs = readRuns(app, observed);
  const situation: Situation = {
    app,
    history,
    workloads,
    runs,
    commandPods: observed.pods,
    waitingFor,
    isHeld: bindings?.some(({ holdsReleases }) => holdsReleases),
    holdUps,
    traffic,
    database,
    now,
  };

  const [newest] = history.releases;
  const fallback = fallbackOf(history.releases);
  const mayStart =
    history.isRecorded &&
    newest.state.phase === 'Pending' &&
    !runs.has(newest.number) &&
    waitingFor.length === 0 &&
    advance(newest, situation).phase === 'Pending' &&
    !isAnyRunning(observed);
  const isShown = observed.isAssumed && !history.isRecorded && newest.content.command;
  const job = mayStart || isShown ? renderCommandJob(app, newest, bindings ?? []) : undefined;
  // While the first Deployment is put off, so is its record, which would only be written again.
  const isBrief = newest === history.current && workloads.deployments.length === 0 && waitsBriefly(bindings);
  // A first release that only waited for its variables would be one to roll back to, without them.
  const lacksConfig = history.releases.length === 1 && !!app.config && !newest.content.config;
  const isPutOff = !history.isRecorded && (isBrief || lacksConfig);
  const steps = history.releases
    .filter(
      (each, index) =>
        index < KEPT_RELEASES || each === history.current || each === fallback || each.state.phase === 'Running',
    )
    .map((before) => {
      const state =
        before === newest && mayStart
          ? enter(before, 'Running', now, { job: job?.metadata.name })
          : advance(before, situation);
      const after: Release = { ...before, state };
      return { before, after, record: renderRecord(app, after) };
    });
  const keptJobs = steps.flatMap(({ before }): Desired[] => {
    const run = runs.get(before.number);
    // A Job that could still start after its release has ended is pruned, once that end is on record.
    const isKept = run && (run.hasEnded || ['Pending', 'Running'].includes(before.state.phase));
    return isKept ? [{ object: run.job, write: 'leave' }] : [];
  });

  return {
    sequences: [
      // The Job comes before the record that says it runs, since a missing Job then means that someone deleted it.
      ...steps.map(({ before, record }): Desired[] => [
        ...(job && before === newest ? [{ object: job, write: 'amend' as const }] : []),
        { object: record, write: isPutOff && before === newest ? 'leave' : 'amend', quiet: true },
      ]),
      keptJobs,
    ],
    steps: podsToReplace(steps[0]?.after ?? newest, workloads).map((pod) => ({ delete: pod })),
    report(results) {
      const written = steps.filter(({ record }) => results(record).applied);
      const releases = steps.map((step) => (written.includes(step) ? step.after : step.before));
      const [latest = newest] = releases;
      // Berth's own writes trigger no reconcile. A phase that was entered may need one, and so may a step that waited.
      // After a success, only a record that was kept beyond the limit does.
      const hasNextStep = written.some(
        ({ before, after: { state } }) =>
          state.returned !== before.state.returned ||
          (state.phase !== before.state.phase && state.phase !== 'Succeeded') ||
          (steps.length > KEPT_RELEASES &&
            (state.phase !== before.state.phase || state.unproven !== before.state.unproven)) ||
          (state.phase === 'Pending' && !history.isRecorded),
      );
      const left = releases
        .map(({ state }) => timeLeftMs(app, state, now))
        .map((ms) => (ms !== undefined && ms > 0 ? ms : undefined));
      const looks =
        releases.some(({ state }) => state.phase === 'Running') ||
        (latest.state.phase === 'RollingOut' && workloads.pods.some(isStarting));
      return {
        readiness: releaseReadiness(latest, situation),
        degraded: staleSecrets(situation, bindings),
        endsPodProblems: written.some(
          ({ before, after: { state } }) =>
            state.cleared && state.phase !== before.state.phase && ['RolledBack', 'Cancelled'].includes(state.phase),
        ),
        outcomes: releaseOutcomes(releases, situation),
        notes: written
          .toReversed()
          .flatMap(({ before, after }) =>
            before === newest && !history.isRecorded
              ? [...promotionNote(app, after), ...configNote(after), ...stepNote(undefined, after, situation)]
              : stepNote(before, after, situation),
          ),
        recheckMs: hasNextStep
          ? 0
          : soonest([...left, observed.refusals.size > 0 ? POLL_MS : undefined, looks ? LOOK_EVERY_MS : undefined]),
        status: {
          release: {
            current:
              releaseOf(workloads.deployments.find(({ metadata }) => metadata.name === names(app.name).deployment)) ||
              undefined,
            lastGood: lastGoodOf(releases)?.number,
            latest: latest.number,
            phase: latest.state.phase,
            job: latest.state.job,
            watchUntil: releases.find(({ number }) => number === history.current?.number)?.state.watchUntil,
            inProgress: inProgress(releases)?.number,
            containers: servingContainers(situation),
          },
        },
      };
    },
  };
}
