import { withRelease } from '@berth/application';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { refusal } from '../../test/memory-cluster.ts';
import { application } from '../../test/operator.ts';
import { later, MIGRATING, ReleasedApp, released, WATCH_MS } from '../../test/releases.ts';

const ROLLING_BACK = { ...MIGRATING, release: { command: ['migrate'], rollback: true, timeout: '1m' } };

afterEach(() => vi.useRealTimers());

test('the command runs before any process gets the release, and Ready waits for all of them', async () => {
  const shop = new ReleasedApp();
  await shop.deploy('v1', MIGRATING);
  expect([shop.images(), shop.condition('Released').reason]).toEqual([[], 'RunningCommand']);
  await shop.endCommand(0);
  await shop.rollOut();

  await shop.deploy('v2', MIGRATING);
  expect([shop.images(), shop.condition('Ready').status]).toEqual([['v1', 'v1'], 'False']);
  expect(shop.runningJobs()[0].spec.template.spec.containers).toMatchObject([{ image: 'v2', command: ['migrate'] }]);
  await shop.endCommand(0);
  expect([shop.images(), shop.condition('Ready').status]).toEqual([['v2', 'v2'], 'False']);
  await shop.rollOut();
  expect(shop.condition('Ready').status).toBe('True');
  expect(shop.status.release).toEqual({
    current: 2,
    latest: 2,
    phase: 'Succeeded',
    job: 'shop-release-2',
    containers: [{ name: 'web', image: 'v2' }],
    inProgress: 2,
    watchUntil: expect.any(String),
  });
  expect(shop.notes.slice(-4)).toEqual(['ReleaseCreated', 'RunningCommand', 'RollingOut', 'Released']);
});

test('scaling, a restart and other settings are no release', async () => {
  const shop = await released();
  const processes = { worker: { command: ['work'], replicas: 5 } };
  await shop.deploy('v1', {
    processes,
    replicas: 3,
    minReadySeconds: 4,
    release: { command: ['migrate'], rollback: true },
  });
  await shop.act('restart', 'now');
  expect([shop.phases(), shop.runningJobs()]).toEqual([['Succeeded'], []]);
  expect(shop.all('Deployment').map(({ spec }) => [spec.replicas, spec.template.metadata.annotations])).toEqual([
    [3, { 'delivion.io/restart': 'now' }],
    [5, { 'delivion.io/restart': 'now' }],
  ]);
});

test('the command waits for the database, and for a suspension to end', async () => {
  const shop = await released();
  await shop.deploy('v2', { ...MIGRATING, suspend: true });
  expect([shop.phases(), shop.condition('Ready').status, shop.status.release.current]).toEqual([
    ['Succeeded'],
    'False',
    1,
  ]);
  await shop.deploy('v2', { ...MIGRATING, database: true });
  expect([shop.runningJobs(), shop.condition('Released').message]).toEqual([
    [],
    expect.stringContaining('waits for the database'),
  ]);
});

test('after a failed command all stays on the old release, which still scales, and a retry is one action', async () => {
  const shop = await released();
  await shop.act('retry-release', 'too early');
  expect(shop.notes.at(-1)).toBe('RequestRefused');
  await shop.deploy('v2', { release: MIGRATING.release });
  await shop.endCommand(2);
  await shop.deploy('v2', { release: MIGRATING.release, replicas: 4 });
  expect([shop.images(), shop.all('Deployment')[0].spec.replicas, shop.runningJobs()]).toEqual([['v1', 'v1'], 4, []]);
  await shop.rollOut();
  expect(shop.condition('Stalled')).toMatchObject({
    reason: 'ReleaseFailed',
    message: expect.stringMatching(/exited with code 2.*stays on release 1.*Run: kubectl annotate .*retry-release=/),
  });
  await shop.act('retry-release', 'now');
  await shop.endCommand(0);
  expect([shop.images(), shop.status.release.job]).toEqual([['v2'], 'shop-release-2-retry-1']);
});

test('a newer release waits for the command that runs, and one between them never runs its own', async () => {
  const shop = await released();
  for (const image of ['v2', 'v3', 'v4']) await shop.deploy(image, MIGRATING);
  expect(shop.runningJobs()).toMatchObject([{ metadata: { name: 'shop-release-2' } }]);
  await shop.endCommand(0);
  expect([shop.images(), shop.phases()]).toEqual([
    ['v1', 'v1'],
    ['Running', 'Superseded', 'Superseded', 'Succeeded'],
  ]);
});

