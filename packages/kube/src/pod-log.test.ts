import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LogUnavailable, podLogLines } from './pod-log.ts';

const AT = '2026-01-01T00:00:00.500000000Z';
const parse = async (chunks, longest) => (await Array.fromAsync(podLogLines(chunks, longest))).flat();

test('every byte of a log survives, wherever its chunks end', async () => {
  const line = fc.uint8Array().map((bytes) => Buffer.from(bytes).toString('latin1').replaceAll('\n', ''));
  await fc.assert(
    fc.asyncProperty(fc.array(line), line, fc.integer({ min: 1, max: 80 }), async (whole, unfinished, size) => {
      const lines = [...whole.map((each) => `${each}\n`), unfinished];
      const log = lines.map((each) => `${AT} ${each}`).join('');
      const parsed = await parse(log.match(new RegExp(`[^]{1,${size}}`, 'g')));
      expect(parsed.map(({ text }) => text)).toEqual(lines);
    }),
    { seed: 1 },
  );
});

test("times sort as text, whatever the node's time zone, and a line without one has the last", async () => {
  const lines = await parse(['2026-01-01T02:00:00.5+02:00 a\nits rest\n2026-01-01T00:00:01Z b\n']);
  expect(lines.map(({ at }) => at)).toEqual([AT, AT, '2026-01-01T00:00:01.000000000Z']);
});

test.for(['', `${AT} a\n`])("kubelet's complaint after %j is an error, and no line of the app", async (before) => {
  const complaint = 'unable to retrieve container logs';
  await expect(parse([before, complaint])).rejects.toEqual(new LogUnavailable(complaint));
});

test('of an endless line only the start is held', async () => {
  const [long, next] = await parse([`${AT} `, ...Array(100).fill('x'.repeat(100)), `\n${AT} next\n`], 150);
  expect([long.text, next.text]).toEqual([`${'x'.repeat(200)}\n`, 'next\n']);
});
