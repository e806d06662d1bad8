import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import { startPostgres } from '@berth/testing';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { importDirectly } from './direct-import.ts';

let postgres;
let databases = 0;
const asAdmin = (program, ...args) =>
  execa(program, args, { env: postgres.env, encoding: 'buffer', stripFinalNewline: false });
const dumpOf = async (...args) => Buffer.from((await asAdmin('pg_dump', ...args)).stdout);

beforeAll(async () => {
  postgres = await startPostgres();
  const rows = 'CREATE TABLE notes AS SELECT g AS id, md5(g::text) FROM generate_series(1, 5000) g';
  await asAdmin('psql', '-c', `CREATE ROLE app LOGIN; ${rows}; ALTER TABLE notes ADD PRIMARY KEY (id)`);
});
afterAll(() => postgres.remove());

async function emptyDatabase() {
  const env = { ...postgres.env, PGUSER: 'app', PGDATABASE: `target${++databases}` };
  await asAdmin('createdb', '--owner=app', env.PGDATABASE);
  async function client([program, ...args], { input = Readable.from([]), output } = {}) {
    const child = execa(program, args, { env, reject: false });
    await pipeline(input, child.stdin).catch((error) => {
      if (!error.code) throw error;
    });
    const { exitCode, stdout } = await child;
    await output?.(Buffer.from(stdout));
    return exitCode;
  }
  return {
    load: (dump) => importDirectly(Readable.from([dump.subarray(0, 3), dump.subarray(3)]), client),
    query: async (sql) => (await execa('psql', ['-XAtc', sql], { env })).stdout,
  };
}

test.for([
  ['custom', () => dumpOf('--format=custom')],
  ['tar', () => dumpOf('--format=tar')],
  ['gzipped plain', async () => gzipSync(await dumpOf('--no-owner'))],
])("a %s dump fills another operator's database, but only once", async ([, make]) => {
  const [{ load, query }, dump] = [await emptyDatabase(), await make()];
  expect(await load(dump)).toContain('now has 1 table.');
  expect(await query('SELECT count(*) FROM notes')).toBe('5000');
  await expect(load(dump)).rejects.toThrow('The database has tables');
});

test.for([
  [
    'a custom dump that is cut short',
    async () => (await dumpOf('--format=custom')).subarray(0, 20_000),
    'pg_restore failed',
  ],
  ['a plain dump that is cut short', async () => (await dumpOf('--no-owner')).subarray(0, -300), 'cut short'],
  ["a plain dump with another's tables", () => dumpOf(), '--no-owner'],
])('%s leaves nothing', async ([, make, cause]) => {
  const { load } = await emptyDatabase();
  await expect(load(await make())).rejects.toThrow(new RegExp(`${String(cause)}.* now has 0 tables`));
});

test('a script that commits by itself, and then fails, is not said to have left nothing', async () => {
  const { load } = await emptyDatabase();
  const script = 'CREATE TABLE a (); COMMIT; TABLE absent;\n-- PostgreSQL database dump complete\n';
  await expect(load(Buffer.from(script))).rejects.toThrow('now has 1 table.');
});
