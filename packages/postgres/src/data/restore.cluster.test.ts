import { eventually, TestNamespace } from '@berth/testing';
import { expect, onTestFinished } from 'vitest';
import { TestOperator } from '../../../operator/test/operator.ts';
import { recoverableApp, test } from '../../test/recovery.ts';

const LIST_FOLDERS = 'print(*sorted(Repository(location).catalogs()))';
// SeaweedFS, unlike S3, lists a folder for a while after its last file is gone.
const LIST_FOLDERS_WITH_FILES = `
found = json.loads(Repository(location).on_file("repo-ls", "--recurse", "--output=json"))
print(*{path.split("/")[0] for path, each in found.items() if each["type"] == "file"})`;

test('a restore in place has exactly the rows before its time, can be undone, and old archives expire', {
  timeout: 600_000,
}, async ({ ns, shop, s3, operator }) => {
  await shop.create({ archive: s3.archive }, { processes: { worker: { command: ['sleep', 'infinity'] } } });
  await shop.ready();
  const login = await ns.secret('shop-db');
  await shop.write('a');
  const time = await shop.now();
  await shop.write('b');

  const members = await shop.memberUids();
  expect(await shop.restore('2020-01-01T00:00:00Z')).toMatchObject({ phase: 'Failed' });
  expect((await shop.degraded('RestoreFailed')).message).toMatch(/doesn't hold that time. It has 20\S+Z to 20/);
  expect(await shop.memberUids()).toEqual(members);

  await shop.query("CREATE UNLOGGED TABLE carts AS SELECT 'full'");
  await shop.onPrimary('createdb', 'other');
  await shop.act('restore', time);
  await eventually(async () => expect((await shop.status()).restore.phase).toBe('Restoring'), { interval: 100 });
  await operator.stop();
  // The app serves on, and a session that holds a lock keeps nothing waiting.
  await shop.write('meanwhile');
  await shop.shell('psql -c "BEGIN; LOCK notes; SELECT pg_sleep(600)" >/dev/null 2>&1 &');
  await operator.start();
  const { phase, undo } = await shop.ended(time);
  expect(phase).toBe('Succeeded');
  await shop.ready();
  expect(await shop.notes()).toEqual(['a']);
  expect(await ns.secret('shop-db')).toEqual(login);
  expect(await shop.memberUids()).toEqual(members);

  await shop.write('c');
  expect(await shop.restore(undo)).toMatchObject({ phase: 'Succeeded' });
  await shop.ready();
  expect(await shop.notes()).toEqual(['a', 'b', 'meanwhile']);
  expect([await shop.query('TABLE carts'), await shop.onPrimary('psql', '-XAtc', 'SELECT 1', 'other')]).toEqual([
    'full',
    '1',
  ]);
  expect(operator.entries.filter(({ message }) => message.startsWith('Restored the data '))).toHaveLength(2);
  await shop.act('discard', (await shop.status()).restore.undo);
  await eventually(async () => expect(await shop.onPrimary('ls', '/data/generations')).toBe(''));
  expect(await shop.restore('latest', 'no-undo')).toMatchObject({ phase: 'Succeeded' });
  await shop.ready();
  expect(await shop.notes()).toEqual(['a', 'b', 'meanwhile']);

  // Three weeks pass.
  const folders = (await shop.inArchive(LIST_FOLDERS)).split(' ');
  expect(folders).toHaveLength(3);
  expect((await shop.inArchive(LIST_FOLDERS_WITH_FILES)).split(' ').sort()).toEqual(folders);
  await shop.editArchive(
    `
for folder, each in Repository(location).catalogs().items():
    text = re.sub(r"(?<=: )\\d{10}(?=\\.)", lambda found: str(int(found[0]) - 21 * 86400), json.dumps(each))
    Repository(location, folder).write_catalog(json.loads(text))`,
    s3.archive,
  );
  await eventually(async () =>
    expect((await shop.status()).archive).toMatchObject({ backups: { length: 2 }, windows: { length: 1 } }),
  );
  await eventually(async () => expect(await shop.inArchive(LIST_FOLDERS_WITH_FILES)).toBeOneOf(folders));
  await shop.editArchive(
    `
each = own.read_catalog()
each["spans"][0]["backups"][-1]["at"] -= 7200
own.write_catalog(each)`,
    { ...s3.archive, retention: '1h' },
  );
  await eventually(async () =>
    expect(Date.parse((await shop.status()).archive.since)).toBeGreaterThan(Date.now() - 86_400_000),
  );
  await eventually(async () => expect(await shop.inArchive('print(len(own.backups()))')).toBe('2'));
});

test('an archive fills a copy in another namespace, and brings everything back after a loss', {
  timeout: 600_000,
}, async ({ cluster, ns, shop, s3 }) => {
  const other = await TestNamespace.create(cluster);
  const operator = new TestOperator({ kubeconfig: cluster.kubeconfig, namespaces: [other.name] });
  await operator.start();
  onTestFinished(() => operator.stop().then(() => other.destroy()));
  const staging = recoverableApp(other, 'staging');
  await shop.create({ archive: s3.archive, parameters: { max_connections: '150' } });
  await shop.ready();
  await shop.write('a');
  // As if an image that sorts ä after z had written the archive.
  await shop.query(`CREATE COLLATION sorting (provider = icu, locale = sv);
    CREATE TABLE words (word text COLLATE sorting PRIMARY KEY);
    INSERT INTO words SELECT letter || n FROM unnest('{a,ä,m,z}'::text[]) letter, generate_series(1, 300) n`);
  const change = "UPDATE pg_collation SET colllocale = 'de', collversion = '1' WHERE collname = 'sorting'";
  const time = await shop.onPrimary('psql', '-XAtq', 'shop-db', '-c', change, '-c', 'SELECT clock_timestamp()');
  await shop.write('b');

  const restoreFrom = { namespace: ns.name, application: 'shop', time, archive: s3.archive };
  await staging.create({ restoreFrom, archive: s3.archive });
  await staging.failing('ArchiveSecretMissing');
  expect(await other.list('pvc')).toEqual([]);
  await other.apply(s3.secret);
  await staging.ready();
  expect(await staging.notes()).toEqual(['a']);
  const missed = 'SELECT count(*) FROM words w WHERE (SELECT 1 FROM words WHERE word = w.word) IS NULL';
  expect(await staging.query(`SET enable_seqscan = off; ${missed}`)).toBe('0');
  await staging.write('only in staging');
  const password = (await ns.secret('shop-db')).PGPASSWORD;
  await expect(staging.shell('PGPASSWORD=$0 psql -c ""', password)).rejects.toThrow('password authentication failed');
  expect((await shop.inArchive(LIST_FOLDERS)).split(' ')).toHaveLength(1);

  await shop.write('c');
  const written = Date.now() / 1000;
  await eventually(async () => expect(await shop.archivedUntil()).toBeGreaterThan(written), { interval: 3000 });
  await shop.loseEverything();
  await shop.create({ archive: s3.archive, parameters: { max_connections: '150' } });

  await other.patch('application', 'staging', {
    metadata: { annotations: { 'delivion.io/restore': 'source' } },
    spec: { database: { spec: { restoreFrom: { time: 'latest' } } } },
  });
  await shop.ready();
  expect((await shop.status()).restore.message).toMatch(/^Restored the data that the archive of this name has, up to/);
  expect(await shop.notes()).toEqual(['a', 'b', 'c']);
  expect(await staging.ended('source')).toMatchObject({ phase: 'Succeeded' });
  await staging.ready();
  expect(await staging.notes()).toEqual(['a', 'b', 'c']);
});
