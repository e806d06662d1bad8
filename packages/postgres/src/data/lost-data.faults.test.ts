import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { test } from '../../test/database.ts';

const TABLES = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'";

/** Runs the command that a message ends with, as if it were pasted into a shell. */
const follow = ({ cluster }, { message }) => cluster.run('bash', ['-c', `kubectl ${message.split(': kubectl ')[1]}`]);

test('lost volumes stall the database until it is restored or started afresh, and its dumps stay', async ({
  ns,
  shop,
  operator,
}) => {
  const spec = { backup: { keep: 1 } };
  await shop.create(spec);
  await shop.ready();
  await shop.write('a');
  const dump = await shop.backUp();

  await ns.delete('pvc', 'data-shop-db-0');
  await shop.degraded('VolumeDeleted');
  await shop.loseVolume('shop-db-0');
  expect((await shop.failing('DataLost')).message).toContain(`{application: shop, backup: ${dump}}`);
  await ns.condition('application', 'shop', 'Stalled', { reason: 'DataLost' });
  await shop.edit({ restoreFrom: { application: 'shop', backup: dump } });
  await shop.ready();
  expect(await shop.notes()).toEqual(['a']);
  expect(operator.said).toContain(`Restored the dump ${dump}`);

  // The restoreFrom that is still in the spec has been used, and doesn't answer this loss.
  await shop.loseVolume('shop-db-0');
  await follow(ns, await shop.failing('DataLost'));
  await shop.ready();
  expect(await shop.query(TABLES)).toBe('0');

  await ns.delete('application', 'shop');
  await ns.delete('pvc', 'data-shop-db-0');
  await eventually(async () => !(await ns.find('pvc', 'data-shop-db-0')));
  await shop.create(spec);
  const stalled = await shop.failing('DataLost');
  expect(await ns.find('statefulset', 'shop-db')).toBeUndefined();
  expect(stalled.message).toContain(`start-empty="${(await shop.status()).startEmpty}#`);
  await follow(ns, stalled);
  await shop.ready();
  await shop.backUp();
  const newest = await shop.backUp();
  expect((await shop.status()).backups.available).toEqual([newest, dump]);
});

test('when only a copy that may lack commits is left, the user decides', async ({ ns, shop }) => {
  await shop.create({ clustersize: 2 });
  await shop.ready();
  await shop.write('a');
  await shop.edit({ clustersize: 1 });
  await shop.ready();
  await shop.write('b');

  await shop.loseVolume('shop-db-0');
  expect((await shop.failing('DataLost')).message).toContain('data-shop-db-1 may hold an older copy');
  await shop.edit({ clustersize: 2 });
  await follow(ns, await shop.failing('NoEligiblePrimary'));
  await shop.ready();
  expect(await shop.notes()).toEqual(['a']);
});
