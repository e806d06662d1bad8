import { readFileSync } from 'node:fs';
import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { test } from '../../test/recovery.ts';

// More WAL than the volume holds, from one statement that stores nothing.
const BURST = `SELECT count(pg_logical_emit_message(false, '', noise)) FROM generate_series(1, 300),
  (SELECT string_agg(md5(i::text), '') AS noise FROM generate_series(1, 32768) i) megabyte`;

async function expectCloudLogins(shop) {
  const script = readFileSync(new URL('../../test/mock_cloud.py', import.meta.url), 'utf8');
  // The keys that read, and those that write.
  expect(JSON.parse(await shop.inArchive(script))).toEqual({
    dots: 'own own',
    web: 'from-sts from-sts',
    pod: 'from-agent from-agent',
    untrustedWeb: expect.stringMatching(/^There are no credentials from STS at \S+ for the role archiver\. Check/),
    untrustedPod: expect.stringMatching(/^There are no credentials from the EKS Pod Identity agent/),
    denied: expect.stringContaining("denies the bucket closed to the pod's role"),
  });
}

test('pgBackRest takes cloud identities, no WAL of a burst is dropped, and a deletion that takes the rights first leaves every commit archived', async ({
  ns,
  shop,
  s3,
}) => {
  const spec = { archive: s3.archive, disksize: '0.25Gi', deletionPolicy: 'Delete' };
  await shop.create(spec);
  await shop.ready();
  await expectCloudLogins(shop);
  await shop.onMember('shop-db-0', BURST);
  await shop.write('first');

  // The garbage collector deletes the Role at the same moment as the pod, and sometimes Patroni notices that first.
  await ns.patch('application', 'shop', { spec: { suspend: true } });
  await ns.condition('application', 'shop', 'Ready', {});
  await shop.write('last');
  const time = await shop.now();
  await ns.delete('role', 'shop-db');
  await eventually(async () => (await shop.onMember('shop-db-0', 'SELECT pg_is_in_recovery()')) === 't');
  expect(await ns.kubectl('logs', 'shop-db-0')).not.toContain('is not archived');
  await ns.delete('application', 'shop');
  await eventually(async () => expect(await shop.leftovers()).toEqual([]));

  await shop.create(spec);
  await shop.ready();
  expect(await shop.notes()).toEqual(['first', 'last']);
  const { windows } = (await shop.status()).archive;
  expect(windows).toHaveLength(2);
  expect(Date.parse(windows[0].to)).toBeGreaterThan(Date.parse(time) - 1000);
  const ended = 'print(sum("ended" in each for each in Repository(location).catalogs().values()))';
  expect(await shop.inArchive(ended)).toBe('1');
});
