import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test as base, expect } from 'vitest';

const SWEEP = `
import generations, json, sys
sweeper, order = generations.Sweeper(), json.loads(sys.argv[1])
while "swept" not in sweeper.step(order): pass
print(json.dumps(sweeper.report["kept"]))`;

const test = base.extend({
  volume: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), 'berth-volume-'));
    const env = { ...process.env, PGDATA: join(root, 'pgdata'), POSTGRES_MAJOR: '17', PYTHONPATH: '../shared' };
    const run = (command, args, more) =>
      execFileSync(command, args, {
        cwd: join(import.meta.dirname, 'member'),
        env: { ...env, ...more },
        encoding: 'utf8',
      });
    await use({
      root,
      /** Makes a data folder in each, with the text that is given. */
      fill(folders) {
        for (const [folder, text] of Object.entries(folders)) {
          mkdirSync(join(root, folder, 'global'), { recursive: true });
          writeFileSync(join(root, folder, 'global/pg_control'), text);
        }
      },
      note: (generation) => writeFileSync(join(root, 'generation'), generation),
      contents: () =>
        Object.fromEntries(
          globSync('**/pg_control', { cwd: root }).map((path) => [
            dirname(dirname(path)),
            readFileSync(join(root, path), 'utf8'),
          ]),
        ),
      sweep: (order) =>
        JSON.parse(
          run('python3', ['-Bc', SWEEP, JSON.stringify(order)])
            .trim()
            .split('\n')
            .at(-1),
        ),
      prepare: (generation) => run('bash', ['prepare_data.sh'], { GENERATION: generation }),
    });
    rmSync(root, { recursive: true });
  },
});

test('only the generations that the order leaves out are removed', ({ volume }) => {
  const staying = { pgdata: 'live', 'generations/kept': 'kept', 'generations/next.partial': 'next' };
  volume.fill({
    ...staying,
    'generations/old': 'x',
    'generations/failed.partial': 'x',
    'generations/kept.removed': 'x',
  });
  expect(volume.sweep({ run: 'first', keep: ['kept', 'next'] })).toEqual(['kept']);
  expect(volume.contents()).toEqual(staying);
});

test.for([
  ['has no data', {}, 'first'],
  ['is another', { pgdata: 'live' }, 'second'],
])('no whole generation is removed while the one to run %s', ([, live, run], { volume }) => {
  volume.fill({ ...live, 'generations/only': 'only' });
  expect(volume.sweep({ run, keep: [] })).toEqual(['only']);
});

test.for([
  ['has not begun', { pgdata: 'old', 'generations/new': 'new' }, undefined],
  ['has set the old data aside', { 'generations/first': 'old', 'generations/new': 'new' }, undefined],
  ['has noted the new generation', { 'generations/first': 'old', 'generations/new': 'new' }, 'new'],
  ['has ended', { 'generations/first': 'old', pgdata: 'new' }, 'new'],
])('an exchange that %s can go on, and go back', ([, folders, noted], { volume }) => {
  volume.fill(folders);
  if (noted) volume.note(noted);
  volume.prepare(noted ? 'first' : 'new');
  volume.prepare('new');
  expect(volume.contents()).toEqual({ pgdata: 'new', 'generations/first': 'old' });
  volume.prepare('first');
  expect(volume.contents()).toEqual({ pgdata: 'old', 'generations/new': 'new' });
});

test("data that comes in doesn't bring the settings of its day, and a restart keeps the present ones", ({ volume }) => {
  const settings = () => globSync('**/patroni.dynamic.json', { cwd: volume.root });
  volume.fill({ pgdata: 'old', 'generations/new': 'new' });
  writeFileSync(join(volume.root, 'generations/new/patroni.dynamic.json'), '{"berth": {"diskBytes": 1}}');
  volume.prepare('new');
  expect(settings()).toEqual([]);
  writeFileSync(join(volume.root, 'pgdata/patroni.dynamic.json'), '{}');
  volume.prepare('new');
  expect(settings()).toEqual(['pgdata/patroni.dynamic.json']);
});
