import { refreshCopy } from '@berth/commands';
import { createAccount, eventually, FaultProxy } from '@berth/testing';
import { expect, onTestFinished } from 'vitest';
import { application, test } from '../../../../packages/operator/test/operator.ts';
import { captureConsole, inProcess } from '../../test/in-process.ts';
import { logs } from '../logs/logs.ts';
import { runNow } from '../processes/run-now.ts';
import { scale } from '../processes/scale.ts';
import { deploy, retry } from '../releases/deploy.ts';
import { releases } from '../releases/list.ts';
import { rollback } from '../releases/rollback.ts';
import { status } from '../releases/status.ts';
import { waitForRelease } from '../releases/wait.ts';
import { psql } from '../run/psql.ts';
import { run } from '../run/run.ts';
import { ask } from './ask.ts';
import { act } from './follow.ts';

const PROCESSES = { worker: { replicas: 0 }, nightly: { schedule: '0 0 29 2 *' } };
const SHORT = { timeout: 1000 };

/** With no replicas a release is out at once. No node takes the pods that it gets later. */
async function createShop(ns, spec = {}, container = {}) {
  const shop = application('shop', { replicas: 0, processes: PROCESSES, ...spec }, container);
  shop.spec.template.spec.nodeSelector = { no: 'node' };
  await ns.create(shop);
  await ns.condition('application', 'shop', 'Ready');
  return { berth: inProcess(ns), printed: captureConsole() };
}

const specOf = async (ns) => (await ns.get('application', 'shop')).spec;
const edit = (ns, spec) => ns.patch('application', 'shop', { spec });

async function asUser(ns, rules) {
  const account = await createAccount(ns, rules);
  const proxy = await FaultProxy.start(ns.cluster, account.token);
  onTestFinished(() => proxy.close());
  return { berth: inProcess(ns, proxy.kubeconfig), proxy, account };
}

const rule = (group, resource, ...verbs) => ({ apiGroups: [group], resources: [resource], verbs });
const applications = (...verbs) => rule('delivion.io', 'applications', ...verbs);

test('a rollback is exact, and leaves counts and the rest of the spec alone', async ({ ns }) => {
  const { berth, printed } = await createShop(ns, {}, { env: [{ name: 'PASSWORD', value: 'hunter2' }] });
  const first = await specOf(ns);
  await expect(berth(rollback, undefined, {})).rejects.toThrow('No other release has succeeded. Kept: 1.');
  await berth(deploy, { image: 'shop:2' });
  await edit(ns, {
    healthCheck: true,
    template: { spec: { containers: [{ name: 'web', image: 'shop:3', ports: [{ containerPort: 80 }] }] } },
    processes: { worker: null, mailer: { replicas: 0 }, nightly: { replicas: 0 } },
    minReadySeconds: 3,
    release: { rollback: true },
  });
  await berth(waitForRelease, {});

  await expect(berth(rollback, 9, {})).rejects.toThrow('There is no release 9. Kept: 3, 2, 1.');
  await berth(rollback, 1, {});
  expect(await specOf(ns)).toEqual({
    ...first,
    processes: { ...PROCESSES, nightly: { ...PROCESSES.nightly, replicas: 0 } },
    minReadySeconds: 3,
    release: { rollback: true },
  });
  expect(printed.stdout).toEqual([2, 3, 4].map((number) => `Release ${number} is out, and shop is ready.`));
  const { json } = await berth(releases);
  expect(json[0]).toMatchObject({ number: 4, current: true, rolledBackTo: 'release 1' });
  expect(json[0].author).toContain('(command line)');

  await berth(rollback, undefined, {});
  expect((await berth(status)).json).toMatchObject({ image: 'shop:3', release: { current: 5 } });
});

test('with Berth down, a Ready status from before ends no wait', async ({ ns, operator }) => {
  const { berth, printed } = await createShop(ns);
  await operator.settled(ns);
  await operator.stop();
  await berth(waitForRelease, {});

  await ns.kubectl('set', 'image', 'deployment/shop', 'web=other');
  await expect(berth(waitForRelease, SHORT)).rejects.toThrow('shop has changed since. Check that Berth is running');
  await berth(status);
  expect(printed.stderr.at(-1)).toContain('warning: The status says Ready, but');
  await expect(berth(runNow, 'nightly', SHORT)).rejects.toThrow('Gave up waiting after 1 s');
  await expect(berth(deploy, { image: 'shop:2', ...SHORT })).rejects.toThrow('Waiting for Berth to act');
  // The same CI job, run again.
  await expect(berth(deploy, { image: 'shop:2', ...SHORT })).rejects.toThrow('Waiting for Berth to act');

  await Promise.all([berth(waitForRelease, {}), operator.start()]);
  expect(printed.stdout.at(-1)).toBe('Release 2 is out, and shop is ready.');
});

