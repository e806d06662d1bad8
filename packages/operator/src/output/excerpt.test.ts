import { Readable } from 'node:stream';
import { KEPT_OUTPUT_BYTES, MASK } from '@berth/application';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf } from './excerpt.ts';
import { withoutSecrets } from './secrets.ts';

function chunked(text, size) {
  const bytes = Buffer.from(text);
  return Readable.from(
    Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size)),
  );
}

test('a short output is kept whole, and of a long one whole lines from its start and its end', async () => {
  expect(await excerptOf(chunked('größe\nno line end', 3), [])).toEqual({ start: 'größe\nno line end' });
  const log = `NameError: no Shop\n${'  from frame.rb\n'.repeat(100_000)}exit 1\n`;
  const { start, skippedBytes, end } = await excerptOf(chunked(log, 65_536), []);
  expect([start.slice(0, 19), end.slice(0, 6), end.slice(-7)]).toEqual(['NameError: no Shop\n', '  from', 'exit 1\n']);
  expect(Math.max(start.length, end.length)).toBeLessThanOrEqual(KEPT_OUTPUT_BYTES);
  expect(start.length + skippedBytes + end.length).toBe(log.length);
});

test('no part of a secret is kept, wherever a chunk or a cut goes through it', async () => {
  const secret = 'ZQXJ-KWVZ-QJXK-WZVQ';
  const parts = fc.array(fc.record({ gap: fc.nat(15_000), filler: fc.constantFrom('.', '.\n', secret) }), {
    maxLength: 12,
  });
  const property = fc.asyncProperty(parts, fc.integer({ min: 1000, max: 70_000 }), async (all, size) => {
    const log = all.map(({ gap, filler }) => filler.repeat(gap / filler.length) + secret).join('');
    const { start, end = '' } = await excerptOf(chunked(log, size), [secret]);
    expect(start + end).not.toMatch(/[ZQXJKWV]/);
  });
  await fc.assert(property, { seed: 30, numRuns: 100 });
});

test.for([
  ['as JSON', 'a"b\\c-d', '{"value":"a\\"b\\\\c-d"}', `{"value":"${MASK}"}`],
  ['in a URL', 'a/b c&d+e', 'GET /?q=a%2Fb%20c%26d%2Be', `GET /?q=${MASK}`],
  ['in base64', 'hunter-two', 'Basic aHVudGVyLXR3bw', `Basic ${MASK}`],
  ['as the password of a URL', 'redis://me:tops3cret@cache', 'AUTH tops3cret failed', `AUTH ${MASK} failed`],
  ['line by line', 'first-line\nsecond-line\n', 'bad: second-line', `bad: ${MASK}`],
  ['as a word, if it is short', 'shop', 'shop: shopping', `${MASK}: shopping`],
])('a secret is hidden %s', ([, secret, text, shown]) => {
  expect(withoutSecrets(text, [secret])).toBe(shown);
});

test('two secrets that overlap are both hidden', () => {
  expect(withoutSecrets('<abcdefghijkl>', ['abcdefgh', 'efghijkl'])).toBe(`<${MASK}>`);
});

const ascii = (text) => text.replaceAll(/[^ -~]|[<>]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
const base64 = (text, encoding = 'base64') => Buffer.from(text).toString(encoding);

test.for([
  ['JSON in ASCII', (value) => ascii(JSON.stringify(value)).replaceAll('/', '\\/')],
  ['a form', (value) => new URLSearchParams({ v: value }).toString()],
  ['a path', (value) => encodeURI(value).replaceAll("'", '%27')],
  ['base64 after one byte', (value) => base64(`:${value}`)],
  ['a Basic header', (value) => base64(`user:${value}`)],
  ['base64url, with more after it', (value) => base64(`${value}:tail`, 'base64url')],
])('a value is hidden in %s', async ([, encode]) => {
  const values = fc.string({
    unit: fc.constantFrom('🩷', ...'Zq8/+ "\'\\%<é~'.split('')),
    minLength: 20,
    maxLength: 40,
  });
  const property = fc.property(values, (inner) => {
    const value = `Z${inner}q`;
    const shown = withoutSecrets(`before ${encode(value)} after`, [value]);
    expect(shown).toMatch(new RegExp(`^before .{0,8}${RegExp.escape(MASK)}.{0,9} after$`));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a field of a value in JSON is hidden alone too', () => {
  expect(withoutSecrets('bob has inner-998877', ['{"user":"bob","lic":"inner-998877"}'])).toBe(`bob has ${MASK}`);
});
