import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { ON_SPILO } from '../../test/database.ts';
import { setOutage, test } from '../../test/recovery.ts';

const PASSPHRASE = 'correct horse battery';

test('an archive joins a running database, names what is wrong, and outlasts an outage and a failover', {
  timeout: 600_000,
}, async ({ ns, shop, s3, operator }) => {
  const keys = (stringData) => ns.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'keys' }, stringData });
  const archive = async () => (await shop.status()).archive;
  await operator.restart(ON_SPILO);
  await shop.create({ clustersize: 2, locale: 'de-DE', disksize: '0.25Gi' });
  await shop.ready();
  await shop.write('before');
  await expect(shop.onPrimary('pgbackrest', 'version')).rejects.toThrow('not found');

  // Spilo's ICU doesn't know this emoji yet, and sorts it after the letters. Later versions sort it before them.
  await shop.query(`CREATE TABLE words (word text PRIMARY KEY);
    INSERT INTO words SELECT letter || n FROM unnest('{a,z,🩷}'::text[]) letter, generate_series(1, 300) n`);
  const members = await shop.memberUids();
  await keys({ ...s3.secret.stringData, AWS_SECRET_ACCESS_KEY: 'not-the-secret', passphrase: `${PASSPHRASE}\r\n` });
  await shop.edit({
    archive: {
      ...s3.archive,
      credentialsSecretRef: { name: 'keys' },
      passphraseSecretRef: { name: 'keys', key: 'passphrase' },
    },
  });
  const { message } = await shop.failing('ChangeRefused');
  expect(message).toContain('an index is sorted by version 153.112 of the collation de-DE');
  expect(await shop.memberUids()).toEqual(members);
  await shop.act(/annotation delivion.io\/(\S+)/.exec(message)[1], 'now');
  // Neither the primary nor a standby ever answers from an index that misses the row.
  const search = `for host in $PGHOST \${PGHOST/-db./-db-ro.}; do PGCONNECT_TIMEOUT=2 psql -XAtq -h $host 2>/dev/null \\
    -c "SET enable_seqscan = off; SELECT count(*), '🩷' < 'a' FROM words WHERE word = '🩷150'"; done; true`;
  const answers = [];
  await eventually(
    async () => {
      const now = (await shop.shell(search)).split('\n').filter(Boolean);
      answers.push(...now);
      expect(now).toEqual(['1|t', '1|t']);
    },
    { timeout: 240_000 },
  );
  expect(new Set(answers)).toEqual(new Set(['1|f', '1|t']));

  await shop.degraded('ArchiveCredentialsRefused');
  expect(await shop.onPrimary('cat', '/proc/1/comm')).toBe('catatonit');
  await keys({ ...s3.secret.stringData, passphrase: `${PASSPHRASE}\r\n` });
  await shop.edit({ archive: { url: 's3://no-such-bucket' } });
  expect((await shop.degraded('ArchiveBucketMissing')).message).toContain('has no bucket no-such-bucket');
  await shop.edit({ archive: { url: s3.archive.url, caSecretRef: null } });
  await shop.degraded('ArchiveCertificateInvalid');
  await shop.edit({ archive: { caSecretRef: s3.archive.caSecretRef } });
  await shop.ready();
  const { since, windows } = await archive();
  expect(windows).toEqual([{ from: since }]);
  const info = 'print(own.on_file("repo-get", "backup/db/backup.info")[:8].decode())';
  expect(await shop.inArchive(info)).toBe('Salted__');
  // As when the creation of a folder is cut off halfway.
  const halfMade = `half = type(own)(own.location, "half"); half.create_stanza()
half.run("repo-rm", "--recurse", "backup", is_encrypted=False); half.create_stanza()
print(*half.files("backup/db")); half.remove()`;
  expect(await shop.inArchive(halfMade)).toContain('backup.info');

  // The primary that has the WAL of the outage is lost before it can archive it.
  await setOutage(ns, true);
  await shop.write('in the outage');
  const inOutage = await shop.now();
  await shop.onPrimary('psql', '-c', 'SELECT pg_switch_wal()');
  const { primary } = await shop.status();
  await ns.delete('pod', primary);
  await eventually(async () => expect([primary, undefined]).not.toContain((await shop.status()).primary));
  await shop.write('after the failover');
  await shop.degraded('ArchiveUnreachable');
  await setOutage(ns, false);
  await shop.ready();

  // More WAL than the volume holds.
  await shop.act('backup', '1');
  await eventually(async () => expect((await archive()).backups).toHaveLength(2));
  expect((await archive()).windows).toEqual(windows);
  await setOutage(ns, true);
  const switches =
    'for i in $(seq 20); do psql -qc "SELECT pg_current_xact_id()" -c "SELECT pg_switch_wal()"; done >/dev/null';
  await shop.onPrimary('bash', '-c', switches);
  const inGap = await shop.now();
  await eventually(async () => {
    expect((await ns.condition('application', 'shop', 'Degraded')).message).toMatch(
      /doesn't answer. Changes after \S+Z are not in the archive. WAL has been dropped/,
    );
    expect(
      Number(await shop.onPrimary('bash', '-c', 'ls $PGDATA/pg_wal/archive_status | grep -c ready')),
    ).toBeLessThanOrEqual(9);
  });
  await shop.onPrimary('psql', '-c', 'CHECKPOINT', '-c', 'CHECKPOINT');
  await shop.write('after the gap');
  await setOutage(ns, false);
  await shop.ready();
  await eventually(async () =>
    expect((await archive()).windows).toEqual([{ from: since, to: expect.any(String) }, { from: expect.any(String) }]),
  );

  // Two generations take 190 MiB or more, and from 80% of a volume the replaced one would be left to the archive.
  await shop.edit({ disksize: '1Gi' });
  await shop.ready();
  expect(await shop.restore(inGap)).toMatchObject({
    phase: 'Failed',
    message: expect.stringContaining("doesn't hold that time"),
  });

  expect(await shop.restore(inOutage)).toMatchObject({ phase: 'Succeeded' });
  await shop.ready();
  expect(await shop.notes()).toEqual(['before', 'in the outage']);
  expect((await shop.status()).kept[0].inArchiveOnly).toBeUndefined();
  for (const member of ['shop-db-0', 'shop-db-1']) {
    expect(await ns.exec(member, 'psql', '-XAtc', 'SELECT count(*) FROM notes', 'shop-db')).toBe('2');
    expect(await ns.exec(member, 'ls', '/data/generations')).toBe('first');
  }
  await shop.act('discard', (await shop.status()).restore.undo);
  for (const member of ['shop-db-0', 'shop-db-1'])
    await eventually(async () => expect(await ns.exec(member, 'ls', '/data/generations')).toBe(''));

  const logs = await ns.kubectl('logs', '--selector=cluster-name', '--tail=-1');
  const said = [
    operator.said,
    logs,
    JSON.stringify([await ns.get('application', 'shop'), await ns.list('event')]),
  ].join();
  for (const secret of [
    PASSPHRASE,
    'not-the-secret',
    s3.secret.stringData.AWS_SECRET_ACCESS_KEY,
    s3.secret.stringData.AWS_ACCESS_KEY_ID,
  ])
    expect(said).not.toContain(secret);
});
