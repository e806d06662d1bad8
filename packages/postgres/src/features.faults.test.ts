import { eventually } from '@berth/testing';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { test } from '../test/database.ts';

const migration =
  'echo $PGHOST $DATABASE_URL | grep -qv pooler && psql -c "CREATE TABLE items (id serial, at vector(2))"';

// Each query and each cancel request goes to the pooler that the Service picks.
const CANCELS = `for i in $(seq 20); do psql -Xc 'SELECT pg_sleep(30)' 2>&1 & done
sleeping="SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
until [ "$(psql "$DIRECT_DATABASE_URL" -XAtc "$sleeping")" = 20 ]; do sleep 0.1; done
kill -INT $(jobs -p); wait`;

test('with a pooler, 1,000 clients work, every cancel arrives, and a switchover or a restart fails no transaction', {
  timeout: 600_000,
}, async ({ ns, shop, cluster }) => {
  const resources = { requests: { memory: '64Mi' }, limits: { memory: '1Gi' } };
  await shop.create(
    { clustersize: 2, pooler: true, extensions: ['vector'], locale: 'de-DE', resources },
    { release: { command: ['bash', '-c', migration] } },
  );
  await shop.ready();
  expect(await shop.query("SELECT '[3,4]'::vector <-> '[0,0]', 'ä' < 'Z', current_setting('shared_buffers')")).toBe(
    '5|t|256MB',
  );
  const {
    DATABASE_URL,
    DIRECT_DATABASE_URL,
    PGUSER: user,
    PGPASSWORD: password,
    PGDATABASE: database,
  } = await ns.secret('shop-db');
  expect([DATABASE_URL, DIRECT_DATABASE_URL].map((url) => new URL(url).hostname.split('.')[0])).toEqual([
    'shop-db-pooler',
    'shop-db',
  ]);
  const crowd =
    'ulimit -n 2000; echo "SELECT * FROM items" | PGSSLMODE=disable pgbench -n -f - -M prepared -c 1000 -j 2 -t 2';
  expect(await shop.shell(crowd)).toContain('actually processed: 2000/2000');

  // The crowd has left a prepared `SELECT *` on every server connection.
  await shop.shell('psql "$DIRECT_DATABASE_URL" -c "ALTER TABLE items ADD note text"');
  await eventually(async () =>
    expect(await shop.shell(crowd.replace('1000', '20'))).toContain('actually processed: 40/40'),
  );
  const show = (name, value) => shop.shell(`PGOPTIONS='-c ${name}=${value}' psql -XAtc 'SHOW ${name}'`);
  expect(await show('default_transaction_read_only', 'on')).toBe('on');
  await expect(show('statement_timeout', '5s')).rejects.toThrow(/unsupported startup parameter.*statement_timeout/);

  await eventually(async () => (await ns.get('deployment', 'shop-db-pooler')).status.readyReplicas === 2);
  expect((await shop.shell(CANCELS)).match(/canceling statement due to user request/g)).toHaveLength(20);

  const { host, port, close } = await cluster.forwardService(ns.name, 'shop-db-pooler', 5432);
  const clients = [1, 2, 3].map(() => new pg.Client({ host, port, user, password, database }));
  const [errors, stopping] = [[], new AbortController()];
  let committed = 0;
  const writers = clients
    .map(async (client) => {
      await client.on('error', (error) => errors.push(error.message)).connect();
      while (!stopping.signal.aborted) {
        await client.query('BEGIN');
        await client.query({ name: 'add', text: 'INSERT INTO items (at) VALUES ($1)', values: ['[1,2]'] });
        await client.query('SELECT pg_sleep(0.1); COMMIT');
        committed++;
      }
    })
    .map((writer) => writer.catch((error) => errors.push(error.message)));
  onTestFinished(() => (stopping.abort(), close()));
  async function primaryAfter(change) {
    await change();
    await shop.ready();
    const before = committed;
    await eventually(() => errors.length > 0 || committed > before + clients.length);
    expect(errors).toEqual([]);
    return (await shop.status()).primary;
  }

  const first = await primaryAfter(() => undefined);
  await primaryAfter(async () => {
    await shop.act('switchover', '1');
    await eventually(async () => ![first, undefined].includes((await shop.status()).primary));
  });
  // A raised limit hands over. A lowered one can't, since the standby would keep the old.
  for (const limit of ['2', '0']) {
    expect(await primaryAfter(() => shop.edit({ parameters: { max_prepared_transactions: limit } }))).toBe(first);
    for (const member of ['shop-db-0', 'shop-db-1'])
      expect(await shop.onMember(member, 'SHOW max_prepared_transactions')).toBe(limit);
  }
  stopping.abort();
  await Promise.all(writers);
  await Promise.all(clients.map((client) => client.end()));
  expect([errors, await shop.query('SELECT count(*) FROM items')]).toEqual([[], String(committed)]);

  await shop.edit({ pooler: null });
  await shop.ready();
  await eventually(async () => expect(await ns.find('deployment', 'shop-db-pooler')).toBeUndefined());
  expect(await shop.shell('echo $PGHOST')).toBe(`shop-db.${ns.name}.svc`);
});

