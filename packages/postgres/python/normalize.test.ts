import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

function normalize(statements) {
  const script = 'import json, sys, normalize; print(json.dumps([*map(normalize.normalize, json.load(sys.stdin))]))';
  const options = { cwd: join(import.meta.dirname, 'member'), input: JSON.stringify(statements), encoding: 'utf8' };
  return JSON.parse(execFileSync('python3', ['-B', '-c', script], options));
}

test('a statement keeps its shape and its names', () => {
  const statement = `SELECT "O'Neil 1", t2.a$b FROM t2 /* user 7 */ WHERE a = 'it''s' AND b IN (-1.5e+3, $1)\n AND c = $x$ ' $x$ -- 8`;
  expect(normalize([statement])).toEqual([`SELECT "O'Neil 1", t2.a$b FROM t2 WHERE a = ? AND b IN (-?, $1) AND c = ?`]);
});

test('no value is left, however it is quoted and wherever Postgres cuts the text', async () => {
  const text = fc
    .array(fc.constantFrom('ZZ', '77', "'", '"', '\\', '$$', '--', '/*', '*/', '\n', ' '))
    .map((parts) => `ZZ${parts.join('')}ZZ`);
  const value = fc.oneof(
    text.map((each) => `'${each.replaceAll("'", "''")}'`),
    text.map((each) => `E'${each.replaceAll(/['\\]/g, '\\$&')}'`),
    // With standard_conforming_strings off.
    text.map((each) => `'${each.replaceAll(/['\\]/g, '\\$&')}'`),
    text.map((each) => `$q$${each}$q$`),
    text.map((each) => `/* ${each.replaceAll('*', '')} /* ZZ */ ZZ */`),
    text.map((each) => `-- ${each.replaceAll('\n', '')}\n`),
    fc.constantFrom('77', '7.7e-77', '.77', '0x77', '77_77', "x'77'", "U&'ZZ'"),
  );
  const statement = fc
    .tuple(fc.array(value, { minLength: 1 }), fc.nat(200))
    .map(([values, cut]) => `SELECT ${values.join(', ')}`.slice(0, cut + 10));
  const results = normalize(await fc.sample(statement, { seed: 16, numRuns: 3000 }));
  expect(results).toHaveLength(3000);
  expect(results.filter((each) => /Z|7/.test(each))).toEqual([]);
});
