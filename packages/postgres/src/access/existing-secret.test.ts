import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { connectionVariables } from './connection.ts';
import { readConnection } from './existing-secret.ts';

const login = { username: 'app', password: 'p@ss' };
const expected = { host: 'db.example', port: '5433', user: 'app', password: 'p@ss', dbname: 'orders', query: '' };
const read = (values, keys?, dbname?) => readConnection(values, { name: 'connection', keys }, dbname);

test("each operator's keys are known", () => {
  const uri = 'postgresql://app:p%40ss@db.example:5433/orders';
  const cloudNativePg = { ...login, host: 'db.example', port: '5433', dbname: 'orders', uri };
  const hybridCloud = { ...login, hostname: 'db.example', port: '5433', dbname: 'orders', sslmode: 'require' };
  expect(read(cloudNativePg)).toEqual(expected);
  expect(read(hybridCloud)).toEqual({ ...expected, query: 'sslmode=require' });
  for (const crossplane of [{ endpoint: 'db.example', port: '5433\n' }, { endpoint: 'db.example:5433' }]) {
    expect(read({ ...login, ...crossplane }, undefined, 'orders')).toEqual(expected);
  }
});

test('a mapping names other keys, and what is missing is said without a value', () => {
  const values = { a: 'db.example:5433', b: 'orders', ...login };
  expect(read(values, { host: 'a', database: 'b' })).toEqual(expected);
  expect(read(values)).toMatch(/^has no host under a known key/);
  expect(read(values, { host: 'c' })).toBe('has no key c');
  expect(read(values, { url: 'password' })).toBe('has no URL in its key password');
});

test('any user, password and database survive DATABASE_URL', async () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1 });
  const connections = fc.record({
    user: text,
    password: text,
    dbname: text.filter((name) => !/^\.\.?$/.test(name)),
    host: fc.constantFrom('db.example', '2001:db8::1'),
  });
  await fc.assert(
    fc.property(connections, (parts) => {
      const connection = { ...parts, port: '5432', query: '' };
      expect(read({ uri: connectionVariables(connection).DATABASE_URL })).toEqual(connection);
    }),
    { seed: 1 },
  );
});
