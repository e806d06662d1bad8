import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_DATABASE_IMAGE, DEFAULT_POSTGRES_IMAGE } from '@berth/application';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { EXTENSIONS, MODULES } from '../src/members/image-contents.ts';

const FILES = ['member/patroni_site.py', 'member/lock_expiry.py', '../test/patroni_standby.py'];
const PATCHED = `
import patroni_site
from patroni.postgresql import Postgresql
from patroni.ha import Ha
before = {each: dict(vars(each)) for each in (Ha, Postgresql)}
patroni_site.patch()
print(*sorted(name for each in before for name, value in vars(each).items() if value is not before[each][name]))`;

/** A pod of the image. Gives a function that runs a command beside the patches. */
async function start(ns, image) {
  const data = Object.fromEntries(
    FILES.map((file) => [file.split('/').at(-1), readFileSync(join(import.meta.dirname, file), 'utf8')]),
  );
  await ns.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'python' }, data });
  const volumeMounts = [{ name: 'python', mountPath: '/python' }];
  const spec = {
    terminationGracePeriodSeconds: 0,
    containers: [{ name: 'image', image, command: ['sleep', 'infinity'], workingDir: '/python', volumeMounts }],
    volumes: [{ name: 'python', configMap: { name: 'python' } }],
  };
  await ns.create({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'image' }, spec });
  await ns.condition('pod', 'image', 'Ready');
  return (...command) => ns.exec('image', ...command);
}

const electionWith =
  (run) =>
  async (primary, renewals = [0]) =>
    JSON.parse(await run('python3', 'patroni_standby.py', JSON.stringify({ primary, renewals })));

test("in Berth's image, the patched Patroni elects when the lock expires, and never sooner", async ({ ns }) => {
  const run = await start(ns, DEFAULT_POSTGRES_IMAGE);
  const election = electionWith(run);
  const tested = await run('python3', '-c', 'import patroni_site; print("patroni", *patroni_site.TESTED_VERSIONS)');
  expect(await run('patroni', '--version')).toBe(tested);
  expect(await run('python3', '-c', PATCHED)).toBe('demote fetch_node_status recover shutdown stop watch');

  // A frozen primary is waited for in its lock's last seconds, and the other standby is asked in the election.
  expect(await election('hangs')).toEqual({
    decidedAt: 20,
    reachable: [false, true],
    probes: [
      ['primary', 18],
      ['standby', 20],
    ],
  });
  // One that answers or refuses at once is asked again.
  for (const primary of ['answers', 'refuses']) {
    const { decidedAt, probes } = await election(primary);
    expect([decidedAt, ...probes.slice(1)]).toEqual([20, ['primary', 20], ['standby', 20]]);
  }
  // A renewal puts off the election by a whole lock.
  for (const renewal of [3, 17, 19]) {
    const { decidedAt, probes } = await election('answers', [0, renewal]);
    expect(decidedAt).toBe(renewal + 20);
    expect(probes.filter(([, at]) => at < 18)).toEqual([]);
  }
});

test("Berth's image has the extensions and modules for which new databases get it", async ({ ns }) => {
  const run = await start(ns, DEFAULT_POSTGRES_IMAGE);
  const named = async (folder, ending) =>
    (await run('ls', folder)).split('\n').flatMap((file) => (file.endsWith(ending) ? file.replace(ending, '') : []));
  expect((await named('/usr/share/postgresql/17/extension', '.control')).sort()).toEqual(EXTENSIONS);
  expect(await named('/usr/lib/postgresql/17/lib', '.so')).toEqual(expect.arrayContaining(MODULES));
});

test("Spilo's Patroni is of another version, and runs as it is", async ({ ns }) => {
  const run = await start(ns, DEFAULT_DATABASE_IMAGE);
  expect(await run('patroni', '--version')).toBe('patroni 4.0.4');
  expect(await run('python3', '-c', PATCHED)).toBe('');
});