test.for([
  ['its Job is deleted', (shop, job) => shop.objects.delete(`Job/${job.metadata.name}`), 'was deleted'],
  [
    'its image is missing',
    (shop, job) => shop.setCommand(job, { waiting: { reason: 'ErrImagePull' } }),
    "can't be pulled",
  ],
  [
    'it exits with 0 when it is stopped at its deadline',
    (shop, job) =>
      shop.setCommand(
        job,
        { terminated: { exitCode: 0, finishedAt: '2026-01-01T00:10:00Z' } },
        { startTime: '2026-01-01T00:00:00Z' },
      ),
    'within 600 s',
  ],
])('a command has failed, and is not run again, when %s', async ([, happen, cause]) => {
  const shop = await released();
  await shop.deploy('v2', MIGRATING);
  happen(shop, shop.runningJobs()[0]);
  await shop.sync();
  expect([shop.images(), shop.phases()[0], shop.condition('Released').message]).toEqual([
    ['v1', 'v1'],
    'Failed',
    expect.stringContaining(cause),
  ]);
  // No Job is left that could still start it.
  const started = shop.pods
    .filter(({ status }) => status.containerStatuses[0]?.state.terminated)
    .map(({ metadata }) => metadata.name);
  expect(shop.runningJobs().filter(({ metadata }) => !started.includes(metadata.name))).toEqual([]);
});

test("a mesh's sidecar that outlives the command holds nothing back", async () => {
  const shop = await released();
  await shop.deploy('v2', MIGRATING);
  shop.setCommand(shop.runningJobs()[0], { terminated: { exitCode: 0 } });
  await shop.sync();
  await shop.deploy('v3', MIGRATING);
  expect([shop.images(), shop.phases()[0]]).toEqual([['v2', 'v2'], 'Running']);
});

test('a deleted record comes back, and its command does not run again', async () => {
  const shop = await released();
  await shop.release('v2', MIGRATING);
  for (const id of shop.ids.filter((each) => each.includes('-release-'))) shop.objects.delete(id);
  await shop.sync();
  expect([shop.releases(), shop.all('Job')]).toMatchObject([[{ number: 2, state: { phase: 'Succeeded' } }], []]);
});

test("a new Application takes nothing from a deleted namesake's releases", async () => {
  const shop = await released();
  shop.ownerMetadata.uid = 'next';
  shop.manifest.metadata.uid = 'next';
  await shop.sync();
  expect(shop.phases()).toEqual(['Running']);
});

test('when one process crashes, all go back at once, and the spec stays until a retry or the next change', async () => {
  const shop = await released(ROLLING_BACK);
  await shop.deploy('v2', { ...ROLLING_BACK, minReadySeconds: 10, processes: { added: {}, worker: {} } });
  await shop.endCommand(0);
  await shop.rollOut((name) => name === 'shop-worker');
  expect(shop.all('Deployment')).toMatchObject([{ metadata: { name: 'shop' } }, { metadata: { name: 'shop-worker' } }]);
  expect([shop.images(), shop.all('Deployment')[0].spec.minReadySeconds]).toEqual([['v1', 'v1'], undefined]);
  expect(shop.condition('Ready')).toMatchObject({
    status: 'False',
    reason: 'RolledBack',
    message: expect.stringMatching(/Process worker.*code 3.*back to release 1.*migration, is not undone/),
  });
  await shop.rollOut();
  expect([shop.status.release, shop.all('Deployment')[0].spec.minReadySeconds]).toMatchObject([
    { current: 1, lastGood: 1, latest: 2 },
    10,
  ]);

  await shop.act('retry-release', '1');
  expect([shop.images(), shop.runningJobs()]).toEqual([['v2', 'v2', 'v2'], []]);
  await shop.rollOut();
  expect(shop.condition('Ready').status).toBe('True');
});

test('a rollout that outlasts its timeout goes back past releases that never were good', async () => {
  const shop = await released(ROLLING_BACK);
  for (const image of ['v2', 'v3']) await shop.deploy(image, ROLLING_BACK).then(() => shop.endCommand(0));
  const { recheckMs } = await shop.sync();
  expect(recheckMs).toBeLessThanOrEqual(60_000);
  later(60_000);
  await shop.sync();
  expect([shop.images(), shop.phases(), shop.condition('Released').message]).toEqual([
    ['v1', 'v1'],
    ['RolledBack', 'Superseded', 'Succeeded'],
    expect.stringContaining('within 60 s'),
  ]);
});

test('without rollback a failed release stays, and succeeds if its pods recover', async () => {
  const shop = await released({});
  await shop.deploy('v2');
  await shop.rollOut(() => true);
  expect([shop.images(), shop.condition('Ready').reason, shop.condition('Released').reason]).toEqual([
    ['v2'],
    'CrashLoop',
    'ReleaseFailed',
  ]);
  await shop.rollOut();
  expect(shop.phases()).toEqual(['Succeeded', 'Succeeded']);
});

