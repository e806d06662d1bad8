import { DEFAULT_POSTGRES_IMAGE, health } from '@berth/application';
import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { databaseApp, ON_SPILO, test } from '../../test/database.ts';
import { allFeatures, contentsOf, scriptFor } from '../../test/schemas.ts';

test('the newest good dumps are kept, and one fills a new Application before its pods start', async ({
  ns,
  shop,
  operator,
}) => {
  await operator.restart(ON_SPILO);
  const backups = async () => (await shop.status()).backups;
  const contents = (member, database) =>
    contentsOf((...command) => ns.exec(member, 'env', `PGDATABASE=${database}`, ...command), 'app');
  await shop.create({ backup: { schedule: '0 0 29 2 *', keep: 2, size: '2Gi' } });
  await shop.ready();
  expect((await ns.get('pvc', 'shop-db-backups')).spec.resources.requests.storage).toBe('2Gi');
  await shop.write('a');
  await shop.backUp();
  await shop.write('b');
  await shop.query("CREATE UNLOGGED TABLE baskets AS SELECT 'full'");
  await ns.exec(
    'shop-db-0',
    'psql',
    '-Xq',
    'shop-db',
    '-c',
    scriptFor(allFeatures, { database: 'shop-db', owner: 'app' }),
  );
  const original = await contents('shop-db-0', 'shop-db');
  const second = await shop.backUp(() => ns.kubectl('create', 'job', 'scheduled', '--from=cronjob/shop-db-backup'));
  await shop.write('c');
  await ns.exec('shop-db-0', 'createdb', 'reports');
  const third = await shop.backUp();
  expect(await backups()).toEqual({
    available: [third, second],
    leftOut: ['reports'],
    lastSuccess: expect.any(String),
    running: false,
  });

  // pg_dump can't read this table, whose file is gone.
  const lose = `psql -XAtq shop-db -c "CREATE TABLE broken AS SELECT 1; CHECKPOINT" && rm "$PGDATA/$(psql -XAt shop-db -c "SELECT pg_relation_filepath('broken')")"`;
  await ns.exec('shop-db-0', 'bash', '-c', lose);
  await shop.act('backup', '3');
  expect((await shop.degraded('BackupFailed')).message).toContain('broken');
  expect(health(await ns.get('application', 'shop')).state).toBe('degraded');
  await eventually(async () => expect(await shop.warnings()).toContain('BackupFailed'));
  expect((await backups()).available).toEqual([third, second]);
  await shop.act('discard', third);
  await eventually(async () => expect((await backups()).available).toEqual([second]));
  await ns.delete('application', 'shop');

  await operator.restart({ postgresImage: DEFAULT_POSTGRES_IMAGE });
  const copy = databaseApp(ns, 'copy');
  await copy.create({ dbname: 'other', restoreFrom: { application: 'shop', backup: '20200101T000000Z' } });
  expect((await copy.failing('RestoreFailed')).message).toContain(`The volume has: ${second}.`);
  expect(await ns.list('pod', 'delivion.io/application=copy,delivion.io/component=app')).toEqual([]);
  await copy.edit({ restoreFrom: { backup: second } });
  await copy.ready();
  expect(await copy.notes()).toEqual(['a', 'b']);
  expect(await ns.exec('copy-db-0', 'patroni', '--version')).toBe('patroni 4.0.4');
  expect(await copy.query('TABLE baskets')).toBe('full');
  expect(await contents('copy-db-0', 'other')).toEqual(original);

  await copy.write('d');
  await copy.edit({ restoreFrom: { backup: 'latest' } });
  expect((await copy.degraded('RestoreIgnored')).message).toContain('Restore into an Application with another name');
  await copy.edit({ restoreFrom: null });
  await copy.ready();
  expect(await copy.notes()).toEqual(['a', 'b', 'd']);
});

test('a quota that refuses a member or a backup is named, and a backup needs little', async ({ ns, shop }) => {
  const allow = (memory) =>
    ns.apply({
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'memory' },
      spec: { hard: { 'limits.memory': memory } },
    });
  await allow('500Mi');
  await shop.create({ resources: { limits: { memory: '512Mi' } } }, { replicas: 0 });
  expect((await shop.failing('QuotaExceeded')).message).toContain('exceeded quota: memory');
  await allow('600Mi');
  await shop.ready();

  await shop.act('backup', '1');
  expect((await shop.degraded('BackupFailed')).message).toContain('exceeded quota: memory');
  expect((await shop.status()).backups.running).toBe(false);
  await shop.backUp(() => allow('700Mi'));
  await shop.ready();
});
