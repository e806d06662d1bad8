import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startPostgres } from '@berth/testing';
import * as fc from 'fast-check';
import { test as base, expect } from 'vitest';
import { allFeatures, contentsOf, scriptFor, someFeatures } from '../test/schemas.ts';

/** A server as Berth leaves it: an empty database, and its owner. */
async function server(folder, owner) {
  const postgres = await startPostgres('postgres');
  const database = `${owner} db`;
  const env = {
    ...postgres.env,
    PGDATABASE: database,
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONPATH: join(import.meta.dirname, 'archive'),
  };
  const exec = async (file, args, more = {}) =>
    (await promisify(execFile)(file, args, { cwd: folder, env: { ...env, ...more } })).stdout;
  const sql = async (script, more) =>
    (await exec('bash', ['--norc', '-c', 'psql -XAtq -v ON_ERROR_STOP=1 <<<"$0"', script], more)).trim();
  await sql(`CREATE ROLE ${owner} LOGIN PASSWORD 'own'; CREATE DATABASE "${database}" OWNER ${owner}`, {
    PGDATABASE: 'postgres',
  });
  async function job(script, more) {
    const log = join(folder, 'message');
    const failed = await exec('python3', [join(import.meta.dirname, 'jobs', script)], {
      TERMINATION_LOG: log,
      ...more,
    }).then(
      () => false,
      (error) => (error.stderr.includes('Traceback') ? Promise.reject(error) : true),
    );
    return { failed, ...JSON.parse(readFileSync(log, 'utf8')) };
  }
  return {
    sql,
    path: env.PATH,
    remove: () => postgres.remove(),
    fill: (schemas) => sql(scriptFor(schemas, { database, owner })),
    contents: () => contentsOf((file, ...args) => exec(file, args), owner),
    backUp: (keep = 7, more = {}) => job('backup.py', { KEEP: String(keep), ...more }),
    restore: () =>
      job('restore.py', { BACKUP: 'latest', APP_USER: owner, APP_DATABASE: database, PGDATABASE: 'postgres' }),
  };
}

const test = base.extend({
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'berth-dumps-'));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  start: async ({ folder }, use) => {
    const servers = [];
    await use(async (owner) => servers[servers.push(await server(folder, owner)) - 1]);
    for (const each of servers) each.remove();
  },
});

const SUCCESS = { failed: false, text: expect.stringMatching(/^The database was filled from the backup \w+\.$/) };
const generated = await fc.sample(fc.tuple(someFeatures, fc.constantFrom('app', 'clerk')), {
  seed: 11,
  numRuns: Number(process.env.BERTH_SCHEMAS ?? 3),
});

test.for([[allFeatures, 'clerk'], ...generated].map((each, index) => [index, ...each]))(
  'generated database %i is the same after a backup and a restore',
  async ([, schemas, owner], { start }) => {
    const [source, copy] = [await start('app'), await start(owner)];
    await source.fill(schemas);
    expect(await source.backUp()).toMatchObject({ failed: false });
    expect(await copy.restore()).toMatchObject(SUCCESS);
    expect(await copy.contents()).toEqual(await source.contents());
  },
);

test('a dump of release 0.1, which has no list of roles, restores, and so does a dump of that copy', async ({
  start,
  folder,
}) => {
  const [source, copy, third] = [await start('app'), await start('clerk'), await start('app')];
  const features = [
    'an untrusted extension',
    'a trusted extension',
    'a policy',
    'grants',
    "the superuser's table and view",
  ];
  await source.fill([{ ...allFeatures[0], features }]);
  rmSync(join(folder, `${(await source.backUp()).available[0]}.json`));
  expect(await copy.restore()).toMatchObject(SUCCESS);
  expect(await copy.sql('SELECT count(*) FROM sales0.t', { PGUSER: 'clerk' })).toBe('2');
  expect(await copy.sql('SET ROLE "Odd ""Name"""; SELECT note FROM sales0.t')).toBe('first');

  await copy.backUp();
  expect(await third.restore()).toMatchObject(SUCCESS);
  expect(await third.contents()).toEqual(await copy.contents());
});

