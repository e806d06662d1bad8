import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { startPostgres } from '@berth/testing';
import { afterAll, expect, test } from 'vitest';

const postgres = await startPostgres('postgres');
afterAll(() => postgres.remove());

const run = (command, input, env) =>
  spawnSync(command[0], command.slice(1), { input, env: { ...postgres.env, ...env }, maxBuffer: 2 ** 26 });

function sql(script, env) {
  const { status, stdout, stderr } = run(['psql', '-XAtq', '-v', 'ON_ERROR_STOP=1'], script, env);
  if (status !== 0) throw new Error(String(stderr));
  return String(stdout).trim();
}

// The rows and the function look like the lines that an import leaves out.
const LOOKALIKE =
  "ALTER TABLE x OWNER TO y;\n-- Name: x; Type: ACL; Schema: -; Owner: y\n\\connect other\nGrüße, it's $1";
sql('CREATE ROLE app LOGIN; CREATE ROLE elsewhere; CREATE DATABASE source OWNER elsewhere');
sql(
  `CREATE EXTENSION citext; ALTER SCHEMA public OWNER TO elsewhere; SET ROLE elsewhere; CREATE SCHEMA sales;
  CREATE TABLE sales.notes (id serial PRIMARY KEY, note citext);
  INSERT INTO sales.notes (note) SELECT md5(n::text) FROM generate_series(1, 2000) n;
  INSERT INTO sales.notes (note) VALUES ($$${LOOKALIKE}$$);
  CREATE FUNCTION said() RETURNS text LANGUAGE sql AS $f$ SELECT $$\n${LOOKALIKE}$$ $f$;
  CREATE VIEW counted AS SELECT count(*) FROM sales.notes; GRANT SELECT ON counted TO postgres;
  ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO postgres`,
  { PGDATABASE: 'source' },
);
const CONTENTS = 'TABLE counted; SELECT said(); SELECT md5(string_agg(note, id::text ORDER BY id)) FROM sales.notes';
const expected = sql(CONTENTS, { PGDATABASE: 'source' });
const dump = (...flags) => run(['pg_dump', ...flags, 'source']).stdout;

let databases = 0;
function target() {
  const env = { PGDATABASE: `target${++databases}`, PGUSER: 'app' };
  sql(`CREATE DATABASE ${env.PGDATABASE} OWNER app`);
  return {
    sql: (script) => sql(script, env),
    load(bytes, ...flags) {
      const { status, stderr } = run(
        ['python3', '-B', join(import.meta.dirname, 'client/import_dump.py'), ...flags],
        bytes,
        env,
      );
      return { status, stderr: String(stderr).slice(0, 500) };
    },
  };
}

test.for([
  ['custom', () => dump('--format=custom')],
  ['tar', () => dump('--format=tar')],
  ['plain', () => dump()],
  ['plain, gzipped', () => gzipSync(dump())],
  ['plain, with a byte order mark', () => Buffer.concat([Buffer.from('\uFEFF'), dump()])],
  ['plain, with Windows line ends', () => Buffer.from(String(dump()).replaceAll('\n', '\r\n'))],
  ['plain, of INSERT statements', () => dump('--inserts')],
  ['plain, with --create and --clean', () => dump('--create', '--clean', '--if-exists')],
  ['plain, with --clean', () => dump('--clean')],
  ['plain, in Latin-1', () => dump('--encoding=LATIN1')],
])("a dump that is %s is imported whole, and the app's role owns it", ([, make]) => {
  const shop = target();
  expect(shop.load(make())).toEqual({ status: 0, stderr: '' });
  expect(shop.sql(CONTENTS)).toBe(expected);
  expect(shop.sql("SELECT DISTINCT relowner::regrole FROM pg_class WHERE relname IN ('notes', 'counted')")).toBe('app');
});

test.for([
  ['is cut short', () => dump().subarray(0, -20_000), /cut short/],
  ['is a cut archive', () => dump('--format=custom').subarray(0, -20_000), /cut short|can't read/],
  ['is a cut gzip file', () => gzipSync(dump()).subarray(0, -4), /gzip file is cut short/],
  ['is UTF-16', () => Buffer.from(`\uFEFF${dump().toString()}`, 'utf16le'), /UTF-16/],
  ['is from pg_dumpall', () => run(['pg_dumpall']).stdout, /pg_dumpall/],
  ['is empty', () => Buffer.alloc(0), /no dump of pg_dump/],
])('a file that %s is refused, and --replace drops nothing', ([, make, cause]) => {
  const shop = target();
  shop.sql('CREATE TABLE kept AS SELECT 7');
  expect(shop.load(make(), '--replace')).toEqual({ status: 1, stderr: expect.stringMatching(cause) });
  expect(shop.sql("TABLE kept; SELECT to_regnamespace('sales')")).toBe('7');
});

test('existing tables are dropped only with --replace', () => {
  const shop = target();
  shop.sql('CREATE TABLE earlier ()');
  expect(shop.load(dump())).toEqual({ status: 1, stderr: expect.stringContaining('add --replace') });
  for (const _ of [1, 2]) expect(shop.load(dump(), '--replace')).toEqual({ status: 0, stderr: '' });
  expect(shop.sql(`${CONTENTS}; SELECT to_regclass('earlier')`)).toBe(expected);
});
