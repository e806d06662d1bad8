import { KubeClient } from '@berth/kube';
import { eventually, startSizedVolumes } from '@berth/testing';
import { expect } from 'vitest';
import { readDatabaseFigures } from '../../inspect/src/database/read.ts';
import { secondsUntilFull } from '../../inspect/src/database/series.ts';
import { test as base } from '../test/recovery.ts';

const MIB = 2 ** 20;

const test = base.extend({
  /** Creates `shop` on volumes with a real size. */
  start: async ({ ns, shop }, use) => {
    const volumes = startSizedVolumes(ns);
    await use(async (spec) => {
      await shop.create({ storageClassName: volumes.storageClassName, ...spec });
      await shop.ready();
      await volumes.allowExpansion();
      await shop.query('CREATE TABLE batches (batch int, filler text)');
    });
    await volumes.stop();
  },
});

/** Writes rows in batches of 10 MiB, and counts those that were acknowledged. */
function writerOf(shop) {
  const writer = {
    batches: 0,
    async writeUpTo(count) {
      for (; writer.batches < count; writer.batches++)
        await shop.sql(`INSERT INTO batches SELECT ${writer.batches}, repeat('x', 1000) FROM generate_series(1, 9000)`);
    },
    fillDisk: () => expect(writer.writeUpTo(100)).rejects.toThrow(),
    /** The batch that failed may have been committed, so its number is left out. */
    async expectNoLoss() {
      const failed = writer.batches++;
      await eventually(() => shop.sql('SELECT'));
      await writer.writeUpTo(failed + 2);
      const whole = `SELECT FROM batches WHERE batch <> ${failed} GROUP BY batch HAVING count(*) = 9000`;
      expect(await shop.sql(`SELECT count(*) FROM (${whole}) whole`)).toBe(String(failed + 1));
    },
  };
  return writer;
}

test('a disk that fills is forecast and named, and Postgres goes on with every row once it has grown', async ({
  cluster,
  ns,
  shop,
  start,
}) => {
  await start({ disksize: '400Mi' });
  const client = KubeClient.load({ kubeconfig: cluster.kubeconfig });
  async function figures() {
    const asked = Date.now() / 1000;
    return eventually(async () => {
      const { now } = await readDatabaseFigures(client, await ns.get('application', 'shop'));
      return now.at > asked + 0.5 && now;
    });
  }
  const writer = writerOf(shop);
  await writer.writeUpTo(2);
  const inMember = (script) => ns.exec('shop-db-0', 'bash', '-c', script);

  // In what stands for an hour, all but 60 MiB is taken.
  const before = await figures();
  const taken = Number(await inMember('df -B1 --output=avail /data | tail -1')) - 60 * MIB;
  await inMember(`fallocate -l ${taken} /data/ballast`);
  const after = await figures();
  expect(after.diskSize).toBe(380 * MIB);
  expect(secondsUntilFull([{ ...before, at: after.at - 3600 }, after]) / 3600).toBeCloseTo((60 * MIB) / taken, 1);
  expect((await shop.degraded('DiskAlmostFull')).message).toContain('Raise disksize');

  await writer.fillDisk();
  /** A checkpoint can free WAL, so whatever comes free is taken until Berth has seen a full disk in this pod. */
  const isNamed = () =>
    eventually(async () => {
      await inMember('cat /dev/zero >>/data/ballast || true');
      const { annotations } = (await ns.get('pod', 'shop-db-0')).metadata;
      expect(JSON.parse(annotations['delivion.io/report']).freeBytes).toBeLessThan(16 * MIB);
      expect((await ns.get('application', 'shop')).status.conditions).toContainEqual(
        expect.objectContaining({
          type: 'DatabaseReady',
          reason: 'DiskFull',
          message: expect.stringMatching(/data-shop-db-0 is full.* Raise disksize/),
        }),
      );
    });
  await isNamed();
  await ns.kubectl('delete', 'pod', 'shop-db-0');
  await isNamed();

  await shop.edit({ disksize: '800Mi' });
  await shop.ready();
  await writer.expectNoLoss();
  expect((await figures()).diskSize).toBe(760 * MIB);
});

test('two members whose disks are full go on with every row once maxDisksize lets them grow', async ({
  shop,
  start,
}) => {
  await start({ clustersize: 2, disksize: '200Mi' });
  const writer = writerOf(shop);
  await writer.fillDisk();
  await shop.edit({ maxDisksize: '1Gi' });
  await eventually(async () => expect((await shop.status()).disksize).toBeDefined());
  await shop.ready();
  await writer.expectNoLoss();
});

test('a restore with too little room harms nothing, and works once the disk has grown', async ({ ns, shop, start }) => {
  await start({ disksize: '200Mi' });
  await shop.write('a');
  await shop.query(`CREATE TABLE wanted AS SELECT 1 AS n;
    CREATE MATERIALIZED VIEW view AS SELECT repeat('x', 1000) FROM wanted, generate_series(1, n); UPDATE wanted SET n = 250000`);
  const dump = await shop.backUp();
  await shop.write('b');
  const members = await shop.memberUids();
  const refusal = /It needs \d+ MiB beside .* has (\d+) MiB free. Raise disksize/;
  const [, free] = refusal.exec((await shop.restore(dump)).message);
  // Timing decides how many WAL segments there are.
  const used = Number(await shop.onPrimary('bash', '-c', 'du -sm --exclude=pg_wal $PGDATA | cut -f1'));
  expect(Number(free)).toBeGreaterThan(0);
  expect(Number(free)).toBeLessThan(190 - used);

  async function grow(disksize) {
    await shop.edit({ disksize });
    await eventually(async () => (await ns.get('pvc', 'data-shop-db-0')).status.capacity.storage === disksize);
  }
  // The view is far larger once it is refreshed, which no check can know.
  await grow('384Mi');
  expect((await shop.restore(dump)).message).toMatch(/data is as it was.* too little room .* Raise disksize/);
  await eventually(async () => expect(await shop.onPrimary('ls', '/data/generations')).toBe(''));
  await shop.write('c');
  expect(await shop.notes()).toEqual(['a', 'b', 'c']);

  await grow('1Gi');
  expect(await shop.restore(dump)).toMatchObject({ phase: 'Succeeded' });
  expect([await shop.notes(), await shop.query('SELECT count(*) FROM view')]).toEqual([['a'], '250000']);
  expect(await shop.memberUids()).toEqual(members);
});
