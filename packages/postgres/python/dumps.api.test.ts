import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { test } from '../test/job-server.ts';
import { allFeatures, someFeatures } from '../test/schemas.ts';

const SUCCESS = { failed: false, text: '' };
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
    const filtered = await source.sql(`SELECT format('%I.total', schemaname) FROM pg_matviews
      WHERE schemaname IN (SELECT schemaname FROM pg_policies) ORDER BY schemaname`);
    const { failed, text } = await copy.restore();
    expect([failed, text.replace(/^Refresh .* hidden rows from them: (.*)\.$/, '$1')]).toEqual([
      false,
      filtered.replaceAll('\n', ', '),
    ]);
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

test('a dump that is cut short is never handed over, and a restore names a view that it could not fill', async ({
  start,
  folder,
}) => {
  const [source, copy] = [await start('app'), await start('app')];
  await source.sql(
    `CREATE TABLE t AS SELECT n FROM generate_series(1, 50000) n; CREATE MATERIALIZED VIEW v AS SELECT 1 / min(n) AS x FROM t;
    INSERT INTO t VALUES (0); CREATE MATERIALIZED VIEW plain AS SELECT count(*) FROM t;
    CREATE TABLE own AS SELECT 'a' AS tenant; ALTER TABLE own ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
    CREATE POLICY own ON own USING (tenant = current_setting('app.tenant', true));
    SET app.tenant = 'a'; CREATE MATERIALIZED VIEW filtered AS TABLE own`,
    { PGUSER: 'app' },
  );
  const file = join(folder, `${(await source.backUp()).available[0]}.dump`);
  const whole = readFileSync(file);
  writeFileSync(file, whole.subarray(0, -20_000));
  expect(await copy.restore()).toMatchObject({ failed: true });
  expect(await copy.isLoaded()).toBe(false);

  writeFileSync(file, whole);
  const next = await start('app');
  const named = /are empty: public\.v\. .* hidden rows from them: public\.filtered\.$/;
  expect(await next.restore()).toMatchObject({ failed: false, text: expect.stringMatching(named) });
  expect(await next.isLoaded()).toBe(true);
  expect(await next.sql("SELECT reltuples FROM pg_class WHERE relname = 't'")).toBe('50001');
});

test('a backup with rows that Postgres refuses names their table, and no value', async ({ start }) => {
  const [source, copy] = [await start('app'), await start('app')];
  await source.sql(`CREATE TABLE names AS SELECT 'secret'::varchar AS name;
    UPDATE pg_attribute SET atttypmod = 6 WHERE attrelid = 'names'::regclass AND attname = 'name'`);
  await source.backUp();
  expect((await copy.restore()).text).toMatch(/^The rows of names can't be restored: value too long[^"]*$/);
});

test('more tables than one transaction can lock are restored and imported', async ({ start, folder }) => {
  const [source, copy, imported] = [await start('app'), await start('app'), await start('app')];
  // With the default settings, one transaction has no room for 2,500 of these.
  const create =
    "SELECT format('CREATE TABLE t%s (id serial PRIMARY KEY, note text)', generate_series(1, 2500)) \\gexec";
  await source.sql(create, { PGUSER: 'app' });
  const file = join(folder, `${(await source.backUp()).available[0]}.dump`);
  const results = await Promise.all([copy.restore(), imported.load(readFileSync(file))]);
  expect(results).toEqual([SUCCESS, SUCCESS]);
  for (const each of [copy, imported])
    expect(await each.sql("SELECT count(*) FROM pg_indexes WHERE schemaname = 'public'")).toBe('2500');
}, 300_000);

test("a backup and a restore name the server's other databases", async ({ start }) => {
  const [live, copy] = [await start('app'), await start('app')];
  await live.sql('CREATE DATABASE reports');
  expect(await live.backUp()).toMatchObject({ failed: false, leftOut: ['reports'] });
  expect(await copy.restore(live.asLive)).toEqual({
    failed: false,
    text: "The server's other databases stay with the data that is replaced: reports.",
  });
});

test("the spec's roles stay Berth's, and never get the rights of another role of that name", async ({ start }) => {
  const [source, copy] = [await start('app'), await start('app')];
  await source.sql('CREATE ROLE berth_roles; CREATE ROLE reader IN ROLE berth_roles; CREATE ROLE ci CREATEROLE');
  await source.backUp();
  expect(await copy.restore({ SPEC_ROLES: '["reader", "ci"]' })).toMatchObject({
    failed: false,
    leftOut: [expect.stringContaining('ci is now restored_ci')],
  });
  expect(await copy.sql("SELECT pg_has_role('reader', 'berth_roles', 'MEMBER'), to_regrole('ci')")).toBe('t|');
});

test('a dump is found by name or as the latest, with the room that it needs', async ({ start, folder }) => {
  const source = await start('app');
  const locate = (BACKUP) => source.job('locate_dump.py', { BACKUP });
  expect(await locate('latest')).toEqual({ failed: true, text: 'There is no backup latest. The volume has none.' });
  await source.sql('CREATE TABLE t AS SELECT 1 AS n FROM generate_series(1, 300000)');
  const [backup] = (await source.backUp()).available;
  const found = await locate('latest');
  expect(found).toMatchObject({ failed: false, backup });
  expect(found.bytes).toBeGreaterThan(Number(await source.sql("SELECT pg_total_relation_size('t')")));
  expect((await locate('20200101T000000Z')).text).toContain(`The volume has: ${backup}.`);

  writeFileSync(join(folder, `${backup}.json`), '{"own');
  expect(await locate(backup)).toEqual({ failed: true, text: expect.stringContaining('is damaged') });
  rmSync(join(folder, `${backup}.json`));
  expect((await locate(backup)).bytes).toBeGreaterThan(0);
});

test("keep holds across restores, also for dumps from before lineages, and another database's dump goes only by name", async ({
  start,
  folder,
}) => {
  const deleted = await start('app');
  const [foreign] = (await deleted.backUp()).available;
  const first = await start('app');
  const LINEAGE = await first.sql('SELECT system_identifier FROM pg_control_system()');
  const [bare] = (await first.backUp()).available;
  rmSync(join(folder, `${bare}.json`));
  const noted = join(folder, `${(await first.backUp()).available[0]}.json`);
  writeFileSync(noted, JSON.stringify({ ...JSON.parse(readFileSync(noted, 'utf8')), lineage: undefined }));
  await first.backUp();

  const restored = await start('app');
  expect(await restored.restore()).toEqual(SUCCESS);
  const { available } = await restored.backUp(1, { LINEAGE });
  expect(available).toEqual([expect.any(String), foreign]);

  expect(await restored.job('backup.py', { DISCARD: foreign })).toEqual({ ...SUCCESS, available: [available[0]] });
  expect(existsSync(join(folder, `${foreign}.json`))).toBe(false);

  await restored.sql('DROP DATABASE "app db"; CREATE DATABASE "app db"', { PGDATABASE: 'postgres' });
  expect((await restored.backUp(1, { LINEAGE })).available).toEqual([expect.any(String), available[0]]);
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