test('crashes count neither while the database is away, nor when they are those of the release before', async () => {
  const spec = { release: { rollback: true } };
  const shop = await released(spec);
  await shop.deploy('v2', { ...spec, database: true });
  await shop.rollOut(() => true);
  later(3_600_000);
  await shop.deploy('v2', spec);
  await shop.rollOut(() => true);
  expect(shop.phases()[0]).toBe('RollingOut');
  await shop.rollOut(() => true, 2);
  expect(shop.phases()[0]).toBe('RolledBack');

  await shop.deploy('v3', spec);
  shop.all('Deployment')[0].status.observedGeneration = shop.all('Deployment')[0].metadata.generation;
  await shop.sync();
  expect(shop.phases()[0]).toBe('RollingOut');
});

test('the last ten are kept, and the last good one', async () => {
  const shop = await released({});
  for (let number = 2; number <= 13; number++) await shop.deploy(`v${number}`);
  expect(shop.releases().map(({ number }) => number)).toEqual([13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 1]);
  expect(shop.all('ConfigMap').every(({ immutable }) => immutable)).toBe(true);
});

test('a success asks for the reconcile that prunes the good release before it', async () => {
  const shop = await released({});
  for (let number = 2; number <= 12; number++) await shop.deploy(`v${number}`);
  await shop.rollOut();
  later(WATCH_MS);
  expect((await shop.reconcile(shop.manifest)).recheckMs).toBe(0);
  expect((await shop.reconcile(shop.manifest)).recheckMs).not.toBe(0);
  expect(shop.releases().at(-1).number).toBe(3);
});

test('a rollback by hand is exact, and leaves counts and all other settings', async () => {
  const first = {
    healthCheck: '/old',
    processes: { worker: { command: ['old'], replicas: 1 }, gone: { replicas: 2 } },
  };
  const shop = await released(first);
  const rest = { replicas: 7, suspend: true, database: { spec: { clustersize: 3 } } };
  const { spec } = application('shop', {
    ...rest,
    release: { command: ['new'], rollback: true },
    processes: { worker: { replicas: 4 }, added: {} },
  });
  const processes = { worker: { command: ['old'], replicas: 4 }, gone: { replicas: 2 } };
  expect(withRelease(spec, shop.releases()[0].content)).toEqual(
    application('shop', { ...rest, healthCheck: '/old', processes, release: { rollback: true } }, { image: 'v1' }).spec,
  );
});

const EVENTS = ['deploy', 'deploy a bad one', 'command succeeds', 'command fails', 'pods start', 'retry', 'nothing'];

test('whatever happens, and wherever Berth is killed: one success at most, one command at a time, and no process before it', async () => {
  const step = fc.record({ event: fc.constantFrom(...EVENTS), writesBeforeKill: fc.constantFrom(0, 1, 2, 3, 99, 99) });
  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 40 }), async (steps) => {
    const shop = await released(ROLLING_BACK);
    const successes = ['v1'];
    for (const [index, { event, writesBeforeKill }] of steps.entries()) {
      const [job] = shop.runningJobs();
      const [container] = shop.manifest.spec.template.spec.containers;
      if (event.startsWith('deploy')) container.image = `${event === 'deploy' ? 'good' : 'bad'}-${index}`;
      if (event === 'retry') shop.manifest.metadata.annotations = { 'delivion.io/retry-release': String(index) };
      if (event === 'pods start') shop.startPods(undefined, index + 1);
      if (job && event.startsWith('command')) shop.endJob(job, Number(event === 'command fails'));
      if (job && event === 'command succeeds') successes.push(job.spec.template.spec.containers[0].image);
      // Berth remembers nothing between reconciles, not even the status, so failing every further write is a kill.
      shop.refuse = () => (shop.writes.length >= writesBeforeKill ? refusal(503) : undefined);
      shop.status = undefined;
      shop.restart();
      await shop.reconcile(structuredClone(shop.manifest));

      expect(shop.runningJobs().length).toBeLessThanOrEqual(1);
      expect(new Set(successes).size).toBe(successes.length);
      expect(successes).toEqual(expect.arrayContaining(shop.images()));
      if (shop.condition('Ready').status === 'True') expect(shop.images()).toEqual([container.image, container.image]);
    }
    shop.refuse = () => undefined;
    await shop.deploy('last', ROLLING_BACK);
    while (shop.runningJobs().length > 0) await shop.endCommand(0);
    await shop.rollOut();
    expect([shop.images(), shop.condition('Ready').status]).toEqual([['last', 'last'], 'True']);
  });
  await fc.assert(property, { seed: 14, numRuns: 60 });
});
