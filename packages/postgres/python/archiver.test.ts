import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const DAY = 86_400;
const IN_USE = expect.stringContaining('is writing to the archive');

function simulate(stories, stored = {}) {
  const script = join(import.meta.dirname, '../test/simulated_archive.py');
  const options = { input: JSON.stringify({ stories, stored }), encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  return JSON.parse(execFileSync('python3', ['-B', script], options));
}

/** Steps are separated by commas. Gives the answers of those that have one. */
function tell(story, stored = {}) {
  const word = (text) => (/^[\d{]/.test(text) ? JSON.parse(text.replaceAll(';', ',')) : text);
  const steps = story.split(',').map((step) => step.trim().split(' ').map(word));
  return simulate([steps], stored)[0].filter((answer) => answer !== null);
}

describe('generations', () => {
  const restored = 'start p, wait 1000, seed p p2, wait 1000, start p p2';

  test('a candidate is invisible until it is live, and the latest from that moment, with no new backup', () => {
    expect(tell('start p, wait 1000, seed p p2, wait 100, lose p, resume n')).toEqual(['p1']);
    const [report, latest] = tell(`${restored}, report p, lose p, resume n`);
    expect([report.windows.length, report.backups.length, latest]).toEqual([2, 2, 'p2']);
  });

  test('after an undo and its undo, each time gives the data that was live then', () => {
    const undone = `${restored}, wait 1000, start p p1`;
    expect(tell(`${undone}, lose p, resume n`)).toEqual(['p1']);
    const times = [3500, 2500, 1500, 500].map((ago) => `at p ${ago}`).join();
    const [report, ...folders] = tell(`${undone}, wait 1000, start p p2, wait 1000, report p, ${times}, resume p`);
    expect(folders).toEqual(['p1', 'p2', 'p1', 'p2', 'p2']);
    expect(report).toEqual({ since: expect.any(String), windows: expect.any(Array), backups: expect.any(Array) });
    expect([report.windows.length, report.backups.length]).toEqual([4, 2]);
  });

  test('the data of one generation can be asked for', () => {
    const search = (folder) => `search p {"from":"own";"folder":"${folder}"}`;
    expect(tell(`${restored}, ${search('p1')}, ${search('p3')}`)).toEqual(['p1', expect.stringMatching(/no longer/)]);
    expect(tell(`start p p1-branch, wait 1000, start p p10, wait 1000, ${search('p1')}`)).toEqual(['p1-branch']);
  });

  test('replaced data lasts a whole retention, and an abandoned candidate expires too', () => {
    const story = `${restored}, seed p p3, wait ${13.9 * DAY}, stored, wait ${0.2 * DAY}, stored, wait ${DAY}, stored`;
    expect(tell(story)).toEqual([['p1', 'p2', 'p3'], ['p2', 'p3'], ['p2']]);
  });
});

describe('an archive has one writer', () => {
  const production = 'start p, wait 1000';
  const returned = `${production}, lose p, wait 1000, start d, wait 1000, start p, wait 1000`;
  const copy = expect.objectContaining({ isCopy: true });
  const writer = expect.not.objectContaining({ isCopy: true });

  test('a drill stalls while production runs, also through a failover, unless a person says so', () => {
    expect(tell(`${production}, resume d, start p, resume d, resume d p, resume d d`)).toEqual([
      IN_USE,
      IN_USE,
      IN_USE,
      'p1',
    ]);
  });

  test('a lost database is succeeded by itself, and at once if it ended in good order or is the same Application', () => {
    const waited = (story) => {
      const [before, folder, after] = tell(`${production}, ${story}, time`);
      return [folder, after > before];
    };
    expect(['lose p, time, resume n', 'end p, time, resume n', 'lose p, time, resume p'].map(waited)).toEqual([
      ['p1', true],
      ['p1', false],
      ['p1', false],
    ]);
    const successor = `${production}, end p, start n, wait 1000, report n, at n 1500, wait ${15 * DAY}, stored`;
    expect(tell(successor)).toEqual([writer, 'p1', ['n1']]);
  });

  test('a drill that began while production was away becomes a copy when it returns', () => {
    expect(tell(`${returned}, report p, report d, at p 1500, resume d`)).toEqual([writer, copy, 'p1', 'd1']);
    expect(tell(`${returned}, end d, wait 1000, lose p, resume p, resume n`)).toEqual(['p1', 'p1']);
    const unaware = `${production}, lose p, wait 100, start d, wait 1000, end d, start p, wait 100, lose p`;
    expect(tell(`${unaware}, resume p, resume n`)).toEqual(['p1', 'p1']);
  });

  test('a clone of a running database is a copy from its first moment, also if that one is idle', () => {
    for (const before of ['commit p', 'run 600']) {
      const answers = tell(`${production}, ${before}, clone d, run 5, report d, lose p, search c {"from":"source"}`);
      expect(answers.slice(-2)).toEqual([copy, 'p1']);
    }
    const claimed = `${production}, clone d, wait 1000, claim d, wait 1000, report p, report d`;
    expect(tell(claimed)).toEqual([copy, writer]);
  });

  test('a clone of a lost database succeeds it, and what that one wrote last can still be restored', () => {
    const recovered = `${production}, commit p, wait 100, lose p, clone d, wait 1000, report d, at d 1500, lose d, resume n`;
    expect(tell(recovered)).toEqual([writer, 'p1', 'd1']);
    expect(tell(`${production}, lose p, clone d, wait 1000, start p, wait 1000, report p, report d`)).toEqual([
      writer,
      copy,
    ]);
  });

  test('of two that start at once, one is a copy, and neither expires the other', () => {
    const story = `start p, start d, wait ${40 * DAY}, report p, report d, end d, wait ${40 * DAY}, stored`;
    expect(tell(story)).toEqual([writer, copy, ['d1', 'p1']]);
  });

  test('if the copy has outlived the writer, a person chooses, and the copy never takes over by itself', () => {
    const outlived = `${returned}, lose p, wait 1000`;
    expect(tell(`${outlived}, lose d, resume n, resume n p, resume n d`)).toEqual([
      expect.stringMatching(/^Two databases wrote to this archive at once: p \(from .*\) and d \(from /),
      'p1',
      'd1',
    ]);
    const [n, d, stored] = tell(`${outlived}, start n, wait ${20 * DAY}, wait 1000, report n, report d, stored`);
    expect([n, d, stored]).toEqual([writer, copy, ['d1', 'n1']]);
  });

  test('a person can give the archive to another database, and back', () => {
    const given = `${returned}, claim d, wait 1000`;
    expect(tell(`${given}, report p, report d, at d 3500, lose d, wait 1000, resume n`)).toEqual([
      copy,
      writer,
      'p1',
      'd1',
    ]);
    expect(tell(`${given}, claim p, wait 1000, report p, report d`)).toEqual([writer, copy]);
  });

  test('catalogs that name no writer read as before, and their database goes on in them', () => {
    const folder = (opened, until) => ({
      version: 1,
      created: opened - 10,
      database: 'shop',
      major: '17',
      restoreFrom: null,
      request: null,
      spans: [
        {
          opened,
          until,
          marked: until,
          segment: '0'.repeat(24),
          backups: [{ label: `0${opened}.0000F`, at: opened, bytes: 1 }],
        },
      ],
    });
    const stored = { p1: folder(1e9 - 4000, 1e9 - 3000), p2: folder(1e9 - 2000, 1e9 - 100) };
    const [latest, earlier, report] = tell('resume n, at n 3500, start p p2, wait 100, report p', stored);
    expect([latest, earlier, report, report.windows.length, report.backups.length]).toEqual(['p2', 'p1', writer, 2, 2]);
  });
});

describe('an idle database', () => {
  /** Gives the answers after ten idle minutes, in the last five of which nothing was written. */
  function afterRest(story) {
    const [, written, ...answers] = tell(`start p, run 300, run 300, ${story}`);
    expect(written).toBe(0);
    return answers;
  }
  const within = (seconds, hasCommit = true) => ({ hasCommit, seconds: expect.toSatisfy((each) => each < seconds) });

  test('writes a few catalogs an hour, and archives its next commit as soon as ever', () => {
    const [hourly, , copy] = afterRest('run 3600, commit p, run 31, lose p, copy c');
    expect(hourly).toBeLessThanOrEqual(5);
    expect(copy).toEqual(within(50));
  });

  test('keeps its archive, and is succeeded as soon as ever once it is lost', () => {
    expect(afterRest('resume d, resume d')).toEqual([IN_USE, IN_USE]);
    const [before, folder, after] = afterRest('lose p, time, resume n, time');
    expect([folder, after - before < 50]).toEqual(['p1', true]);
    expect(afterRest('end p, time, resume n, time')).toSatisfy(([began, , ended]) => began === ended);
  });

  test('keeps it against a drill that began and ended while it was away', () => {
    const [report, folder] = afterRest(
      'lose p, start d, wait 100, end d, start p, wait 100, report p, lose p, resume n',
    );
    expect([report.isCopy, folder]).toEqual([undefined, 'p1']);
  });

  test('can be restored to any second, also with keys that only read', () => {
    expect(afterRest('at p 5')).toEqual(['p1']);
    expect(afterRest('copy c 5')).toEqual([within(35)]);
    expect(afterRest('reader c, copy c 5')).toEqual([within(900)]);
    expect(afterRest('reader c, commit p, copy c')).toEqual([within(35)]);
    expect(afterRest('reader c, copy c')).toEqual([within(50)]);
  });

  test('is not taken to have stayed idle when it falls silent', () => {
    const refused = expect.stringContaining("doesn't hold that time");
    expect(afterRest('commit p, lose p, wait 10, copy c 5, reader r, copy r 5')).toEqual([refused, refused]);
  });
});

test('nothing that a restore within the retention needs is ever deleted, nor a folder that was live within it', async () => {
  const [name, generation] = [fc.constantFrom('p', 'p', 'd', 'n'), fc.integer({ min: 1, max: 3 })];
  const event = fc.oneof(
    fc.tuple(fc.constantFrom('start', 'lose', 'end', 'claim'), name),
    fc.tuple(name, generation).map(([each, number]) => ['start', each, `${each}${number}`]),
  );
  const days = fc.constantFrom(0.01, 1, 3, 6, 13);
  const samples = await fc.sample(fc.array(fc.tuple(event, days), { minLength: 8, maxLength: 12 }), {
    seed: 28,
    numRuns: 60,
  });
  const stories = samples.map((steps) => [
    ['start', 'p'],
    ...steps.flatMap(([each, length]) => [each, ['audited', length * DAY]]),
  ]);
  const kinds = new Set();
  for (const [index, answers] of simulate(stories).entries()) {
    for (const { before, after, missing, deleted } of answers.filter(Boolean)) {
      expect({ after, missing }, JSON.stringify(stories[index])).toEqual({ after: before, missing: [] });
      for (const { what, isOwn, byCopy, idle } of deleted) {
        kinds.add(`${isOwn ? 'own' : "predecessor's"} ${what}`);
        expect(byCopy && !isOwn).toBe(false);
        if (what === 'folder') expect(idle).toBeGreaterThan(14 * DAY - 60);
      }
    }
  }
  expect(kinds).toEqual(new Set(['own backup', 'own folder', "predecessor's folder"]));
});

test('after a failure in the midst of a base backup, commits are archived without waiting for its end', () => {
  const [, copy] = tell('start p, wait 1000, stumble_in_backup p, run 5, commit p, copy c');
  expect(copy.hasCommit).toBe(true);
});
