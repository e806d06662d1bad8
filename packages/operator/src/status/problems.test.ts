import { afterEach, expect, test, vi } from 'vitest';
import { later, MIGRATING, released } from '../../test/releases.ts';

const ROLLING_BACK = { release: { rollback: true } };

afterEach(() => vi.useRealTimers());

const reasons = ({ status }) =>
  status.problems?.map(({ reason, process }) => (process ? `${reason} of ${process}` : reason));

/** Gives the web process one pod that hasn't started. */
function stick(shop, { waiting, scheduled }) {
  shop.startPods(() => true);
  const [pod, now] = [shop.pods.at(-1), new Date().toISOString()];
  pod.metadata.creationTimestamp = now;
  pod.status = {
    phase: 'Pending',
    conditions: [scheduled ?? { type: 'Initialized', status: 'True', lastTransitionTime: now }],
    containerStatuses: waiting && [{ name: 'web', image: 'v2', restartCount: 0, state: { waiting } }],
  };
  return shop.sync();
}

test('an outage after a rollback comes first, and each problem has a cause and a cure without kubectl', async () => {
  const spec = { ...ROLLING_BACK, processes: { worker: {} } };
  const shop = await released(spec);
  await shop.release('bad', spec);
  await shop.rollOut();
  expect(shop.status.problems).toEqual([
    {
      reason: 'RolledBack',
      severity: 'Stalled',
      cause: 'Release 2 failed: Container web keeps crashing with exit code 3.',
      cure: 'Berth went back to release 1. Change the spec, or retry.',
      commands: [{ name: 'retryRelease' }, { name: 'rollback' }],
    },
  ]);
  await shop.rollOut(() => true);
  expect([shop.condition('Ready').reason, reasons(shop)]).toEqual([
    'CrashLoop',
    ['CrashLoop', 'CrashLoop of worker', 'RolledBack'],
  ]);
});

test.for([
  ['an image that is late', { waiting: { reason: 'ErrImagePull' } }, 60_000, 'RolledBack'],
  ['a Secret that is late', { waiting: { reason: 'CreateContainerConfigError' } }, 60_000, 'RolledBack'],
  ['a node that is late', { scheduled: { type: 'PodScheduled', reason: 'Unschedulable' } }, 300_000, 'Unschedulable'],
])('%s is given time', async ([, state, ms, reason]) => {
  const shop = await released(ROLLING_BACK);
  await shop.deploy('v2', ROLLING_BACK);
  const { recheckMs } = await stick(shop, state);
  expect(recheckMs).toBeLessThanOrEqual(ms);
  later(ms - 1000);
  await shop.sync();
  expect([shop.images(), shop.condition('Stalled'), reasons(shop)]).toEqual([['v2'], undefined, undefined]);
  later(1000);
  await shop.sync();
  expect(reasons(shop)).toEqual([reason]);
});

test("a name that can't be an image's is given none", async () => {
  const shop = await released(ROLLING_BACK);
  await shop.deploy('v2', ROLLING_BACK);
  await stick(shop, { waiting: { reason: 'InvalidImageName' } });
  expect(shop.images()).toEqual(['v1']);
});

test('a renamed worker stays until the new one works', async () => {
  const names = () => shop.all('Deployment').map(({ metadata }) => metadata.name);
  const shop = await released({ processes: { worker: {} } });
  await shop.deploy('v2', { processes: { jobs: {} } });
  await shop.rollOut((name) => name === 'shop-jobs');
  expect(names()).toEqual(['shop', 'shop-worker', 'shop-jobs']);
  await shop.rollOut();
  expect(names()).toEqual(['shop', 'shop-jobs']);
});

test('the status names the image that serves, and not that of a release that has failed', async () => {
  const shop = await released();
  await shop.deploy('v2', MIGRATING);
  await shop.endCommand(1);
  expect(shop.status.release.containers).toEqual([{ name: 'web', image: 'v1' }]);
});

test("a command that never started is not said to have run, and a command's time-out is reported once it has ended", async () => {
  const shop = await released();
  const late = { reason: 'DeadlineExceeded', startTime: '2026-01-01T00:00:00Z' };
  await shop.deploy('v2', MIGRATING);
  shop.setCommand(shop.runningJobs()[0], { waiting: { reason: 'ContainerCreating' } }, { phase: 'Pending' });
  await shop.sync();
  expect(shop.condition('Released').message).toContain('is starting');
  shop.setCommand(shop.runningJobs()[0], { waiting: { reason: 'ContainerCreating' } }, { ...late, phase: 'Failed' });
  await shop.sync();
  expect(shop.condition('Released').message).toContain("didn't start within 600 s");

  await shop.deploy('v3', MIGRATING);
  const job = shop.runningJobs().at(-1);
  shop.setCommand(job, { running: {} }, late);
  await shop.sync();
  expect(shop.phases()[0]).toBe('Running');
  shop.setCommand(job, { terminated: { exitCode: 137, finishedAt: '2026-01-01T00:10:30Z' } }, late);
  await shop.sync();
  expect(shop.condition('Released').message).toContain("didn't end within 600 s");
});

test('a certificate that is missing degrades', async () => {
  const shop = await released({});
  shop.manifest.spec.template.spec.containers[0].ports = [{ containerPort: 80 }];
  shop.manifest.spec.ingress = { host: 'shop.example', tlsSecretName: 'typo' };
  await shop.sync();
  await shop.rollOut();
  expect([shop.condition('Ready').status, shop.condition('Degraded').reason]).toEqual(['True', 'CertificateMissing']);
});
