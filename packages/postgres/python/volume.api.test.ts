import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, cpSync, existsSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FOLDER, quickVolume, volume } from '../test/volume.ts';

test('one file comes back alone, a restore can be undone, and half of one is put back', async () => {
  const { run, write, files, repository } = volume();
  write({ 'a/größe [1]*.txt': 'odd', 'a/größe 1.txt': 'old', 'lost+found/kept': '' });
  const { snapshot: SNAPSHOT } = await run('backup');
  write({ 'a/größe [1]*.txt': null, 'a/größe 1.txt': 'new', added: 'later' });
  const present = files();

  const file = { SNAPSHOT, RESTORE_PATH: '/a/größe [1]*.txt' };
  expect(await run('check', file)).toEqual({});
  expect((await run('check', { SNAPSHOT, RESTORE_PATH: '/a/gr' })).failure).toContain('no such file');
  const { undo, snapshots } = await run('restore', { ...file, OPERATION: 'one' });
  expect(snapshots.filter((each) => !each.endsWith(' u'))).toEqual([expect.stringContaining(SNAPSHOT)]);
  expect(files()).toEqual({ ...present, 'a/größe [1]*.txt': 'odd' });
  await run('restore', { ...file, SNAPSHOT: undo, OPERATION: 'two' });
  expect(files()).toEqual(present);

  // The snapshot from before is taken, and the restore then fails.
  expect(await run('restore', { SNAPSHOT: 'deadbeef', OPERATION: 'three' })).toHaveProperty('failure');
  write({ added: 'half' });
  expect((await run('backup')).failure).toContain('middle of a restore');
  await run('revert');
  expect(files()).toEqual(present);

  await run('restore', { SNAPSHOT, OPERATION: 'four' });
  expect(files()).toEqual({ 'a/größe [1]*.txt': 'odd', 'a/größe 1.txt': 'old', 'lost+found/kept': '' });
  rmSync(join(repository, 'data'), { recursive: true });
  expect(await run('check', { SNAPSHOT })).toHaveProperty('failure');
});

test('a snapshot of many files fails its check for its own damage, and not for that of another', async () => {
  const { run, write, repository } = quickVolume();
  const packs = () => globSync(join(repository, 'data/*/*'));
  async function backUp() {
    write(Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`a/${n}`, randomBytes(1000).toString('hex')])));
    return { SNAPSHOT: (await run('backup')).snapshot };
  }
  const [first, earlier] = [await backUp(), packs()];
  const second = await backUp();
  expect(await run('check', second)).toEqual({});

  const [largest] = packs()
    .filter((pack) => !earlier.includes(pack))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  const bytes = readFileSync(largest);
  bytes[100_000] ^= 1;
  chmodSync(largest, 0o600);
  writeFileSync(largest, bytes);
  expect(await run('check', first)).toEqual({});
  expect(await run('check', second)).toHaveProperty('failure');
});

test("a new volume gets its own archive's files, or else its source's, and one that has files keeps them", async () => {
  const { run, write, files, repository } = volume();
  const PASSPHRASE = 'sesame\n';
  write({ upload: 'one' });
  expect(await run('fill', { PASSPHRASE })).toMatchObject({ snapshots: [expect.any(String)] });

  write({ upload: null });
  expect((await run('fill', { PASSPHRASE: 'other' })).failure).toContain('another passphrase');
  const source = `${repository}-source`;
  cpSync(repository, source, { recursive: true });
  expect(await run('fill', { PASSPHRASE })).toMatchObject({ isCopy: false });
  expect(files()).toEqual({ upload: 'one' });

  write({ upload: null });
  const copy = { REPOSITORY: '', SOURCE_REPOSITORY: source, SOURCE_PASSPHRASE: 'sesame' };
  expect(await run('fill', { ...copy, SOURCE_TIME: '1' })).not.toHaveProperty('restored');
  expect(await run('fill', copy)).toMatchObject({ isCopy: true });
  write({ upload: 'mine' });
  await run('fill', copy);
  expect([files(), existsSync(source)]).toEqual([{ upload: 'mine' }, true]);
});

test('a day of snapshots stays, then one a day and those asked for, and always the newest', () => {
  const kept = (ages, retentionDays) =>
    execFileSync(
      'python3',
      [
        '-B',
        '-c',
        `from retention import *
all = [Snapshot(name, 100 * DAY - int(name.strip("rui")) * 3600, {"r": ["requested"], "u": ["undo"], "i": ["inconsistent"]}.get(name[-1], [])) for name in "${ages}".split()]
print(*(each.id for each in all if each not in expired(all, 100 * DAY, ${retentionDays} * DAY)), end="")`,
      ],
      { cwd: FOLDER, encoding: 'utf8' },
    );
  expect(kept('1 23 25 30 31r 32u 49 60 73 80r 90u 99', 3)).toBe('1 23 25 31r 32u 49 73');
  expect(kept('500u 600 700', 3)).toBe('600');
  expect(kept('1i 25i 26i 30 31 99i 500i', 3)).toBe('1i 25i 30 99i');
  expect(kept('1i 99i 500 600', 3)).toBe('1i 99i 500');
});
