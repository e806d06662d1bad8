import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { eventually } from '@berth/testing';
import { expect, onTestFinished } from 'vitest';
import { test } from '../../../../packages/postgres/test/database.ts';
import { kubectlBerth } from '../../test/kubectl-berth.ts';

test('without an archive, dumps are made, restored, undone, copied, exported, imported and discarded', {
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
  expect(exported).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/Exported \d+(\.\d)? KiB/) });
  expect(await berth('db', 'export', 'shop', join(folder, 'missing/shop.dump'))).toMatchObject({
    stderr: `error: Can't write in ${folder}/missing: no such file or directory.`,
  });
  expect((await berth('db', 'export', 'shop', folder)).stderr).toContain('is a folder');
  expect((await berth('db', 'import', 'shop', 'nope')).stderr).toBe(
    "error: Can't use nope: no such file or directory.",
  );
  expect(await readdir(folder)).toEqual(['shop.dump']);
  expect(copied).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('staging has the data') });
  const inCopy = (query) => ns.exec('staging-db-0', 'psql', '-XAtc', query, 'staging-db');
  expect(await inCopy('TABLE notes')).toBe('a');

  async function importIntoCopy() {
    const imported = await berth('db', 'import', 'staging', file, '--replace');
    expect(imported).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Undo: berth db restore staging') });
    expect(await inCopy("SELECT note, tableowner FROM notes, pg_tables WHERE tablename = 'notes'")).toBe(
      'a|app\nb|app',
    );

    // Its name's retained data is not a copy.
    await ns.delete('application', 'staging');
    expect(await berth('copy', 'shop', 'staging')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/retained data.*--replace/),
    });
    expect(await berth('copy', 'shop', 'staging', '--replace', '--no-undo')).toMatchObject({ exitCode: 0 });
    expect(await inCopy('TABLE notes')).toBe('a');
    await ns.delete('application', 'staging');
  }

  async function restoreAndUndo() {
    const restored = await berth('db', 'restore', 'shop', dump);
    expect(restored).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^The app keeps running.*--hold/) });
    const [, undo] = /Undo: berth db restore shop (\S+)/.exec(restored.stdout);
    expect(await shop.notes()).toEqual(['a']);
    expect((await berth('status', 'shop')).stdout).toMatch(new RegExp(`Kept +${undo}, until `));
    expect(await berth('db', 'restore', 'shop', 'undo')).toMatchObject({ exitCode: 0 });
    expect(await shop.notes()).toEqual(['a', 'b']);
    const [{ name }] = (await shop.status()).kept;
    expect(await berth('db', 'discard', 'shop', name)).toMatchObject({ exitCode: 0, stdout: `Deleted ${name}.` });
    expect(await berth('db', 'discard', 'shop', name)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('has no dump or kept data'),
    });

    // It fails with megabytes still to send.
    const large = join(folder, 'large.sql');
    await writeFile(large, `-- PostgreSQL database dump\nTABLE absent;\n${'SELECT 1;\n'.repeat(300_000)}`);
    expect(await berth('db', 'import', 'shop', large)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/error: .*data is as it was.*--replace/),
    });

    const input = new PassThrough();
    input.write('-- PostgreSQL database dump\n');
    const stuck = kubectlBerth(['-n', ns.name, 'db', 'import', 'shop', '--replace'], {
      kubeconfig: ns.cluster.kubeconfig,
      input,
    });
    let printed = '';
    stuck.stderr.on('data', (chunk) => (printed += chunk));
    await eventually(() => expect(printed).toContain('Sent 28 B'));
    stuck.kill('SIGINT');
    expect(await stuck).toMatchObject({ exitCode: 130, stderr: expect.stringContaining('Cancelled the import.') });
    await eventually(async () =>
      expect((await shop.status()).restore).toMatchObject({
        phase: 'Failed',
        message: expect.stringContaining('cancelled'),
      }),
    );
  }
  await Promise.all([importIntoCopy(), restoreAndUndo()]);

  // A damaged dump leaves the data as it was.
  await shop.write('c');
  const { securityContext, containers } = (await ns.get('pod', 'shop-db-0')).spec;
  const { image, securityContext: ofContainer } = containers[0];
  const command = ['truncate', '--size=-20', `/backups/${dump}.dump`];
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
  expect(await berth('db', 'restore', 'shop', dump)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('the data is as it was. '),
  });
  await shop.degraded('RestoreFailed');
  expect(await shop.notes()).toEqual(['a', 'b', 'c']);
  expect(await berth('db', 'discard', 'shop', dump)).toMatchObject({ exitCode: 0 });
});
