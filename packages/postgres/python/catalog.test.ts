import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

const DAY = 86_400;

/** Evaluates a Python expression of `x` for each input, in one process. */
function evaluate(expression, inputs) {
  const script = `import json, sys\nfrom catalog import *\nprint(json.dumps([${expression} for x in json.load(sys.stdin)]))`;
  const options = { cwd: join(import.meta.dirname, 'archive'), input: JSON.stringify(inputs), encoding: 'utf8' };
  return JSON.parse(execFileSync('python3', ['-B', '-c', script], options));
}

/** Days on which a full backup, a differential one or a hole happens. After a hole, the next backup opens a span. */
const catalogs = fc.array(fc.constantFrom('F', 'D', 'D', 'hole'), { minLength: 10, maxLength: 40 }).map((days) => {
  const spans = [];
  for (const [day, kind] of ['F', ...days].entries()) {
    const at = (day + 1) * DAY;
    if (kind === 'hole') spans.at(-1).closed = true;
    else if (spans.at(-1)?.closed !== false) spans.push({ opened: at, backups: [], closed: false, segment: '' });
    if (kind === 'hole') continue;
    spans.at(-1).backups.push({ label: `${day}${kind}`, at, bytes: 1 });
    Object.assign(spans.at(-1), { marked: at + 100, until: at + 200 });
  }
  return { database: 'shop', created: 0, spans };
});

const times = fc.tuple(fc.nat(42), fc.constantFrom(-1, 0, 50, 150, 200, 201)).map(([day, rest]) => day * DAY + rest);

test('exactly the times within the windows can be restored, from a backup before them with no hole between', async () => {
  const cases = await fc.sample(fc.tuple(catalogs, times), { seed: 15, numRuns: 300 });
  const results = evaluate('[summary({"f": x[0]}, None), choose({"f": x[0]}, x[1])]', cases);
  for (const [index, [{ windows }, chosen]] of results.entries()) {
    const [{ spans }, time] = cases[index];
    const window = windows.findIndex(
      ({ from, to }) => Date.parse(from) <= time * 1000 && time * 1000 <= Date.parse(to),
    );
    expect(chosen !== null).toBe(window >= 0);
    const span = spans[window];
    expect(chosen?.backup).toBe(span?.backups.findLast(({ at }) => at <= time).label);
    expect(chosen?.stop).toBe(span && Math.min(time, span.marked));
  }
  expect(results.filter(([, chosen]) => chosen).length).toBeGreaterThan(50);
});

test('expiry changes no restore within the retention, and keeps the full backup of each differential one', async () => {
  const cases = await fc.sample(fc.tuple(catalogs, times, times), { seed: 15, numRuns: 300 });
  const expression =
    '[choose({"f": each}, max(x[1:])) for each in (x[0], expire(x[0], x[1]))] + [backups_of(expire(x[0], x[1]))]';
  for (const [index, [before, after, kept]] of evaluate(expression, cases).entries()) {
    expect(after).toEqual(before);
    expect(kept[0].label).toMatch(/F$/);
    expect(kept.filter(({ label, at }) => label.endsWith('F') && at <= cases[index][1]).length).toBeLessThanOrEqual(1);
  }
});

test('after a failover, each segment is looked for on the timeline that Postgres reads it from', () => {
  const history = '1\t0/FF000060\tno recovery target specified\n\n2\t1/1000000\tno recovery target specified\n';
  const [first, last] = ['0000000100000000000000FE', '000000030000000100000001'];
  expect(evaluate('list(files_between(*x))', [[first, last, history]])[0]).toEqual([
    '00000002.history',
    '00000003.history',
    first,
    '0000000200000000000000FF',
    '000000020000000100000000',
    last,
  ]);
  const unreplicated = '000000010000000100000000';
  expect(
    evaluate(
      'descends_from(*x)',
      [first, unreplicated].map((each) => [each, last, history]),
    ),
  ).toEqual([true, false]);
});

test('a full backup is due weekly, and a differential one daily, after a hole or when asked', () => {
  const catalog = (closed) => ({ spans: [{ closed, backups: [{ label: 'F', at: 0 }] }] });
  const cases = [
    [{ spans: [] }, 0, false],
    [catalog(false), 100, false],
    [catalog(false), 100, true],
    [catalog(true), 100, false],
    [catalog(false), DAY, false],
    [catalog(false), 7 * DAY, false],
  ];
  expect(evaluate('due_backup(x[0], x[1], 14 * DAY, x[2])', cases)).toEqual([
    'full',
    null,
    'diff',
    'diff',
    'diff',
    'full',
  ]);
});
