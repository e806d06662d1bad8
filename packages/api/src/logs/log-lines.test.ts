import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LONGEST_LINE, logLines } from './log-lines.ts';

const AT = '2026-01-02T03:04:05.123456789Z';
const linesOf = async (chunks) => (await Array.fromAsync(logLines(Readable.from(chunks)))).flat();

test('lines come out the same wherever the chunks end', async () => {
  const log = `${AT} one\r\n${AT} \n${AT} 2026-01-01T00:00:00Z two\nno time\n${AT} unfinished`;
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(log.length)), async (cuts) => {
      const chunks = [0, ...cuts.sort((a, b) => a - b)].map((cut, index, all) => log.slice(cut, all[index + 1]));
      expect(await linesOf(chunks)).toEqual([
        { at: AT, text: 'one' },
        { at: AT, text: '' },
        { at: AT, text: '2026-01-01T00:00:00Z two' },
        { at: AT, text: 'no time' },
        { at: AT, text: 'unfinished' },
      ]);
    }),
    { seed: 3 },
  );
});

test('an endless line is cut, and the next is whole', async () => {
  const lines = await linesOf([...Array(100).fill('x'.repeat(10_000)), '\nnext\n']);
  expect(lines.map(({ text }) => text)).toEqual([`${'x'.repeat(LONGEST_LINE)}…`, 'next']);
});

test("the runtime's error is not shown as the app's output", async () => {
  await expect(linesOf(['unable to retrieve container logs'])).rejects.toThrow(
    "The node can't give this log, and says: unable to retrieve container logs",
  );
});
