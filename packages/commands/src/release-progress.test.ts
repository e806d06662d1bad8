import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { releaseProgress } from './release-progress.ts';

const specOf = (image) => ({
  template: { spec: { containers: [{ name: 'web', image }] } },
  processes: { worker: {}, nightly: { schedule: '0 2 * * *' } },
});

const condition = (type, status, reason) => ({ type, status, reason, message: `${reason}.`, observedGeneration: 2 });

/** Release 2 is out. */
function world() {
  const deployment = (name) => ({
    metadata: { name, generation: 5, annotations: { 'delivion.io/release': '2' }, ownerReferences: [{ uid: 'a' }] },
    spec: { replicas: 2 },
    status: { observedGeneration: 5, replicas: 2, updatedReplicas: 2, availableReplicas: 2 },
  });
  const live = {
    metadata: { name: 'shop', uid: 'a', generation: 2 },
    spec: specOf('shop:2'),
    status: {
      release: { latest: 2 },
      deployment: { observedGeneration: 5 },
      conditions: [condition('Ready', 'True', 'Ready'), condition('Released', 'True', 'Released')],
    },
  };
  return { awaited: structuredClone(live), live, deployments: [deployment('shop'), deployment('shop-worker')] };
}

function verdictAfter(...changes) {
  const now = world();
  for (const change of changes) change(now);
  return releaseProgress(now.live, { resource: now.awaited, request: now.request }, now);
}

const reporting =
  (...conditions) =>
  ({ live }) =>
    (live.status.conditions = conditions.map((each) => condition(...each)));

const NOT_OUT = [
  [
    'the watch is behind the write',
    ({ awaited }) => (awaited.metadata.generation = 9),
    'outdated',
    'Waiting for Berth',
  ],
  [
    'the status is about an earlier spec',
    ({ live }) => (live.metadata.generation = 3),
    'outdated',
    'Waiting for Berth',
  ],
  ['there is no condition yet', reporting(), 'outdated', 'Waiting for Berth'],
  [
    'a Deployment is gone',
    ({ deployments }) => (deployments[1].metadata.deletionTimestamp = 'now'),
    'outdated',
    'shop-worker is missing',
  ],
  [
    'the status was restored from a backup',
    ({ deployments }) => (deployments[0].metadata.ownerReferences = [{ uid: 'old' }]),
    'outdated',
    'shop is missing',
  ],
  [
    'a rollout was undone',
    ({ deployments }) => (deployments[1].metadata.annotations['delivion.io/release'] = '1'),
    'outdated',
    "doesn't have release 2",
  ],
  [
    'Berth has not seen an edit',
    ({ live }) => (live.status.deployment.observedGeneration = 4),
    'outdated',
    'has changed since',
  ],
  [
    'a pod has crashed since',
    ({ deployments }) => (deployments[1].status.availableReplicas = 1),
    'outdated',
    'not up to date and ready',
  ],
  ['another release has come', ({ live }) => (live.spec = specOf('shop:3')), 'stopped', 'A newer release'],
  ['it is suspended', ({ live }) => (live.spec.suspend = true), 'stopped', 'suspended'],
  ['the spec is refused', reporting(['Ready', 'False', 'InvalidSpec']), 'stopped', 'InvalidSpec.'],
  [
    'it has failed',
    reporting(['Ready', 'False', 'CrashLoop'], ['Released', 'False', 'ReleaseFailed']),
    'failed',
    'ReleaseFailed.',
  ],
  [
    'it was rolled back',
    reporting(['Ready', 'False', 'RolledBack'], ['Released', 'False', 'RolledBack']),
    'failed',
    'RolledBack.',
  ],
  [
    'the release before still crashes',
    reporting(
      ['Ready', 'False', 'CrashLoop'],
      ['Stalled', 'True', 'CrashLoop'],
      ['Released', 'False', 'RunningCommand'],
    ),
    'waiting',
    'RunningCommand.',
  ],
  [
    'it crashes after it was out',
    reporting(['Ready', 'False', 'CrashLoop'], ['Stalled', 'True', 'CrashLoop'], ['Released', 'True', 'Released']),
    'stalled',
    'is not ready. CrashLoop.',
  ],
];

test('a release that is out is ready, also after scaling', () => {
  const ready = { state: 'done', message: 'Release 2 is out, and shop is ready.' };
  expect(verdictAfter()).toEqual(ready);
  expect(verdictAfter(({ live }) => (live.spec.processes.worker.replicas = 2))).toEqual(ready);
});

test.each(NOT_OUT)('it is not ready when %s', (_, change, state, message) => {
  expect(verdictAfter(change)).toEqual({ state, message: expect.stringContaining(message) });
});

test('no two faults cancel out', async () => {
  await fc.assert(
    fc.property(
      fc.shuffledSubarray(
        NOT_OUT.map(([, change]) => change),
        { minLength: 2, maxLength: 4 },
      ),
      (changes) => {
        expect(verdictAfter(...changes).state).not.toBe('done');
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test('the failure of the release before is not held against a new one', () => {
  const failed = reporting(['Ready', 'False', 'RolledBack'], ['Released', 'False', 'RolledBack']);
  expect(verdictAfter(failed, ({ live }) => (live.metadata.generation = 3)).state).toBe('outdated');
});

test('a wait through the watch ends when the release is the last good one, or has no pod to watch', () => {
  const after = (status) =>
    verdictAfter(
      (now) => (now.throughWatch = true),
      ({ live }) => Object.assign(live.status, status),
    );
  const watched = { latest: 2, lastGood: 1, watchUntil: 'noon' };
  expect(after({ replicas: 2, release: watched })).toEqual({
    state: 'waiting',
    message: expect.stringContaining('watched until noon'),
  });
  expect(after({ replicas: 2, release: { latest: 2, lastGood: 2 } }).state).toBe('done');
  expect(after({ replicas: 0, release: watched }).state).toBe('done');
});

test('the failure that a retry answers is not held against it', () => {
  const failed = reporting(['Ready', 'False', 'RolledBack'], ['Released', 'False', 'RolledBack']);
  const retry = (phase) => (now) => {
    now.request = { action: 'retryRelease', value: 'mine' };
    now.live.status.requests = phase && { 'retry-release': { value: 'mine', phase, message: '' } };
  };
  const states = [undefined, 'Pending', 'Refused', 'Failed'].map((phase) => verdictAfter(failed, retry(phase)).state);
  expect(states).toEqual(['outdated', 'waiting', 'stopped', 'failed']);
});

test('the failure of the release before is no answer to a change of the configuration that still settles', () => {
  const { live, awaited } = world();
  reporting(
    ['Ready', 'False', 'RolledBack'],
    ['Stalled', 'True', 'RolledBack'],
    ['Released', 'False', 'RolledBack'],
    ['ConfigReady', 'False', 'ConfigChanging'],
  )({ live });
  expect(releaseProgress(live, { resource: awaited, configVersion: '7' }).state).toBe('outdated');
  live.status.config = { observedVersion: '7' };
  expect(releaseProgress(live, { resource: awaited, configVersion: '7' }).state).toBe('failed');
});
