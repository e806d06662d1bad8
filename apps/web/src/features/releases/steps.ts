import type { Outputs } from '@/client/api.ts';

export type Release = Outputs['release']['list'][number];

export interface Step {
  name: 'wait' | 'command' | 'rollout' | 'watch' | 'return';
  /** `stopped`: a newer release came first. `skipped`: it never began, and won't. */
  state: 'ahead' | 'running' | 'done' | 'failed' | 'stopped' | 'cancelled' | 'skipped';
}

const ENDS: Partial<Record<Release['phase'], Step['state']>> = {
  Superseded: 'stopped',
  Failed: 'failed',
  RolledBack: 'failed',
  Cancelled: 'cancelled',
};

/** The steps of a release, each with how far it got. `isCurrent`: the processes are given it. */
export function stepsOf(release: Release, isCurrent: boolean): Step[] {
  const { phase, command, job, cleared, returned, unproven, watchUntil } = release;
  const names: Step['name'][] = command ? ['wait', 'command', 'rollout', 'watch'] : ['rollout', 'watch'];
  const watched = !unproven ? 'done' : watchUntil ? 'running' : isCurrent ? 'ahead' : 'stopped';
  if (phase === 'Succeeded') return names.map((name) => ({ name, state: name === 'watch' ? watched : 'done' }));
  const hasStarted = phase === 'Running' || (phase !== 'Pending' && job !== undefined) || phase === 'Failed';
  const reached = names.indexOf(
    release.wasOut ? 'watch' : cleared || !command ? 'rollout' : hasStarted ? 'command' : 'wait',
  );
  const end = ENDS[phase];
  const steps = names.map((name, index): Step => {
    if (index === reached) return { name, state: end ?? 'running' };
    return { name, state: index < reached ? 'done' : end ? 'skipped' : 'ahead' };
  });
  const goesBack = phase === 'RolledBack' || (phase === 'Cancelled' && cleared && !isCurrent);
  return goesBack ? [...steps, { name: 'return', state: returned ? 'done' : 'running' }] : steps;
}
