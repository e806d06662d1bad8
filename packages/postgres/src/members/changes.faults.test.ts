import { expect } from 'vitest';
import { test } from '../../test/database.ts';

const touchedPods = (operator, action) =>
  operator.entries
    .flatMap(({ changes }) => changes)
    .filter((change) => change.kind === 'Pod' && change.action === action)
    .map(({ name }) => name);

test('changes roll member by member, standbys first, and only when they must', async ({ ns, shop, operator }) => {
  await shop.create({ clustersize: 2 });
  await shop.ready();
  await shop.write('a');
  const { primary, members } = await shop.status();
  const standby = members.find(({ name }) => name !== primary).name;
  const onBoth = (query) => Promise.all([primary, standby].map((member) => shop.onMember(member, query)));
  const started = await onBoth('SELECT pg_postmaster_start_time()');

  await shop.edit({ parameters: { work_mem: '9MB' } });
  await shop.ready();
  expect(await onBoth('SHOW work_mem')).toEqual(['9MB', '9MB']);
  expect(await onBoth('SELECT pg_postmaster_start_time()')).toEqual(started);

  await shop.edit({ parameters: { max_connections: '123' } });
  await shop.ready();
  expect(await onBoth('SHOW max_connections')).toEqual(['123', '123']);
  expect(touchedPods(operator, 'configured')).toEqual([standby]);
  expect((await shop.status()).primary).toBe(standby);

  await shop.edit({ resources: { requests: { memory: '100Mi' } } });
  await shop.ready();
  expect(touchedPods(operator, 'deleted')).toEqual([primary, standby]);
  expect((await shop.status()).primary).toBe(primary);
  expect((await ns.get('pod', primary)).spec.containers[0].resources).toEqual({ requests: { memory: '100Mi' } });
  expect(await shop.notes()).toEqual(['a']);
  expect(await shop.rollouts()).toBe(1);
});

test('a change that would harm the data is refused, and Postgres goes on as it was', async ({ ns, shop, operator }) => {
  await shop.create();
  await shop.ready();
  await shop.write('a');
  const members = await shop.memberUids();
  const refusals = [
    [{ disksize: '500Mi' }, 'ChangeRefused', "can't shrink from 1Gi to 500Mi"],
    [{ storageClassName: 'other' }, 'ChangeRefused', "storage class can't change"],
    [{ dbname: 'other' }, 'ChangeRefused', "name can't change from shop-db"],
    [{ image: 'localhost/postgres:1.4.0' }, 'ImagePullFailed', 'localhost/postgres:1.4.0'],
    [{ parameters: { archive_mode: 'on' } }, 'ChangeRefused', 'archive_mode'],
    [{ parameters: { shared_buffers: 'plenty' } }, 'ChangeRefused', 'shared_buffers'],
    [{ parameters: { archive_command: 'id' } }, 'ChangeRefused', 'archive_command'],
  ] as const;
  for (const [spec, reason, cause] of refusals) {
    await ns.patch('application', 'shop', [{ op: 'replace', path: '/spec/database', value: { spec } }]);
    expect((await shop.failing(reason)).message).toContain(cause);
  }
  // There is no image of another major version here, so the data is said to be of one.
  await operator.stop();
  const facts = JSON.parse((await ns.get('pvc', 'data-shop-db-0')).metadata.annotations['delivion.io/data']);
  const annotations = { 'delivion.io/data': JSON.stringify({ ...facts, major: '16' }) };
  await ns.patch('pvc', 'data-shop-db-0', { metadata: { annotations } });
  await shop.edit({ parameters: { archive_command: null, work_mem: '5MB' } });
  await operator.start();
  expect((await shop.failing('ChangeRefused')).message).toContain('has Postgres 17, and the data is from Postgres 16');
  await ns.patch('application', 'shop', [{ op: 'replace', path: '/spec/database', value: true }]);
  await shop.ready();
  expect(await shop.memberUids()).toEqual(members);
  expect(await shop.notes()).toEqual(['a']);
  expect(await shop.rollouts()).toBe(1);
});

test('the claims grow with disksize, and by themselves up to maxDisksize, and a class that cannot grow says so', async ({
  ns,
  shop,
  onTestFinished,
}) => {
  const { provisioner, volumeBindingMode } = (await ns.list('storageclass')).find(
    ({ metadata }) => metadata.annotations?.['storageclass.kubernetes.io/is-default-class'],
  );
  const metadata = { name: ns.name };
  await ns.create({ apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata, provisioner, volumeBindingMode });
  onTestFinished(() => ns.delete('storageclass', ns.name));
  await shop.create({ storageClassName: 'misspelt', disksize: '150Mi' }, { replicas: 0 });
  await shop.failing('WaitingForVolume');
  await shop.edit({ storageClassName: ns.name });
  await shop.ready();

  await shop.edit({ disksize: '200Mi' });
  expect((await shop.failing('CannotGrow')).message).toContain('allowVolumeExpansion');
  await ns.patch('storageclass', ns.name, { allowVolumeExpansion: true });
  await shop.ready();
  expect((await ns.get('pvc', 'data-shop-db-0')).spec.resources.requests.storage).toBe('200Mi');

  await ns.exec('shop-db-0', 'bash', '-c', 'fallocate -l $((175 - $(du -sm /data | cut -f1)))MiB /data/ballast');
  expect((await shop.degraded('DiskAlmostFull')).message).toContain('over 80% full');
  await shop.edit({ maxDisksize: '1Gi' });
  await shop.ready();
  await shop.edit({ maxDisksize: null });
  await shop.ready();
  expect((await ns.get('pvc', 'data-shop-db-0')).spec.resources.requests.storage).toBe('300Mi');
  expect((await shop.status()).disksize).toBe('300Mi');
});
