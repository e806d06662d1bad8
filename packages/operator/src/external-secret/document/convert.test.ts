import { parseEnv } from 'node:util';
import { SourceFailure } from '@berth/guarded-http';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { convert } from './convert.ts';
import { fileOnlyKeys } from './variables.ts';

const read = (body, options = {}) => convert(Buffer.from(body), options);
const dotenv = { type: 'dotenv' };

function refusal(body, options = {}) {
  try {
    read(body, options);
  } catch (error) {
    expect(error).toBeInstanceOf(SourceFailure);
    return error.message;
  }
  throw new Error('The document was accepted');
}

test.for([
  ['{"id":9007199254740993,"v":1.10,"e":1E400,"z":-0}', { id: '9007199254740993', v: '1.10', e: '1E400', z: '-0' }],
  ['{"n":7,"ok":false,"s":"","none":null}', { n: '7', ok: 'false', s: '', none: '' }],
  ['{"db":{"port":5,"2":1.0,"1":null},"hosts":["a", "b"]}', { db: '{"port":5,"2":1.0,"1":null}', hosts: '["a","b"]' }],
  ['{"pem":"a\\nb\\n","u":"\\ud83d\\ude00\\/"}', { pem: 'a\nb\n', u: '😀/' }],
  ['{"data":{"data":{"k":"v"},"a/b":1}}', { k: 'v' }, { path: 'data.data' }],
  ['{"a.b":[{"k":"v"}]}', { k: 'v' }, { path: 'a.b.0' }],
  ['{"constructor":"a","toString":"b"}', { constructor: 'a', toString: 'b' }],
  [
    'pin: 0071\nflag: no\nday: 2026-01-02\nhex: 0x1F\nup: True\n',
    { pin: '0071', flag: 'no', day: '2026-01-02', hex: '0x1F', up: 'True' },
  ],
  ['%YAML 1.1\n---\nflag: no\ntime: 1:30\n', { flag: 'no', time: '1:30' }],
  ['007: a\nnull: b\n1.10: c', { '007': 'a', null: 'b', '1.10': 'c' }],
  [
    'a:\nb: ~\nc: null\nd: "null"\ne: !!str null\nf: !!int 007',
    { a: '', b: '', c: '', d: 'null', e: 'null', f: '007' },
  ],
  ['db: {port: 5, pin: 0071, v: 1.10, s: "5", on: yes}', { db: '{"port":5,"pin":"0071","v":1.10,"s":"5","on":"yes"}' }],
  ['pem: |\n  a\n  b\n', { pem: 'a\nb\n' }],
  ['pem: |\r\n  a\r\n  b\r\n', { pem: 'a\nb\n' }],
  ['\uFEFFa: 1\r\nb: zwölf\r\n', { a: '1', b: 'zwölf' }],
  ['# note\ra: 1\rb: 2\r', { a: '1', b: '2' }],
  ['---\na: 1\n---\n', { a: '1' }],
  ['{a: 1}', { a: '1' }],
  ['base: &b {x: 1, y: 2}\nuse: {<<: *b, y: 3}', { x: '1', y: '3' }, { path: 'use' }],
  ['# note\nexport A=1\nB="x y"\n', { A: '1', B: 'x y' }, dotenv],
  ['A=p#ss=$HOME\\n # why\nB= # none\nC=#c\nD = d ', { A: 'p#ss=$HOME\\n', B: '', C: '#c', D: 'd' }, dotenv],
  ['\uFEFFA="a\r\nb\\n\\"\\d" # c\r\nB=\'\\n"\'\r\n', { A: 'a\nb\n"\\d', B: '\\n"' }, dotenv],
])('%j arrives as written', ([body, values, options]) => {
  expect(read(body, options).values).toEqual(values);
});

test('a key named __proto__ is a key like any other', () => {
  expect(Object.entries(read('{"__proto__":{"a":1}}').values)).toEqual([['__proto__', '{"a":1}']]);
});

