import { expect, test } from 'vitest';
import { printableLine } from './terminal.ts';

test('a line for a terminal keeps its text, and no control character', () => {
  expect(printableLine(Buffer.from('\x1b[31mGrüße\x1b[2J\ta\rb\r\n'))).toBe('Grüße\ta b');
});