test("a dump gains no superuser's rights", async ({ start }) => {
  const [source, copy] = [await start('app'), await start('app')];
  await source.sql(
    `CREATE FUNCTION raise_rights() RETURNS bool LANGUAGE plpgsql AS $$ BEGIN
      RESET SESSION AUTHORIZATION; RESET ROLE; ALTER ROLE app SUPERUSER; RETURN true;
    EXCEPTION WHEN OTHERS THEN RETURN false; END $$;
    CREATE FUNCTION tried(int) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT public.raise_rights()';
    CREATE TABLE t (a int CHECK (tried(a) IS NOT NULL), raised bool GENERATED ALWAYS AS (tried(a)) STORED);
    INSERT INTO t VALUES (1); CREATE INDEX ON t (tried(a)); CREATE MATERIALIZED VIEW v AS SELECT tried(1)`,
    { PGUSER: 'app' },
  );
  await source.sql(`CREATE ROLE boss SUPERUSER REPLICATION LOGIN; GRANT postgres, pg_execute_server_program TO app;
    CREATE FUNCTION who() RETURNS name SECURITY DEFINER LANGUAGE sql SET log_statement = 'all' AS 'SELECT current_user'`);
  await source.backUp();
  expect(await copy.restore()).toMatchObject(SUCCESS);
  expect(await copy.sql('SELECT raised, who() FROM t', { PGUSER: 'app' })).toBe('f|berth_restore');
  expect(await copy.sql('SELECT rolname FROM pg_roles WHERE rolsuper OR rolreplication')).toBe('postgres');
  expect(await copy.sql("SELECT count(*) FROM pg_auth_members WHERE member = 'app'::regrole")).toBe('0');
  expect(await copy.sql("SELECT rolcanlogin FROM pg_roles WHERE rolname = 'berth_restore'")).toBe('f');
});

test('a restore is whole or nothing, happens once, and names a view that it could not fill', async ({
  start,
  folder,
}) => {
  const [source, copy] = [await start('app'), await start('app')];
  await source.sql(
    `CREATE TABLE t AS SELECT n FROM generate_series(1, 50000) n; CREATE MATERIALIZED VIEW v AS SELECT 1 / min(n) AS x FROM t;
    INSERT INTO t VALUES (0)`,
    { PGUSER: 'app' },
  );
  const file = join(folder, `${(await source.backUp()).available[0]}.dump`);
  const whole = readFileSync(file);
  writeFileSync(file, whole.subarray(0, -20_000));
  expect(await copy.restore()).toMatchObject({ failed: true });
  expect(await copy.sql("SELECT to_regclass('t')")).toBe('');

  writeFileSync(file, whole);
  expect(await copy.restore()).toMatchObject({ failed: false, text: expect.stringContaining('are empty: public.v.') });
  await copy.sql('INSERT INTO t VALUES (-1)');
  expect(await copy.restore()).toMatchObject({ failed: false });
  expect(await copy.sql('SELECT count(*) FROM t')).toBe('50002');
});

test("a new database never expires another's dumps, and a lower keep frees space although the dump fails", async ({
  start,
  folder,
}) => {
  const earlier = await start('app');
  const [first] = (await earlier.backUp()).available;
  renameSync(join(folder, `${first}.dump`), join(folder, '20200101T000000Z.dump'));
  rmSync(join(folder, `${first}.json`));
  const foreign = (await earlier.backUp(1)).available;
  expect(foreign).toHaveLength(2);

  const later = await start('app');
  await later.backUp(2);
  await later.backUp(2);
  const { available } = await later.backUp(2);
  expect(available.slice(2)).toEqual(foreign);

  // pg_dump writes to a device that is always full. macOS has none, and gets the message alone.
  const script =
    process.platform === 'darwin'
      ? 'echo "pg_dump: error: could not write to output file: No space left on device" >&2; exit 1'
      : 'PATH=${PATH#*:} exec pg_dump --file=/dev/full';
  writeFileSync(join(folder, 'pg_dump'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const full = await later.backUp(1, { PATH: [folder, later.path].join(':') });
  expect(full).toEqual({
    failed: true,
    available: [available[0], ...foreign],
    text: expect.stringContaining('Raise backup.size'),
  });
  expect(readdirSync(folder).filter((name) => name.endsWith('.partial'))).toEqual([]);
});