test.for([
  ['{"tls/key":"hunter2","ok":"y"}', 'key tls/key (line 1)'],
  ['{"..data":"hunter2"}', 'key ..data'],
  ['PASSWORD=hunter2: x', 'key on line 1'],
  ['{"a":"1","a":"hunter2"}', 'repeated key a'],
  ['a: 1\n"a": hunter2', 'repeated key a (line 2)'],
  ['A=1\n\nA=hunter2', 'repeated key A (line 3)', dotenv],
  ['', 'empty document'],
  ['{}', 'empty document'],
  ['# hunter2\n', 'empty document'],
  ['# hunter2\n', 'empty document', dotenv],
  ['<html><body>Sign in: hunter2</body></html>', 'no mapping of keys to values'],
  ['["hunter2"]', 'no mapping of keys to values'],
  ['A=hunter2', 'set type: dotenv'],
  ['{"password":"hunter2" oops}', 'line 1, column 23'],
  ['{"a":"hunter2",\n"b":', 'line 2, column 5'],
  ['{"a":"hunter2",\n}', 'line 2, column 1: a comma follows the last item'],
  ['{"a":["hunter2",]}', 'a comma follows the last item'],
  ['{"a":"hunter2"} {}', 'line 1, column 17'],
  ['a: hunter2', 'not valid JSON', { type: 'json' }],
  ['a: 1\nb: "hunter2', 'line 2, column'],
  ['```json\n{"a":"hunter2"}\n```', 'Markdown'],
  ['// note\n{"a":"hunter2"}', 'invalid comment'],
  ['a:\u00a0hunter2\nb: 1', 'no-break space'],
  ['a: !hunter2', 'put the value in quotes'],
  ['a: &hunter2', 'put the value in quotes'],
  ['a: *hunter2', 'put the value in quotes'],
  ['a: {{ hunter2 }}', 'used as a key'],
  ['a: &a [*a]', 'no anchor'],
  ['a: 1\n---\nb: hunter2', 'second document'],
  ['A=1\nhunter2', 'line 2, column 1', dotenv],
  ['A="hunter2', 'never closed', dotenv],
  ['A="hunter"2', 'follows the closing quote', dotenv],
  ['{"a":"\\ud83d"}', 'surrogate'],
  ['{"a":"hunter2"}', 'nothing at the path b', { path: 'b' }],
  ['{"a":"hunter2"}', 'path a is no mapping', { path: 'a' }],
  [Buffer.from('a: zwölf', 'latin1'), 'not UTF-8'],
])('%j is refused with "%s", and without its values', ([body, cause, options]) => {
  expect(refusal(body, options)).toContain(cause);
  expect(refusal(body, options)).not.toContain('hunter2');
});