test('roles get their own logins, which outlast a restore, and extensions are installed or refused by name', {
  timeout: 600_000,
}, async ({ ns, shop }) => {
  const as = async (role, query) =>
    shop.shell('psql "$0" -XAtq -v ON_ERROR_STOP=1 -c "$1"', (await ns.secret(`shop-db-${role}`)).DATABASE_URL, query);
  const roles = { analyst: { access: 'read' }, ci: { access: 'write', createDatabase: true } };
  await shop.create({ extensions: ['citext'] });
  await shop.ready();
  await shop.write('a');
  const dump = await shop.backUp();
  await shop.edit({ roles });
  await shop.ready();
  expect((await shop.status()).roles).toEqual({ analyst: 'shop-db-analyst', ci: 'shop-db-ci' });

  await shop.query('CREATE SCHEMA later; CREATE TABLE later.names (id serial, name citext)');
  await as('ci', "INSERT INTO later.names (name) VALUES ('Ada')");
  await as('ci', 'CREATE DATABASE scratch');
  expect(await as('analyst', "SELECT note, name FROM notes, later.names WHERE name = 'ADA'")).toBe('a|Ada');
  for (const forbidden of [
    'BEGIN READ WRITE; DELETE FROM notes',
    'TABLE pg_authid',
    'BEGIN READ WRITE; CREATE TABLE own ()',
  ])
    await expect(as('analyst', forbidden)).rejects.toThrow('permission denied');

  const { DATABASE_URL: ci } = await ns.secret('shop-db-ci');
  await shop.edit({ extensions: ['absent', 'file_fdw'], roles: { ci: null } });
  await eventually(async () =>
    expect((await shop.failing('ChangeRefused')).message).toMatch(
      /absent is refused: the database's image lacks it.*file_fdw is refused: .*the server/,
    ),
  );
  expect(await shop.query('SELECT name FROM later.names')).toBe('Ada');
  await expect(shop.shell('psql "$0" -c ""', ci)).rejects.toThrow('password authentication failed');
  expect(await ns.find('secret', 'shop-db-ci')).toBeUndefined();

  // The dump is from before the role.
  await shop.edit({ extensions: null });
  await shop.act('restore', `${dump}#no-undo`);
  await eventually(async () => expect((await shop.status()).restore?.phase).toBe('Succeeded'), { timeout: 240_000 });
  await shop.ready();
  expect(await eventually(() => as('analyst', "SELECT note, to_regclass('later.names') FROM notes"))).toBe('a|');
  expect((await ns.kubectl('logs', 'shop-db-0')).match(/no action|Lock owner/g).length).toBeLessThan(3);
});
