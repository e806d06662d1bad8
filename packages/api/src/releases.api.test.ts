import { MASK, RELEASE_KEY } from '@berth/application';
import { createAccount, eventually, VIEWER } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { manifest, refusalOf, startApi } from '../test/harness.ts';

/** No cluster runs this pod, so a Job of it stays as it is. */
const pod = (image, container = {}) => ({
  template: { spec: { nodeSelector: { no: 'node' }, containers: [{ name: 'web', image, ...container }] } },
});
const secret = (value) => ({ env: [{ name: 'API_KEY', value }] });
const NEVER = '0 0 30 2 *';

/** Stores each spec in turn, once the operator has recorded the one before. */
async function withReleases(ns, ...specs) {
  const api = await startApi(ns);
  const ref = { namespace: ns.name, name: 'shop' };
  for (const [index, spec] of specs.entries()) {
    const next = manifest(ns, 'shop', spec);
    if (index === 0) await ns.create(next);
    else await ns.patch('application', 'shop', [{ op: 'add', path: '/spec', value: next.spec }]);
    await ns.condition('application', 'shop', 'Released', spec.release?.command ? {} : { status: 'True' });
    await eventually(async () => (await api.admin.release.list(ref)).length > index);
  }
  return { ...api, ref, live: () => ns.get('application', 'shop') };
}

test('a viewer who may read no ConfigMap sees each release with its change, and no secret', async ({ ns }) => {
  const { as, ref } = await withReleases(
    ns,
    { ...pod('shop:1', secret('hunter1')), processes: { worker: { replicas: 0, ...secret('hunter2') } } },
    {
      ...pod('shop:2', secret('hunter3')),
      processes: { worker: { replicas: 0, ...secret('hunter4') } },
      release: { command: ['migrate', '--password', 'hunter5'] },
    },
  );
  expect((await ns.get('configmap', 'shop-release-1')).data[RELEASE_KEY]).toContain('hunter1');

  const releases = await as(await createAccount(ns, VIEWER)).release.list(ref);
  expect(releases).toMatchObject([
    { number: 2, images: ['shop:2'], command: ['migrate', '--password', MASK], matchesSpec: true },
    { number: 1, images: ['shop:1'], phase: 'Succeeded', changes: undefined, matchesSpec: false },
  ]);
  expect(releases[0].changes).toEqual(
    expect.arrayContaining([
      { path: 'spec.template.spec.containers[web].image', before: 'shop:1', after: 'shop:2' },
      { path: 'spec.processes.worker.env[API_KEY].value', before: MASK, after: MASK },
    ]),
  );
  expect(JSON.stringify(releases)).not.toContain('hunter');
});

test('a rollback is exact, hidden values too, leaves the rest alone, and names its author', async ({ ns }) => {
  const old = { ...pod('shop:1', secret('hunter1')), processes: { tidy: { schedule: NEVER } } };
  const today = { displayName: 'Shop', database: { enable: false, spec: { disksize: '2Gi' } } };
  const { as, ref, live } = await withReleases(ns, old, {
    ...pod('shop:2', secret('hunter2')),
    processes: { tidy: { schedule: '@yearly', replicas: 0 }, worker: { replicas: 0 } },
    ...today,
  });
  const user = await createAccount(ns, [{ ...VIEWER[0], verbs: ['get', 'patch'] }]);
  const rollback = (input) => as(user).release.rollback({ ...ref, release: 1, ...input });

  const review = await rollback({ dryRun: true });
  expect(review.effects).toContain('The process worker is removed.');
  expect(JSON.stringify(review)).not.toContain('hunter');
  expect((await live()).metadata.generation).toBe(review.generation);
  expect(await refusalOf(rollback({ release: 7 }))).toMatchObject({ code: 'NOT_FOUND' });
  expect(await refusalOf(rollback({ uid: 'another' }))).toMatchObject({ code: 'CONFLICT' });
  await ns.patch('application', 'shop', { spec: { suspend: true } });
  expect(await refusalOf(rollback({ generation: review.generation }))).toMatchObject({ code: 'CONFLICT' });
  await ns.patch('application', 'shop', { spec: { suspend: false } });

  const { generation } = (await live()).metadata;
  const twice = await Promise.allSettled([rollback({ generation }), rollback({ generation })]);
  expect(twice.map(({ status }) => status)).toContain('fulfilled');
  expect(await live()).toMatchObject({ metadata: { generation: generation + 1 } });
  const processes = { tidy: { schedule: NEVER, replicas: 0 } };
  expect((await live()).spec).toEqual({ ...old, ...today, processes, replicas: 0, suspend: false });
  await eventually(async () =>
    expect(await as(user).release.list(ref)).toMatchObject([
      { number: 3, rolledBackTo: 'release 1', author: `${user.username} (dashboard)` },
      { number: 2 },
      { number: 1, matchesSpec: true },
    ]),
  );
  await expect(rollback()).rejects.toThrow('Nothing would change');
});

