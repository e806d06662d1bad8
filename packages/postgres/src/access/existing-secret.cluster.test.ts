import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { databaseApp, PSQL_TEMPLATE, test } from '../../test/database.ts';

test("another operator's Secret is waited for, injected and followed", async ({ ns, shop, operator }) => {
  const provider = databaseApp(ns, 'provider');
  await provider.create({ dbname: 'orders' }, { replicas: 0 });
  await shop.create({ existingSecret: { name: 'connection' } });
  await shop.failing('WaitingForSecret');
  await provider.ready();
  expect(await ns.list('pod', 'delivion.io/application=shop')).toEqual([]);

  const { PGHOST: host, PGUSER: username, PGPASSWORD: password } = await ns.secret('provider-db');
  const publish = (stringData) =>
    ns.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'connection' }, stringData });
  await publish({ host, port: '5432', dbname: 'orders', username, password });
  await shop.ready();
  await shop.write('a');
  expect(await shop.shell('psql -XAt -c "SELECT current_database()"')).toBe('orders');
  expect(await shop.leftovers()).toEqual(['secret/shop-db']);

  await provider.onMember('provider-db-0', "CREATE ROLE second LOGIN PASSWORD 'p@ss/w%rd' IN ROLE app");
  await publish({ host, port: '5432', dbname: 'orders', username: 'second', password: 'p@ss/w%rd' });
  await eventually(async () => (await shop.sql('SELECT current_user')) === 'second');
  await shop.ready();

  await ns.delete('secret', 'connection');
  await shop.failing('WaitingForSecret');
  expect(await shop.notes()).toEqual(['a']);
  expect(await shop.rollouts()).toBe(2);
  expect(operator.said).not.toMatch(new RegExp(`${password}|w%rd`));
});

test("Berth's own Postgres runs until the pods have rolled to an existingSecret, which may be another Application's", async ({
  ns,
  shop,
}) => {
  const provider = databaseApp(ns, 'provider');
  const template = structuredClone(PSQL_TEMPLATE);
  Object.assign(template.spec.containers[0], {
    readinessProbe: { exec: { command: ['psql', '-c', ''] }, periodSeconds: 1, timeoutSeconds: 10 },
  });
  await provider.create({}, { replicas: 0 });
  await shop.create({}, { template });
  await shop.ready();
  const [old] = await ns.list('pod', 'delivion.io/application=shop,delivion.io/component=app');
  const members = await shop.memberUids();

  const stringData = { host: 'shop-db', username: 'nobody', password: 'wrong' };
  await ns.create({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'wrong' }, stringData });
  await shop.edit({ existingSecret: { name: 'wrong' }, backup: null });
  await eventually(async () =>
    expect((await ns.condition('application', 'shop', 'DeploymentReady', {})).message).toContain('has yet to pass'),
  );
  expect(await ns.exec(old.metadata.name, 'psql', '-XAtc', 'SELECT current_database()')).toBe('shop-db');
  expect(await shop.memberUids()).toEqual(members);
  expect((await ns.secret('shop-db')).PGUSER).toBe('app');

  await shop.edit({ existingSecret: { name: 'provider-db' } });
  await shop.ready();
  await shop.stopped();
  expect(await shop.query('SELECT current_database()')).toBe('provider-db');
});
