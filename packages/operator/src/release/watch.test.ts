import { afterEach, expect, test, vi } from 'vitest';
import { later, MIGRATING, ReleasedApp, released, WATCH_MS } from '../../test/releases.ts';

const WORKING = { processes: { worker: { command: ['work'] } } };
const ROLLING_BACK = { ...WORKING, release: { rollback: true } };
const isWorker = (name) => name === 'shop-worker';

afterEach(() => vi.useRealTimers());

test('Ready comes with the rollout, and a release is the last good one only after its watch', async () => {
  const shop = await released(ROLLING_BACK);
  const { recheckMs } = await shop.release('v2', ROLLING_BACK);
  expect([shop.condition('Ready').status, shop.status.release.lastGood, recheckMs]).toEqual(['True', 1, WATCH_MS]);
  later(WATCH_MS);
  shop.restart();
  await shop.sync();
  expect([shop.status.release.lastGood, shop.status.release.watchUntil, shop.notes.at(-1)]).toEqual([
    2,
    undefined,
    'WatchPassed',
  ]);
});

test('one crash of a worker in the watch takes all back, and one after it takes nothing back', async () => {
  const shop = await released(ROLLING_BACK);
  await shop.release('v2', ROLLING_BACK);
  later(20_000);
  await shop.rollOut(isWorker, 0);
  expect([shop.images(), shop.condition('Ready').message]).toEqual([
    ['v1', 'v1'],
    expect.stringMatching(/Process worker: .*exit code 3 during the release's watch.*back to release 1/),
  ]);

  await shop.release('v3', ROLLING_BACK);
  later(WATCH_MS);
  await shop.sync();
  await shop.rollOut(isWorker);
  expect([shop.images(), shop.phases()[0], shop.condition('Ready').reason]).toEqual([
    ['v3', 'v3'],
    'Succeeded',
    'CrashLoop',
  ]);
});

test('without rollback, a crash in the watch fails the release until its pods have lasted a whole one', async () => {
  const shop = await released(WORKING);
  await shop.release('v2', WORKING);
  await shop.rollOut(isWorker, 0);
  await shop.rollOut();
  later(WATCH_MS - 1000);
  await shop.sync();
  expect([shop.images(), shop.phases()[0], shop.status.release.lastGood]).toEqual([['v2', 'v2'], 'Failed', 1]);
  later(1000);
  await shop.sync();
  expect([shop.condition('Ready').status, shop.status.release.lastGood]).toEqual(['True', 2]);
});

test("a sidecar's crash counts, and an init container's end doesn't", async () => {
  const shop = await released(ROLLING_BACK);
  await shop.release('v2', ROLLING_BACK);
  const { status } = shop.pods[0];
  status.initContainerStatuses = [{ name: 'assets', restartCount: 1, state: { terminated: { exitCode: 0 } } }];
  await shop.sync();
  expect(shop.phases()[0]).toBe('Succeeded');
  const lastState = { terminated: { exitCode: 1 } };
  status.initContainerStatuses.push({ name: 'proxy', restartCount: 1, state: { running: {} }, lastState });
  await shop.sync();
  expect(shop.condition('Released').message).toContain('Container proxy crashed');
});

test('a first release that is out has nothing to be cancelled for', async () => {
  const shop = new ReleasedApp();
  await shop.release('v1');
  await shop.act('cancel-release', '1');
  expect([shop.request('cancel-release').phase, shop.condition('Ready').status]).toEqual(['Refused', 'True']);
});

test('a watch of 0s makes a release good at once', async () => {
  const shop = new ReleasedApp();
  await shop.release('v1', { release: { watch: '0s' } });
  expect(shop.status.release.lastGood).toBe(1);
});

test('a release that has had no pod is never gone back to', async () => {
  const spec = { release: { rollback: true } };
  const shop = await released(spec);
  await shop.release('v2', { ...spec, replicas: 0 });
  later(WATCH_MS);
  await shop.sync();
  await shop.release('bad', spec);
  expect([shop.images(), shop.phases()]).toEqual([['v1'], ['RolledBack', 'Succeeded', 'Succeeded']]);
});

test('a crash while the database is away fails no release', async () => {
  const shop = await released(ROLLING_BACK);
  await shop.release('v2', ROLLING_BACK);
  await shop.deploy('v2', { ...ROLLING_BACK, database: true });
  await shop.rollOut(isWorker);
  expect([shop.phases()[0], shop.status.release.lastGood]).toEqual(['Succeeded', 1]);
});

test('a cancel ends the command, after which the next release runs its own', async () => {
  const shop = await released();
  await shop.act('cancel-release', 'too early');
  expect(shop.request('cancel-release').phase).toBe('Refused');
  await shop.deploy('v2', MIGRATING);
  shop.setCommand(shop.runningJobs()[0], { running: {} });
  await shop.deploy('v3', MIGRATING);
  expect(shop.condition('Released').message).toMatch(/waits for the command of release 2.*A cancel stops/);

  await shop.act('cancel-release', '1');
  expect([shop.runningJobs(), shop.request('cancel-release').phase]).toEqual([[], 'Running']);
  shop.pods = shop.pods.filter(({ metadata }) => metadata.name !== 'shop-release-2');
  await shop.sync();
  expect([shop.phases(), shop.request('cancel-release')]).toMatchObject([
    ['Running', 'Cancelled', 'Succeeded'],
    { phase: 'Succeeded', result: '2' },
  ]);
});

test.for([
  ['rollout', (shop) => shop.deploy('v2', WORKING)],
  ['watch', (shop) => shop.release('v2', WORKING)],
])('a cancel in the %s goes back, also without rollback, and a retry ships it again', async ([, reach]) => {
  const shop = await released(WORKING);
  await reach(shop);
  await shop.act('cancel-release', '1');
  await shop.rollOut();
  expect([shop.images(), shop.condition('Ready').reason, shop.request('cancel-release').message]).toEqual([
    ['v1', 'v1'],
    'ReleaseCancelled',
    'Release 2 is cancelled. Release 1 runs.',
  ]);
  await shop.act('retry-release', '1');
  await shop.rollOut();
  expect([shop.images(), shop.request('retry-release').phase]).toEqual([['v2', 'v2'], 'Succeeded']);
});
