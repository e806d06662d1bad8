// A volume's snapshots through the command, beside tar through kubectl, which is neither incremental nor undoable.
// The files are 10 KB of random bytes each. Before each backup, all are written anew.
import assert from 'node:assert/strict';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PSQL_TEMPLATE } from '../../packages/postgres/test/database-app.ts';
import { compare, programsOf } from './command.ts';
import type { BenchEnv } from './environment.ts';

export async function volumes(bench: BenchEnv): Promise<void> {
  const { cluster, ns } = bench;
  const { berth, kubectl } = programsOf(bench);
  await using folder = await mkdtempDisposable(join(tmpdir(), 'berth-volumes-'));
  const file = join(folder.path, 'files.tar');
  const { archive, secret } = await cluster.startObjectStore(ns.name);
  const spec = {
    volumes: { files: { path: '/files', size: '5Gi', writers: 'many', archive } },
    template: PSQL_TEMPLATE,
  };
  await ns.apply([secret, { apiVersion: 'delivion.io/alpha1', kind: 'Application', metadata: { name: 'shop' }, spec }]);
  await berth(['wait', 'shop']);
  const inApp = (script: string): Promise<string> => ns.exec('deployment/shop', 'sh', '-c', script);

  for (const count of [500, 50_000]) {
    const files = `${count.toLocaleString('en')} files`;
    await compare(`berth volume backup of ${files}, and tar`, {
      rounds: 3,
      before: () => inApp(`mkdir -p /files/a && head -c ${count}0K /dev/urandom | split -b 10K -a 4 - /files/a/`),
      ours: () => berth(['volume', 'backup', 'shop']),
      theirs: () =>
        kubectl(['exec', 'deployment/shop', '--', 'tar', '-cC', '/files', 'a'], { stdout: { file }, buffer: false }),
    });
    await compare(`berth volume restore of ${files}, and tar`, {
      rounds: 3,
      before: () => inApp('rm -r /files/a'),
      ours: () => berth(['volume', 'restore', 'shop', 'files', 'latest', 'a']),
      theirs: () => kubectl(['exec', '-i', 'deployment/shop', '--', 'tar', '-xC', '/files'], { stdin: { file } }),
    });
    assert.equal(Number(await inApp('ls /files/a | wc -l')), count);
  }
}
