import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { databaseApp, PSQL_TEMPLATE, test } from '../../test/database.ts';

test("the Applications shop and shop-db never get each other's Service", async ({ ns, shop }) => {
  const template = structuredClone(PSQL_TEMPLATE);
  Object.assign(template.spec.containers[0], { ports: [{ containerPort: 5432 }] });
  await databaseApp(ns, 'shop-db').create({}, { database: false, replicas: 0, template });
  const service = await eventually(() => ns.get('service', 'shop-db'));

  await shop.create();
  expect((await shop.failing('NameConflict')).message).toContain('Service shop-db');
  expect(await ns.get('service', 'shop-db')).toEqual(service);
  expect(await ns.find('secret', 'shop-db')).toBeUndefined();
  expect((await ns.get('deployment', 'shop')).spec.paused).toBe(true);
  expect(await ns.list('pod')).toEqual([]);
});