test('a wait outlasts scaling and lost connections, and ends when its release is replaced or deleted', async ({
  ns,
  operator,
}) => {
  const { printed } = await createShop(ns);
  const { berth, proxy } = await asUser(ns, [applications('*'), rule('apps', 'deployments', 'list', 'watch')]);
  const deploying = async (image) => {
    const outcome = berth(deploy, { image }).then(
      () => 'out',
      ({ message }) => message,
    );
    await eventually(() => printed.stderr.includes(`Deploying ${image} to shop.`));
    return { outcome };
  };
  await operator.stop();
  const replaced = await deploying('shop:2');
  const newest = await deploying('shop:3');
  expect(await replaced.outcome).toBe('A newer release has replaced this one.');
  proxy.dropConnections();
  await berth(scale, [['nightly', 0]]);
  await operator.start();
  expect(await newest.outcome).toBe('out');

  await operator.stop();
  const deleted = await deploying('shop:4');
  await ns.delete('application', 'shop');
  expect(await deleted.outcome).toBe('shop was deleted.');
});

test("an edit between a command's read and its write is never lost", async ({ ns }) => {
  const { berth } = await createShop(ns);
  const deployAfter = (meanwhile, image) =>
    berth(async (session) => {
      await meanwhile();
      await deploy(session, { image });
    });
  await deployAfter(() => edit(ns, { minReadySeconds: 7 }), 'shop:2');
  await deployAfter(() => berth(deploy, { image: 'shop:3' }), 'shop:3');
  await expect(deployAfter(() => berth(deploy, { image: 'shop:4' }), 'shop:5')).rejects.toThrow(
    'Someone else has just changed shop',
  );
  expect(await specOf(ns)).toMatchObject({
    minReadySeconds: 7,
    template: { spec: { containers: [{ image: 'shop:4' }] } },
  });
});

test("an edit during a copy's refresh stays", async ({ ns }) => {
  const source = application('source', { database: { spec: { archive: { url: 's3://bucket' } } } });
  await ns.create(application('shop', { replicas: 0, database: { spec: { storageClassName: 'none' } } }));
  await inProcess(ns)(async (session) => {
    await edit(ns, { database: { spec: { parameters: { work_mem: '8MB' } } } });
    const request = { namespace: ns.name, name: 'shop', at: 'latest' };
    await ask(session, refreshCopy, { ...request, source: { ...source, metadata: { ...request, name: 'source' } } });
  });
  expect((await specOf(ns)).database.spec).toMatchObject({
    parameters: { work_mem: '8MB' },
    restoreFrom: { application: 'source' },
  });
});

test('a retry waits for its own outcome, and not for the failure before', async ({ ns, operator }) => {
  const { berth, printed } = await createShop(ns, { release: { timeout: '1s' } });
  await expect(berth(retry, {})).rejects.toThrow('nothing to retry');
  await edit(ns, { processes: { mailer: {} } });
  await expect(berth(waitForRelease, {})).rejects.toThrow("Release 2 failed: It wasn't out within 1 s");
  await expect(berth(retry, {})).rejects.toThrow('Release 2 failed');

  await edit(ns, { release: { timeout: '10m' } });
  await ns.condition('application', 'shop', 'Released', { reason: 'ReleaseFailed' });
  const cancelled = expect(berth(retry, {})).rejects.toThrow('Release 2 was cancelled.');
  await ns.condition('application', 'shop', 'Released', { reason: 'RollingOut' });
  await berth(act, {}, 'cancelRelease');
  await cancelled;
  await berth(scale, [['mailer', 0]]);
  await ns.condition('application', 'shop', 'Released', { reason: 'ReleaseCancelled' });
  await operator.settled(ns);
  await operator.stop();
  // Deploying the same image is a retry too.
  await expect(berth(deploy, { image: 'nginx:1.27', ...SHORT })).rejects.toThrow('Waiting for Berth to act');
  printed.stderr.length = 0;
  const restarted = eventually(() => printed.stderr.includes('Waiting for Berth to act on the change.')).then(() =>
    operator.start(),
  );
  await Promise.all([berth(retry, {}), restarted]);
  expect(printed.stdout.at(-1)).toBe('Release 2 is out, and shop is ready.');
});

