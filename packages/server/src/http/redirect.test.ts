import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { localPath } from './redirect.ts';

test('a sign-in never leads to another site', async () => {
  const unit = fc.constantFrom(
    '/',
    '\\',
    '.',
    '..',
    '\t',
    '\r\n',
    '@',
    ':',
    'https:',
    'here',
    'evil.example',
    '%2f',
    '?',
  );
  await fc.assert(
    fc.property(fc.string({ unit }), (next) => {
      expect(new URL(localPath(next), 'https://berth.example').origin).toBe('https://berth.example');
      expect(localPath(next)).toMatch(/^\/[!-~]*$/);
    }),
    { seed: 7, numRuns: 2000 },
  );
  expect(localPath('/history?name=shop')).toBe('/history?name=shop');
});
