import { expect, test } from 'vitest';
import { hasGap, matchesOf } from './matches.ts';

const line = (id, text) => ({ id, at: `t${id}`, text });
const FOLLOWED = [line(5, 'error b'), line(6, 'fine'), line(7, 'Error c')];
const FOUND = { lines: [line(1, 'error a'), line(5, 'error b')], matches: 2, searched: 6, until: 't6' };

test("the search's matches are followed by later ones, each once", () => {
  const { lines, count } = matchesOf('ERROR', FOLLOWED, FOUND);
  expect([lines.map(({ text }) => text), count]).toEqual([['error a', 'error b', 'Error c'], '3 of 7 lines']);
  expect(matchesOf('ERROR', FOLLOWED, { ...FOUND, matches: 4 }).count).toBe('5 of 7 lines, the last 3 shown');
});

test('only a search of the whole log says that no line matches', () => {
  const outcomes = [undefined, new Error('Cut.'), { ...FOUND, lines: [], matches: 0 }];
  expect(outcomes.map((found) => matchesOf('absent', FOLLOWED, found).none)).toEqual([
    'Searching the whole log…',
    "No match in the last 3 lines. The rest can't be searched: Cut.",
    'No line matches.',
  ]);
});

test('lines that came after the search and are no longer held call for another', () => {
  expect([hasGap(FOUND, FOLLOWED), hasGap(FOUND, [line(9, 'x')])]).toEqual([false, true]);
});
