import { expect, test } from 'vitest';
import { findLines, MOST_MATCHES } from './search.ts';

const log = (length, textOf) => [Array.from({ length }, (_, index) => ({ at: `t${index}`, text: textOf(index) }))];

test('a search finds the first line of a long log, whatever its case and colours', async () => {
  const lines = log(2600, (index) => (index === 0 ? 'No \x1b[31mConfig\x1b[0m' : 'fine'));
  expect(await findLines(lines, 'no CONFIG')).toEqual({
    lines: [{ at: 't0', text: 'No Config' }],
    matches: 1,
    searched: 2600,
    until: 't2599',
  });
});

test.for([
  [1, MOST_MATCHES],
  [10_000, 100],
])('of too many matches of %i characters, it counts all and gives the newest %i', async ([size, kept]) => {
  const text = 'x'.repeat(size);
  const { lines, matches } = await findLines(
    log(2600, () => text),
    'x',
  );
  expect([matches, lines.length, lines.at(-1).at]).toEqual([2600, kept, 't2599']);
});