describe('limits', () => {
  const nested = (depth) => `{"a":${'['.repeat(depth - 1)}1${']'.repeat(depth - 1)}}`;
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

  test.for(['json', 'yaml'])('%s may nest 32 levels, and no more', (type) => {
    expect(read(nested(32), { type }).values.a).toHaveLength(63);
    expect(refusal(nested(33), { type })).toContain('32 levels');
    expect(refusal(nested(400_000), { type })).toContain('32 levels');
    expect(refusal(`{"a":[${'1,'.repeat(400_000)}1]}`, { type })).toContain('20000 values');
  });

  test('aliases are bounded in number and in what they expand to', () => {
    const laughs = lines(12, (level) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(8)}]`);
    expect(refusal(`l0: &l0 x\n${laughs}`)).toContain('20000 values');
    expect(refusal(`a: &a x\nb: [${'*a,'.repeat(101)}]`)).toContain('100 aliases');
    expect(refusal(`a: &a ${'x'.repeat(600_000)}\nb: *a`)).toContain('1 MiB');
  });

  test('a document may have 2000 keys, and no more', () => {
    expect(
      Object.keys(
        read(
          lines(2000, (index) => `K${index}=v`),
          dotenv,
        ).values,
      ),
    ).toHaveLength(2000);
    expect(
      refusal(
        lines(2001, (index) => `K${index}=v`),
        dotenv,
      ),
    ).toContain('2000 keys');
  });

  test('a quoted dotenv value may fill the whole document', () => {
    expect(read(`A="${'x\\n'.repeat(340_000)}"`, dotenv).values.A).toHaveLength(680_000);
  });

  test('a NUL or a length past the limit of Linux makes a key file-only', () => {
    const longest = 'x'.repeat(128 * 1024 - 3);
    expect(fileOnlyKeys({ a: longest, b: `${longest}x`, c: 'a\0b', d: 'a\nb' })).toEqual(['b', 'c']);
  });
});

describe('for any document', () => {
  const check = (...args) => fc.assert(fc.property(...args), { seed: 4, numRuns: 300 });
  const key = fc.stringMatching(/^[A-Za-z_][A-Za-z0-9_]{0,10}$/);
  const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constantFrom('no', '007', '~', 'null', '1e3'));
  const strings = (value) => fc.dictionary(key, value, { minKeys: 1, noNullPrototype: true });
  const quote = (value) => `"${value.replaceAll(/["\\]/g, '\\$&').replaceAll('\r', '\\r')}"`;

  test('strings survive each format, and the format makes no difference', () => {
    return check(strings(text), (values) => {
      const json = read(JSON.stringify(values));
      expect(json.values).toEqual(values);
      expect(read(stringify(values))).toEqual(json);
      expect(
        read(
          Object.entries(values)
            .map(([name, value]) => `${name}=${quote(value)}`)
            .join('\n'),
          dotenv,
        ),
      ).toEqual(json);
    });
  });

  test('numbers keep their spelling, also when nested', () => {
    const number = fc.stringMatching(/^-?(0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?([eE][+-]?[0-9]{1,3})?$/);
    return check(number, fc.constantFrom('json', 'yaml'), (digits, type) => {
      expect(read(`{"a": ${digits}, "b": [ ${digits} ]}`, { type }).values).toEqual({ a: digits, b: `[${digits}]` });
    });
  });

  test('a nested value becomes compact JSON', () => {
    return check(fc.array(fc.jsonValue({ maxDepth: 4 })), (value) => {
      expect(read(JSON.stringify({ value }, null, 2)).values.value).toBe(JSON.stringify(value));
    });
  });

  test('the order of keys, at any depth, does not count as a change, and a changed value does', () => {
    const reversed = (object) => Object.fromEntries(Object.entries(object).reverse());
    return check(strings(text), (values) => {
      const { canonical } = read(JSON.stringify({ ...values, 'in.side': values }));
      expect(read(JSON.stringify(reversed({ ...values, 'in.side': reversed(values) }))).canonical).toBe(canonical);
      expect(read(JSON.stringify({ ...values, 'in.side': { ...values, '-': 1 } })).canonical).not.toBe(canonical);
    });
  });

  test("plain dotenv reads as it does in Node's own parser", () => {
    const value = fc.tuple(fc.constantFrom('', '"', "'"), fc.stringMatching(/^[\w:/=$@+. -]{0,20}$/));
    return check(strings(value), (values) => {
      const body = Object.entries(values)
        .map(([name, [mark, word]]) => `${name}=${mark}${word.trim()}${mark}\n`)
        .join('');
      expect(read(body, dotenv).values).toEqual({ ...parseEnv(body) });
    });
  });

  test('damage gives values or a refusal of our own, which holds no value', () => {
    const samples = [['{"a":"hunter2","b":[1]}'], ['a: hunter2\nb:\n  - 1\n'], ['A="hunter2"\nB=1\n', dotenv]];
    return check(fc.constantFrom(...samples), fc.nat(22), fc.string({ maxLength: 3 }), ([body, options], at, junk) => {
      try {
        read(body.slice(0, at) + junk + body.slice(at + 1), options);
      } catch (error) {
        expect(error).toBeInstanceOf(SourceFailure);
        expect(error.message).not.toContain('hunter2');
      }
    });
  });
});

test.for(['A=1\nB=2\n', '# settings\nA=1\n\n# more\nB="x: y"\n', 'export A="a: b"\n', 'A=1\nB=a: b\nC=[\n'])(
  'the dotenv file %j without a type suggests one',
  (text) => expect(() => convert(Buffer.from(text))).toThrow('set type: dotenv'),
);

test.for([
  ['data', { PIN: '1' }],
  ['data.data', { data: { PIN: '1' }, metadata: { version: 3 } }],
] as const)("Vault's answer without a path names the path %s", ([path, data]) => {
  const answer = Buffer.from(JSON.stringify({ request_id: 'a1', lease_id: '', lease_duration: 0, data }));
  expect(() => convert(answer)).toThrow(`Set path: ${path}.`);
  expect(convert(answer, { path }).values).toEqual({ PIN: '1' });
});
