import type { Application, Release, ReleaseState } from '@berth/application';
import type { Readiness } from '@berth/plan';
import type { CommandRun } from './command.ts';
import { type History, lastGoodOf } from './history.ts';
import { timeoutSeconds } from './render.ts';
import { failingPods, obstacles, type Workloads } from './rollout.ts';

export interface Situation {
  app: Application;
  history: History;
  workloads: Workloads;
  /** By the release's number, for its last attempt. */
  runs: Map<number, CommandRun>;
  /** Such as "the database". */
  waitingFor: string[];
  now: number;
}

const CRASHES = ['CrashLoop', 'OutOfMemory', 'CannotStart'];

/** The state at the start of a phase, without what belonged to the one before. */
export function enter(
  { state }: Release,
  phase: ReleaseState['phase'],
  now: number,
  more?: Partial<ReleaseState>,
): ReleaseState {
  const { message: _, failingBefore: _f, returned: _r, ...kept } = state;
  return { ...kept, phase, since: new Date(now).toISOString(), ...more };
}

// `since` is set by the first reconcile in which the rollout can be judged.
const startRollout = (release: Release, now: number): ReleaseState =>
  enter(release, 'RollingOut', now, { cleared: true, since: undefined });

function advanceCommand(release: Release, { history, runs, now }: Situation): ReleaseState {
  const run = runs.get(release.number);
  const isNewest = release === history.releases[0];
  const job = run?.job.metadata.name;
  if (!run && release.state.phase === 'Running') {
    const message = "Its command's Job was deleted, so Berth can't tell whether it ran to its end.";
    return enter(release, 'Failed', now, { message });
  }
  if (run?.failure) return enter(release, 'Failed', now, { job, message: run.failure });
  if (!isNewest && (!run || run.succeeded || run.blocked)) return enter(release, 'Superseded', now);
  if (run?.succeeded) return { ...startRollout(release, now), job };
  return run && release.state.phase === 'Pending' ? enter(release, 'Running', now, { job }) : release.state;
}

/** How long the rollout still has. Without a `release` block, only the Deployment's progress deadline holds. */
export const timeLeftMs = (app: Application, { phase, since }: ReleaseState, now: number): number | undefined =>
  app.release && phase === 'RollingOut' && since ? Date.parse(since) + timeoutSeconds(app) * 1000 - now : undefined;

function whyFailed(release: Release, situation: Situation, goesBack: boolean): string | undefined {
  const { app, workloads, waitingFor, now } = situation;
  const describe = (cause?: Readiness): string | undefined => (goesBack && cause?.withoutPods) || cause?.message;
  const isWaiting = waitingFor.length > 0;
  const all = obstacles(app, release, workloads, release.state.failingBefore);
  const fatal = [
    'ImagePullFailed',
    ...(isWaiting ? [] : [...CRASHES, ...(app.release ? [] : ['ProgressDeadlineExceeded'])]),
  ];
  const cause = all.find(({ state, reason }) => state === 'stalled' && fatal.includes(reason));
  if (cause || isWaiting || (timeLeftMs(app, release.state, now) ?? 1) > 0) return describe(cause);
  const message = describe(obstacles(app, release, workloads)[0]) ?? '';
  return `It wasn't out within ${timeoutSeconds(app)} s, the release.timeout. ${message}`;
}

function advanceRollout(release: Release, situation: Situation): ReleaseState {
  const { app, history, workloads, waitingFor, now } = situation;
  const { state, number } = release;
  if (release !== history.current) return state.phase === 'Failed' ? state : enter(release, 'Superseded', now);
  if (obstacles(app, release, workloads).length === 0) return enter(release, 'Succeeded', now);
  const isWaiting = waitingFor.length > 0;
  if (state.phase === 'RollingOut' && !state.since && (!isWaiting || !state.failingBefore))
    return enter(release, 'RollingOut', now, {
      failingBefore: failingPods(workloads),
      ...(isWaiting && { since: undefined }),
    });
  const goesBack = !!app.release?.rollback && !!lastGoodOf(history.releases, number);
  const message = state.message ?? whyFailed(release, situation, goesBack);
  if (!message) return isWaiting ? { ...state, since: undefined } : state;
  if (goesBack) return enter(release, 'RolledBack', now, { message });
  return state.phase === 'Failed' ? state : enter(release, 'Failed', now, { message });
}

/** One step of a release. Each is derived from objects that stay, so Berth may stop between any two. */
export function advance(release: Release, situation: Situation): ReleaseState {
  const { app, history, workloads, now } = situation;
  const { state } = release;
  const retry = app.actions.retryRelease;
  if (release === history.releases[0] && retry !== undefined && retry !== state.retry) {
    if (!['Failed', 'RolledBack'].includes(state.phase)) return { ...state, retry };
    if (state.cleared) return { ...startRollout(release, now), retry };
    return enter(release, 'Pending', now, { retry, attempt: (state.attempt ?? 0) + 1, job: undefined });
  }
  if (state.phase === 'Pending' || state.phase === 'Running') return advanceCommand(release, situation);
  if (state.phase === 'RollingOut' || (state.phase === 'Failed' && state.cleared))
    return advanceRollout(release, situation);
  const isBack =
    state.phase === 'RolledBack' &&
    history.isReturning &&
    history.current &&
    obstacles(app, history.current, workloads).length === 0;
  return isBack ? { ...state, returned: true } : state;
}
