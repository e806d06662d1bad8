import { KubeClient } from '@berth/kube';
import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { test } from '../../../postgres/test/database.ts';
import { purgeDatabase, retainedDatabases } from './retained.ts';

test('data outlives `database: false` and the Application, and comes back with fewer members', async ({ ns, shop }) => {
  await shop.create({ clustersize: 2 });
  await shop.ready();
  await shop.write('a');
  const { PGPASSWORD } = await ns.secret('shop-db');

  await ns.patch('application', 'shop', { spec: { database: false } });
  await shop.stopped();
  await shop.ready();
  expect(await shop.shell('echo "${DATABASE_URL-none}"')).toBe('none');
  await ns.patch('application', 'shop', { spec: { database: { spec: { clustersize: 2 } } } });
  await shop.ready();
  expect(await shop.notes()).toEqual(['a']);

  if ((await shop.status()).primary === 'shop-db-0') await shop.act('switchover', 'now');
  await eventually(async () => (await shop.status()).primary === 'shop-db-1');
  await shop.ready();
  // The last row is only on the member that the smaller cluster lacks.
  await shop.onMember('shop-db-1', 'ALTER ROLE replicator NOLOGIN');
  await shop.onMember('shop-db-1', 'SELECT pg_terminate_backend(pid) FROM pg_stat_replication');
  await eventually(async () => !(await ns.get('configmap', 'shop-db-sync')).metadata.annotations.sync_standby);
  await shop.write('b');
  expect(await ns.exec('shop-db-0', 'psql', '-XAt', 'shop-db', '-c', 'TABLE notes')).toBe('a');
  await ns.delete('application', 'shop');
  await shop.stopped();
  await shop.create({ clustersize: 1 });
  await shop.ready();
  expect(await shop.notes()).toEqual(['a', 'b']);
  expect((await shop.status()).members.map(({ name }) => name)).toEqual(['shop-db-0']);
  expect((await ns.secret('shop-db')).PGPASSWORD).toBe(PGPASSWORD);
});

test('a purge and `deletionPolicy: Delete` remove everything, and the name starts afresh', async ({
  cluster,
  ns,
  shop,
  operator,
}) => {
  const purge = () =>
    purgeDatabase(KubeClient.load({ kubeconfig: cluster.kubeconfig }), { namespace: ns.name, name: 'shop' });
  const tables = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'";
  await shop.create();
  await shop.ready();
  await shop.write('a');
  await expect(purge()).rejects.toThrow('runs this database');

  await ns.delete('application', 'shop');
  await eventually(() => expect(retainedDatabases(operator.running.caches)).toMatchObject([{ name: 'shop' }]));
  await purge();
  // At once, while the old member is still stopping.
  await shop.create({ deletionPolicy: 'Delete' });
  await shop.ready();
  expect(await shop.query(tables)).toBe('0');

  await ns.patch('application', 'shop', { spec: { database: { enable: false } } });
  await shop.stopped();
  expect(await shop.leftovers()).toContain('persistentvolumeclaim/data-shop-db-0');
  await ns.delete('application', 'shop');
  await eventually(async () => expect(await shop.leftovers()).toEqual([]));
});
