import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from '../../../../packages/postgres/test/database.ts';
import { kubectlBerth } from '../../test/kubectl-berth.ts';

test('without an archive, dumps are made, restored in place, copied, exported and imported', {
  timeout: 600_000,
}, async ({ ns, shop }) => {
  const berth = (...args) => kubectlBerth(['-n', ns.name, ...args], { kubeconfig: ns.cluster.kubeconfig });
  const folder = await mkdtemp(join(tmpdir(), 'berth-export-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const file = join(folder, 'shop.dump');
  await shop.create({ backup: { keep: 1 } });
  await shop.ready();
  await shop.write('a');
  const { stdout: dump } = await berth('db', 'backup', 'shop');
  await shop.write('b');
  const [exported, copied] = await Promise.all([berth('db', 'export', 'shop', file), berth('copy', 'shop', 'staging')]);
  expect(exported).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/Exported \d+ KiB/) });
  expect(await readdir(folder)).toEqual(['shop.dump']);
  expect(copied).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('staging has the data') });
  const inCopy = (query) => ns.exec('staging-db-0', 'psql', '-XAtc', query, 'staging-db');
  expect(await inCopy('TABLE notes')).toBe('a');

  const [imported, restored] = await Promise.all([
    berth('db', 'import', 'staging', file, '--replace'),
    berth('db', 'restore', 'shop', dump),
  ]);
  expect(imported).toMatchObject({ exitCode: 0 });
  expect(await inCopy("SELECT note, tableowner FROM notes, pg_tables WHERE tablename = 'notes'")).toBe('a|app\nb|app');
  await ns.delete('application', 'staging');
  expect(restored).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('Restoring: ') });
  const [, undo] = /To undo that, restore to (\w+)\./.exec(restored.stdout);
  await shop.ready();
  expect(await shop.notes()).toEqual(['a']);
  expect((await shop.status()).backups.available).toEqual([undo, dump]);

  // A damaged dump leaves the data as it was.
  await shop.write('c');
  const { securityContext, containers } = (await ns.get('pod', 'shop-db-0')).spec;
  const { image, securityContext: ofContainer } = containers[0];
  const command = ['truncate', '--size=-20', `/backups/${undo}.dump`];
  await ns.create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'damage' },
    spec: {
      restartPolicy: 'Never',
      securityContext,
      containers: [
        {
          name: 'damage',
          image,
          command,
          securityContext: ofContainer,
          volumeMounts: [{ name: 'backups', mountPath: '/backups' }],
        },
      ],
      volumes: [{ name: 'backups', persistentVolumeClaim: { claimName: 'shop-db-backups' } }],
    },
  });
  await ns.kubectl('wait', 'pod/damage', '--for=jsonpath={.status.phase}=Succeeded', '--timeout=120s');
  expect(await berth('db', 'restore', 'shop', undo, '--no-undo')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('the data is as it was. pg_restore'),
  });
  await shop.degraded('RestoreFailed');
  expect(await shop.notes()).toEqual(['a', 'c']);
});
