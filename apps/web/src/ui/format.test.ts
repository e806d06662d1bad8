import { expect, test } from 'vitest';
import { readyOf, withLocalTimes } from './format.ts';

test("a time in a message is told in the reader's zone, but not one that is a value to type", () => {
  const told = (message) => withLocalTimes(message, 'en-GB', 'Europe/Berlin');
  expect(told('Failing since 2026-12-01T23:30:00Z. Pods keep')).toMatch(
    /^Failing since 2 Dec 2026.* 00:30:00 CET\. Pods keep$/,
  );
  const literal = 'Set time: "2026-12-01T23:30:00Z" or restore=2026-12-01T23:30:00Z, not 2026-13-01T23:30:00Z';
  expect(told(literal)).toBe(literal);
});

test('no more pods count as ready than are wanted', () => {
  expect([readyOf(1, 2), readyOf(3, 2)]).toEqual(['1 of 2 ready', '2 of 2 ready, and 1 extra']);
});