test('a process is scaled, paused and run, and a request that Berth would ignore is refused', async ({ ns }) => {
  const processes = { worker: { replicas: 0 }, tidy: { schedule: NEVER } };
  const { admin, as, ref, live } = await withReleases(ns, { ...pod('shop:1'), processes });
  const scale = (process, replicas) => admin.application.scale({ ...ref, process, replicas });
  const run = (value, caller = admin) => caller.application.act({ ...ref, action: 'run', value });

  expect(await refusalOf(scale('wroker', 1))).toMatchObject({ fields: [{ path: 'process' }] });
  expect((await refusalOf(scale('tidy', 2))).message).toContain('0 to pause it');
  expect([await scale('worker', 2), await scale('tidy', 0)]).toEqual([{}, {}]);
  await eventually(async () => {
    expect((await ns.get('deployment', 'shop-worker')).spec.replicas).toBe(2);
    expect((await ns.get('cronjob', 'shop-tidy')).spec.suspend).toBe(true);
  });
  expect(await admin.release.list(ref), 'scaling is no release').toHaveLength(1);

  for (const value of [undefined, 'worker', 'constructor'])
    expect(await refusalOf(run(value))).toMatchObject({ fields: [{ path: 'value' }] });
  expect(await refusalOf(run('tidy', as(await createAccount(ns, VIEWER))))).toMatchObject({ code: 'FORBIDDEN' });
  await run('tidy');
  await eventually(async () => (await live()).status.processes.tidy.lastRun.outcome === 'Running');
  expect(await refusalOf(run('tidy'))).toMatchObject({ code: 'CONFLICT' });
  expect(await ns.list('job')).toHaveLength(1);

  await ns.kubectl('autoscale', 'deployment', 'shop-worker', '--name=auto', '--min=2', '--max=3');
  await eventually(async () => (await live()).status.processes.worker.autoscaler === 'auto');
  expect((await refusalOf(scale('worker', 5))).message).toContain('The autoscaler auto');
});

test('only a failed release is retried, as a further attempt', async ({ ns }) => {
  const { admin, ref, live } = await withReleases(ns, { ...pod('shop:1'), release: { command: ['migrate'] } });
  const retry = () => admin.application.act({ ...ref, action: 'retryRelease' });
  await eventually(async () => (await live()).status.release.phase === 'Running');
  expect(await refusalOf(retry())).toMatchObject({ code: 'CONFLICT' });
  await ns.delete('job', 'shop-release-1');
  await eventually(async () => (await live()).status.release.phase === 'Failed');
  await retry();
  await eventually(async () =>
    expect(await admin.release.list(ref)).toMatchObject([{ phase: 'Running', job: expect.stringContaining('retry') }]),
  );
});

test('the review warns of a port without a health check, and finds mistakes in processes', async ({ ns }) => {
  const { admin } = await startApi(ns);
  const review = (spec) => admin.application.review({ draft: manifest(ns, 'shop', spec) });
  const ports = [{ containerPort: 80 }];
  expect((await review(pod('shop:1', { ports }))).warnings).toEqual([expect.stringContaining('Set healthCheck')]);
  for (const sound of [
    pod('shop:1'),
    { ...pod('shop:1', { ports }), healthCheck: true },
    pod('shop:1', { ports, readinessProbe: { tcpSocket: { port: 80 } } }),
  ])
    expect((await review(sound)).warnings).toEqual([]);

  for (const [path, job] of Object.entries({
    timeZone: { schedule: '@daily', timeZone: 'Europe/Atlantis' },
    schedule: { schedule: '61 * * * *' },
    'resources.requests': { resources: { requests: { cpu: '2' }, limits: { cpu: '1' } } },
    'env.0.name': { schedule: '@daily', env: [{ name: 'A=hunter2', value: '' }] },
  })) {
    const refusal = await refusalOf(review({ ...pod('shop:1', secret('k')), processes: { job } }));
    expect.soft(refusal).toMatchObject({ code: 'BAD_REQUEST', fields: [{ path: `spec.processes.job.${path}` }] });
    expect(JSON.stringify(refusal)).not.toContain('hunter2');
  }
});
