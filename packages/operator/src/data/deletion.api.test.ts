import { KubeClient } from '@berth/kube';
import { createAccount, eventually, FaultProxy } from '@berth/testing';
import { expect } from 'vitest';
import { test as base } from '../../../postgres/test/database.ts';
import { requiredRights } from '../rights.ts';
import { purgeDatabase, retainedDatabases } from './retained.ts';

const CLAIM = 'data-shop-db-0';
const ALL = [
  'persistentvolumeclaim/data-shop-db-0',
  'secret/shop-db',
  'secret/shop-db-admin',
  'configmap/shop-db-config',
];

/** A database under `deletionPolicy: Delete`. What is deleted doesn't depend on pods, so a quota keeps them away. */
const test = base.extend({
  doomed: async ({ ns, shop }, use) => {
    await ns.forbidPods();
    await shop.create({ deletionPolicy: 'Delete' }, { replicas: 0 });
    // The garbage collector shares its watch with the StatefulSet's controller, so it knows of the object by then.
    await eventually(async () => (await ns.get('statefulset', 'shop-db')).status.observedGeneration > 0);
    await use(shop);
  },
});

const setSpec = (ns, spec) => ns.patch('application', 'shop', { spec });
const observed = (ns) => ns.condition('application', 'shop', 'Ready', {});
const recordOfDeletion = (operator) =>
  eventually(() => operator.entries.findLast(({ trigger }) => trigger === 'deleted').message);

async function expectKept(ns, shop) {
  // The garbage collector has had its turn by then.
  await eventually(async () => !(await ns.find('statefulset', 'shop-db')) && !(await ns.find('deployment', 'shop')));
  expect(await shop.leftovers()).toEqual(expect.arrayContaining(ALL));
  expect((await ns.get('pvc', CLAIM)).metadata).not.toHaveProperty('deletionTimestamp');
}

test.for([
  ['suspended', { suspend: true }],
  ['invalid', { database: { spec: { secret: { metadata: { name: 'shop-db-admin' } } } } }],
])('Retain holds when it is set while the Application is %s', async ([, spec], { ns, doomed, operator }) => {
  await setSpec(ns, spec);
  await doomed.edit({ deletionPolicy: 'Retain' });
  await ns.delete('application', 'shop');
  expect(await recordOfDeletion(operator)).toContain('data is kept');
  await expectKept(ns, doomed);
});

test('the data stays when Berth is down at the deletion', async ({ ns, doomed, operator }) => {
  await operator.stop();
  await doomed.edit({ deletionPolicy: 'Retain' });
  await ns.delete('application', 'shop');
  await operator.start();
  await operator.idle();
  await expectKept(ns, doomed);
});

test('the data stays when only a list shows the deletion', async ({
  cluster,
  ns,
  doomed,
  operator,
  onTestFinished,
}) => {
  const proxy = await FaultProxy.start(cluster, (await createAccount(ns, requiredRights)).token);
  onTestFinished(() => proxy.close());
  operator.options.kubeconfig = proxy.kubeconfig;
  await operator.restart();
  proxy.refuse = ({ url }) => (url.includes('/applications?') ? 410 : undefined);
  const { applications } = operator.running.caches;
  proxy.dropConnections();
  await eventually(() => applications.lists > 1);
  await doomed.edit({ deletionPolicy: 'Retain' });
  await ns.delete('application', 'shop');
  proxy.refuse = () => undefined;
  expect(await recordOfDeletion(operator)).toContain("can't be sure");
  await expectKept(ns, doomed);
});

test('the data stays with --cascade=orphan', async ({ ns, doomed, operator }) => {
  await ns.kubectl('delete', 'application', 'shop', '--cascade=orphan');
  expect(await recordOfDeletion(operator)).toContain('--cascade=orphan');
  expect(await doomed.leftovers()).toEqual(expect.arrayContaining(ALL));
  expect(retainedDatabases(operator.running.caches)).toEqual([]);
});

test("release 0.1's owner references are removed, also while suspended", async ({ ns, doomed, operator }) => {
  const { metadata } = await setSpec(ns, { suspend: true });
  await operator.stop();
  const owner = { apiVersion: 'delivion.io/alpha1', kind: 'Application', name: 'shop', uid: metadata.uid };
  for (const id of ALL) await ns.patch(...id.split('/'), { metadata: { ownerReferences: [owner] } });
  const { dbname, user, settings } = JSON.parse((await ns.get('pvc', CLAIM)).metadata.annotations['delivion.io/data']);
  await ns.patch('pvc', CLAIM, {
    metadata: { annotations: { 'delivion.io/data': JSON.stringify({ dbname, user, settings }) } },
  });
  await doomed.edit({ deletionPolicy: 'Retain' });
  await operator.start();
  await observed(ns);
  await ns.delete('application', 'shop');
  await expectKept(ns, doomed);
});

test('Delete holds while suspended, and a namesake that follows at once starts afresh', async ({
  ns,
  doomed,
  operator,
}) => {
  const [claim, { PGPASSWORD }] = [await ns.get('pvc', CLAIM), await ns.secret('shop-db')];
  await setSpec(ns, { suspend: true });
  await ns.delete('application', 'shop');
  await doomed.create({}, { replicas: 0 });
  expect(await recordOfDeletion(operator)).toContain('were removed');
  await eventually(async () => (await ns.get('pvc', CLAIM)).metadata.uid !== claim.metadata.uid);
  expect((await ns.secret('shop-db')).PGPASSWORD).not.toBe(PGPASSWORD);
});

test('a database that still runs is not listed as retained, and cannot be purged', async ({
  cluster,
  ns,
  doomed,
  operator,
}) => {
  const purge = () =>
    purgeDatabase(KubeClient.load({ kubeconfig: cluster.kubeconfig }), { namespace: ns.name, name: 'shop' });
  await setSpec(ns, { suspend: true, database: false });
  await observed(ns);
  expect(retainedDatabases(operator.running.caches)).toEqual([]);
  await expect(purge()).rejects.toThrow('still runs');
  expect(await doomed.leftovers()).toEqual(expect.arrayContaining(ALL));

  await setSpec(ns, { suspend: false });
  await eventually(() => expect(retainedDatabases(operator.running.caches)).toMatchObject([{ name: 'shop' }]));
  await purge();
  await eventually(async () => expect(await doomed.leftovers()).toEqual([]));
});
