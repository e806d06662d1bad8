import { expect, test } from 'vitest';
import { DUMP, SimulatedDatabase } from '../../test/simulated-database.ts';

const DISCARD = 'delivion.io/discard';
const RECORD = 'delivion.io/backups';

const backedUp = () => SimulatedDatabase.running({});
const discards = (shop) => shop.ran.filter(({ task }) => task === 'discard').map(({ env }) => env.DISCARD);

test('a nightly dump that has not run yet, on a claim that has no volume yet, is no problem', async () => {
  const shop = new SimulatedDatabase({});
  await shop.settle();
  shop.cluster.objects.get('PersistentVolumeClaim/shop-db-backups').status = { phase: 'Pending' };
  await shop.settle();
  expect(shop.cluster.objects.has('CronJob/shop-db-backup')).toBe(true);
  expect(shop.status.backups).toEqual({ running: false });
  expect(shop.condition('DatabaseReady')).toMatchObject({ status: 'True', reason: 'Available' });
});

test('dumps before and after a restore are of one lineage', async () => {
  const shop = await backedUp();
  const lineage = shop.primary.data.identifier;
  expect(await shop.restore(DUMP)).toMatchObject({ phase: 'Succeeded' });
  shop.annotations['delivion.io/backup'] = '2';
  await shop.settle();
  expect(shop.primary.data.identifier).not.toBe(lineage);
  expect(shop.ran.at(-1)).toMatchObject({ task: 'backup', env: { LINEAGE: lineage } });
});

test('a dump is discarded once, and stays off the list that the last backup made', async () => {
  const shop = await backedUp();
  const { lastSuccess } = shop.status.backups;
  for (const value of ['before-20260101T000000Z-ab12', '20200101T000000Z', DUMP, undefined, DUMP]) {
    shop.annotations[DISCARD] = value;
    await shop.settle();
  }
  expect(discards(shop)).toEqual([DUMP]);
  expect(shop.status.backups).toEqual({ available: [], lastSuccess, running: false });
});

test('a discard that fails says so, and leaves the dump listed', async () => {
  const shop = await backedUp();
  shop.failing.add('discard');
  shop.annotations[DISCARD] = DUMP;
  await shop.settle();
  expect(discards(shop)).toEqual([DUMP]);
  expect([shop.status.backups.available, shop.cluster.status.requests.discard]).toMatchObject([
    [DUMP],
    { phase: 'Failed', message: expect.stringContaining("wasn't deleted") },
  ]);
});

test('a record of the dumps that is damaged stalls the database, and one without a version is read', async () => {
  const shop = await backedUp();
  const annotations = () => shop.cluster.objects.get('PersistentVolumeClaim/shop-db-backups').metadata.annotations;
  const { version: _, ...record } = JSON.parse(annotations()[RECORD]);
  annotations()[RECORD] = '{"available":';
  await shop.settle();
  expect(shop.condition('Stalled')).toMatchObject({ reason: 'StateDamaged', message: expect.stringContaining(RECORD) });
  annotations()[RECORD] = JSON.stringify(record);
  await shop.settle();
  expect(shop.status.backups.available).toEqual([DUMP]);
  expect(shop.tasks).toEqual([]);
});
