import { appendFileSync } from 'node:fs';
import { DatabaseDetails } from '@berth/application';
import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { tunedParameters } from '../src/members/parameters.ts';
import { test } from '../test/member-python.ts';

const detailsOf = async (member) =>
  DatabaseDetails.parse((await member.python('import monitor; show(monitor.details())'))[0]);

test("a volume on the node's disk has its claim's size, also while Patroni is away, or else none", async ({
  member,
}) => {
  const script = `
import tempfile, checks
with tempfile.TemporaryDirectory() as volume:
    checks.PGDATA = pathlib.Path(volume, "pgdata")
    checks.PGDATA.mkdir()
    try: show(checks.disk_use())
    except OSError: show(None)
    (checks.PGDATA / "patroni.dynamic.json").write_text(json.dumps({"berth": {"diskBytes": 1 << 20}}))
    show(checks.disk_use()[1])`;
  expect(await member.python(script)).toEqual([null, 2 ** 20]);
});

test('rows are still about right after Postgres has lost its counters', async ({ member }) => {
  const [app, superuser] = [await member.connect(), await member.connect('postgres')];
  const fill = (name, rows) =>
    `CREATE TABLE IF NOT EXISTS ${name} (id int, note text) WITH (autovacuum_enabled = off);
    INSERT INTO ${name} SELECT n, repeat('x', n % 90) FROM generate_series(1, ${rows}) n;`;
  const flush = 'SELECT pg_stat_force_next_flush()';
  await app.query(`${fill('analyzed', 200_000)} ${fill('grown', 10)} ANALYZE analyzed, grown`);
  await app.query(`${fill('grown', 200_000)} ${fill('fresh', 200_000)} ${flush}`);
  await superuser.query('CHECKPOINT; SELECT pg_stat_reset()');
  await app.query(`${['analyzed', 'grown', 'fresh', 'small'].map((name) => fill(name, 3)).join('')} ${flush}`);
  await app.query(`${fill('thinned', 1000)} DELETE FROM thinned WHERE id > 10; ${flush}`);
  await superuser.query('CHECKPOINT');

  const { tables } = await detailsOf(member);
  const about = expect.toSatisfy((rows) => Math.abs(rows - 200_000) < 10_000);
  expect(Object.fromEntries(tables.map(({ name, rows }) => [name, rows]))).toEqual({
    'public.analyzed': about,
    'public.grown': about,
    'public.fresh': about,
    'public.small': 3,
    'public.thinned': 10,
  });
});

test('idle blockers are listed as idle, however many wait for them', async ({ member }) => {
  const [locker, writer, bystander] = await Promise.all([1, 2, 3].map(() => member.connect()));
  const waiters = await Promise.all(Array.from({ length: 30 }, () => member.connect()));
  await bystander.query('CREATE TABLE orders (card text)');
  await locker.query('SELECT pg_advisory_lock(4111)');
  await writer.query("BEGIN; LOCK orders; INSERT INTO orders VALUES ('4111')");
  const waits = waiters.map((each, index) =>
    each.query(index % 2 ? 'TABLE orders' : 'SELECT pg_advisory_xact_lock(4111)'),
  );

  await eventually(async () => {
    const { activity } = await detailsOf(member);
    const of = ({ processID }) => activity.find(({ pid }) => pid === processID);
    expect(activity).toHaveLength(25);
    expect([locker, writer, bystander].map(of)).toMatchObject([
      { state: 'idle', hasAdvisoryLock: true, statement: 'SELECT pg_advisory_lock(?)' },
      { state: 'idle in transaction', statement: 'BEGIN; LOCK orders; INSERT INTO orders VALUES (?)' },
      undefined,
    ]);
    expect(activity.flatMap(({ blockedBy }) => blockedBy)).toEqual(
      expect.arrayContaining([locker.processID, writer.processID]),
    );
  });
  await Promise.all([locker.end(), writer.end(), ...waits]);
});

test("utility statements show without their values, and the pooler's own query doesn't", async ({ member }) => {
  const parameters = Object.entries(tunedParameters({ database: {} }, {}));
  appendFileSync(
    `${member.data}/postgresql.conf`,
    parameters.map(([name, value]) => `${name} = '${value}'\n`).join(''),
  );
  member.restart();
  await member.python('import provision; provision.provision({})');
  const app = await member.connect();
  const statements = [
    "CREATE TABLE orders AS SELECT 'card 4111' AS card",
    "DO $$ BEGIN PERFORM 'card 4111'; END $$",
    "ALTER ROLE app PASSWORD 'card 4111'",
  ];
  for (const statement of statements) await app.query(statement);
  await member.python(`clients.psql("COPY (SELECT 'card 4111') TO STDOUT", PGUSER="app", PGDATABASE="shop")`);
  await app.query('SELECT 1 AS berth_schema, 2');

  const shown = (await detailsOf(member)).statements.map(({ statement }) => statement);
  expect(shown.map((each) => each.split(' ')[0])).toEqual(expect.arrayContaining(['CREATE', 'DO', 'COPY', 'ALTER']));
  expect(shown.join('\n')).not.toMatch(/4111|berth_schema/);
});