test('a suspended Application takes no release and no run', async ({ ns }) => {
  const { berth, printed } = await createShop(ns);
  const { metadata } = await edit(ns, { suspend: true });
  for (const call of [
    [deploy, { image: 'shop:2' }],
    [rollback, 1, {}],
    [retry, {}],
    [runNow, 'nightly', {}],
    [waitForRelease, {}],
  ])
    await expect(berth(...call)).rejects.toThrow('is suspended');
  const after = (await ns.get('application', 'shop')).metadata;
  expect([after.generation, after.annotations]).toEqual([metadata.generation, undefined]);

  await berth(scale, [['web', 2]]);
  expect(printed.stderr.at(-1)).toContain('No pod changes yet');
  expect((await berth(status)).text).toMatch(/Health +suspended/);
});

test('processes are scaled and run without a release, and what Berth would ignore is refused', async ({ ns }) => {
  const { berth, printed } = await createShop(ns);
  await berth(runNow, 'nightly', {});
  const [job] = await ns.list('job');
  expect(printed.stdout[0]).toContain(`Started the Job ${job.metadata.name}.`);
  await berth(scale, [
    ['web', 2],
    ['worker', 3],
  ]);
  await eventually(async () =>
    expect((await berth(status)).text).toMatch(/^Release +1, nginx[^]*^web +0\/2[^]*^worker +0\/3/m),
  );

  await ns.kubectl('autoscale', 'deployment/shop-worker', '--max=5');
  await eventually(async () => (await ns.get('application', 'shop')).status.processes.worker.autoscaler);
  const before = await specOf(ns);
  for (const [message, ...call] of [
    ['nightly is already running', runNow, 'nightly', {}],
    ['There is no scheduled process worker. The Application has nightly.', runNow, 'worker', {}],
    ['The autoscaler shop-worker sets the count of worker', scale, [['worker', 1]]],
    [
      'There is no process constructor',
      scale,
      [
        ['web', 1],
        ['constructor', 1],
      ],
    ],
    ['nightly has a schedule', scale, [['nightly', 2]]],
    ['There is no process wroker', logs, { process: 'wroker' }],
    ['There is no container app. The pods have web.', logs, { container: 'app', follow: true }],
    ["--follow doesn't go with --previous", logs, { follow: true, previous: true }],
    ['shop has no database', psql, [], {}],
  ])
    await expect(berth(...call)).rejects.toThrow(message);
  expect(await specOf(ns)).toEqual(before);
});

test("each command has only its user's rights, and names the one that is missing", async ({ ns }) => {
  const { printed } = await createShop(ns);
  const { berth: reader } = await asUser(ns, [applications('get', 'list', 'watch')]);
  expect((await reader(status)).text).toMatch(/Health +ready/);
  await reader(waitForRelease, {});
  expect(printed.stderr[0]).toContain('You may not watch Deployments');
  await expect(reader(deploy, { image: 'shop:2' })).rejects.toThrow('cannot patch resource "applications"');
  await expect(reader(releases)).rejects.toThrow('cannot list resource "configmaps"');
  await expect(reader(logs, {})).rejects.toThrow('cannot list resource "pods"');
  const { berth: ofSecrets } = await asUser(ns, [applications('get'), rule('', 'secrets', 'get')]);
  await expect(ofSecrets(logs, { release: 1 })).rejects.toThrow('pods/log');

  // A command that couldn't wait, or couldn't clean up, doesn't begin.
  const { berth: writer, account } = await asUser(ns, [
    applications('get', 'patch'),
    rule('apps', 'deployments', 'get'),
    rule('', 'pods', 'create', 'list', 'watch'),
  ]);
  await expect(writer(run, ['true'], {})).rejects.toThrow('You need the right to delete pods');
  await expect(writer(deploy, { image: 'shop:2' })).rejects.toThrow("Can't watch applications");
  expect([await ns.list('pod'), (await ns.get('application', 'shop')).metadata.generation]).toEqual([[], 1]);
  await writer(deploy, { image: 'shop:2', wait: false });
  await reader(waitForRelease, {});
  expect((await inProcess(ns)(releases)).json[0].author).toContain(account.username);
});
