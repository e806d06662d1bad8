import { expect, test } from 'vitest';
import { stepsOf } from './steps.ts';

const command = ['migrate'];
const job = 'shop-release-2';
const out = { phase: 'Succeeded', cleared: true, unproven: 'running' };
const watchUntil = '2026-01-02T12:00:00Z';

test.for([
  [{ phase: 'Pending', command }, 'wait running, command ahead, rollout ahead, watch ahead'],
  [{ phase: 'Running', command, job }, 'wait done, command running, rollout ahead, watch ahead'],
  [{ phase: 'RollingOut', command, job, cleared: true }, 'wait done, command done, rollout running, watch ahead'],
  [{ phase: 'Succeeded', command, job, cleared: true }, 'wait done, command done, rollout done, watch done'],
  [{ phase: 'Failed', command, job }, 'wait done, command failed, rollout skipped, watch skipped'],
  [{ phase: 'Failed', command, job, cleared: true }, 'wait done, command done, rollout failed, watch skipped'],
  [{ phase: 'Superseded', command }, 'wait stopped, command skipped, rollout skipped, watch skipped'],
  [{ phase: 'Superseded', command, job }, 'wait done, command stopped, rollout skipped, watch skipped'],
  [{ phase: 'RollingOut', cleared: true }, 'rollout running, watch ahead'],
  [{ phase: 'RolledBack', cleared: true }, 'rollout failed, watch skipped, return running'],
  [{ phase: 'RolledBack', cleared: true, returned: true }, 'rollout failed, watch skipped, return done'],
  [{ ...out, watchUntil }, 'rollout done, watch running'],
  [out, 'rollout done, watch stopped'],
  [{ ...out, isCurrent: true }, 'rollout done, watch ahead'],
  [{ phase: 'RolledBack', cleared: true, wasOut: true }, 'rollout done, watch failed, return running'],
  [{ phase: 'Cancelled', command, job }, 'wait done, command cancelled, rollout skipped, watch skipped'],
  [{ phase: 'Cancelled', cleared: true }, 'rollout cancelled, watch skipped, return running'],
  [{ phase: 'Cancelled', cleared: true, isCurrent: true }, 'rollout cancelled, watch skipped'],
])('the steps of %j are: %s', ([{ isCurrent = false, ...release }, steps]) => {
  expect(
    stepsOf(release, isCurrent)
      .map(({ name, state }) => `${name} ${state}`)
      .join(', '),
  ).toBe(steps);
});
