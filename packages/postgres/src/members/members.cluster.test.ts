import { randomUUID } from 'node:crypto';
import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { ON_SPILO, test } from '../../test/database.ts';

const roles = async (shop) => (await shop.status()).members.map(({ role }) => role).sort();

// A reload during a clone or a start has two of Patroni's threads write postgresql.conf.
const RELOAD = /Reloading PostgreSQL|Failed to reload/;
const logBeforeStart = async (ns, member) =>
  (await ns.kubectl('logs', member)).split('database system is ready to accept')[0];

test('three members replicate, fail over without Berth, and scale down to a member that was asynchronous', async ({
  cluster,
  ns,
  shop,
  operator,
}) => {
  await operator.restart(ON_SPILO);
  await shop.create({ clustersize: 3 });
  await shop.ready();
  expect(await ns.exec('shop-db-0', 'cat', '/proc/1/comm')).toBe('dumb-init');
  await shop.write('a');
  expect(await roles(shop)).toEqual(['primary', 'standby', 'synchronous']);
  expect(await shop.sql('SELECT pg_is_in_recovery()')).toBe('f');
  const onStandby = 'psql -XAt -h "${PGHOST/-db./-db-ro.}" -c "SELECT pg_is_in_recovery(), note FROM notes"';
  await eventually(async () => expect(await shop.shell(onStandby)).toBe('t|a'));
  const { primary: first } = await shop.status();
  const replication = 'SELECT state, sync_state FROM pg_stat_replication ORDER BY 2';
  expect(await shop.onMember(first, replication)).toBe('streaming|async\nstreaming|sync');
  for (const { name } of (await shop.status()).members) expect(await ns.kubectl('logs', name)).not.toMatch(RELOAD);
  await eventually(async () => (await ns.get('poddisruptionbudget', 'shop-db')).status.disruptionsAllowed === 1);

  await operator.stop();
  await ns.delete('pod', first);
  await eventually(async () => (await ns.get('configmap', 'shop-db-leader')).metadata.annotations.leader !== first);
  await shop.write('b');
  await operator.start();
  await eventually(async () => ![first, undefined].includes((await shop.status()).primary));
  await shop.ready();

  // The worst start for a scale-down: the member that stays may lack commits.
  if ((await shop.status()).primary === 'shop-db-0') {
    await shop.act('switchover', 'now');
    await eventually(async () => ![undefined, 'shop-db-0'].includes((await shop.status()).primary));
    await shop.ready();
  }
  // Patroni makes the other standby synchronous while this one can't stream, and has no reason to change back.
  const thaw = await cluster.freezeContainer({ namespace: ns.name, pod: 'shop-db-0' });
  try {
    await shop.onMember(
      (await shop.status()).primary,
      "SELECT pg_terminate_backend(pid) FROM pg_stat_replication WHERE application_name = 'shop-db-0'",
    );
    await eventually(async () => (await shop.status()).members.slice(1).some(({ role }) => role === 'synchronous'));
  } finally {
    await thaw();
  }
  await eventually(async () =>
    expect((await shop.status()).members[0]).toMatchObject({ role: 'standby', state: 'streaming' }),
  );
  await shop.write('c');
  await shop.edit({ clustersize: 1 });
  await shop.ready();
  expect((await shop.status()).members).toEqual([
    { name: 'shop-db-0', role: 'primary', state: 'running', ready: true },
  ]);
  await shop.write('d');
  expect(await shop.notes()).toEqual(['a', 'b', 'c', 'd']);
  expect(await shop.rollouts()).toBe(1);
});

test('a member whose volume is too stale is rebuilt, and a frozen primary is replaced', async ({
  cluster,
  ns,
  shop,
}) => {
  await shop.create({ clustersize: 2, parameters: { wal_keep_size: '16MB', max_slot_wal_keep_size: '0' } });
  await shop.ready();
  await shop.write('a');
  await shop.edit({ clustersize: 1 });
  await shop.ready();
  for (const note of ['b', 'c', 'd', 'e']) {
    await shop.write(note);
    await shop.onMember('shop-db-0', 'SELECT pg_switch_wal(); CHECKPOINT');
  }

  await shop.edit({ clustersize: 2 });
  await shop.ready();
  expect(await ns.kubectl('logs', 'shop-db-1')).toContain('too far behind to catch up');

  const thaw = await cluster.freezeContainer({ namespace: ns.name, pod: 'shop-db-0' });
  try {
    await eventually(async () => (await shop.status()).primary === 'shop-db-1');
    await shop.write('f');
  } finally {
    await thaw();
  }
  await shop.ready();
  expect(await roles(shop)).toEqual(['primary', 'synchronous']);
  expect(await shop.notes()).toEqual(['a', 'b', 'c', 'd', 'e', 'f']);
});

test("a member that is still being cloned reloads for Patroni's passwords, and not for the app's", async ({
  ns,
  shop,
}) => {
  const allowClones = (until) => shop.onMember('shop-db-0', `ALTER ROLE replicator VALID UNTIL '${until}'`);
  const holdClone = async (clustersize) => {
    const member = `shop-db-${clustersize - 1}`;
    await allowClones('2000-01-01');
    await shop.edit({ clustersize });
    await eventually(async () => expect(await ns.kubectl('logs', member)).toContain('password authentication failed'));
    return member;
  };
  const deliverSecret = (member) =>
    eventually(async () => {
      // kubelet refreshes a mounted Secret when its pod changes.
      await ns.patch('pod', member, { metadata: { annotations: { refreshed: randomUUID() } } });
      const { revision } = await ns.secret('shop-db-admin');
      expect(await ns.exec(member, 'cat', '/etc/berth/admin/revision')).toBe(revision);
    });
  const withPassword = (POSTGRES_PASSWORD) => ({
    secret: { metadata: { name: 'login' }, stringData: { POSTGRES_PASSWORD } },
  });
  await shop.create(withPassword('first-s3cret'));
  await shop.ready();
  await shop.write('a');

  const second = await holdClone(2);
  await shop.edit(withPassword('second-s3cret'));
  await eventually(async () => (await ns.secret('shop-db')).PGPASSWORD === 'second-s3cret');
  await deliverSecret(second);
  await allowClones('infinity');
  await shop.ready();
  expect(await logBeforeStart(ns, second)).not.toMatch(RELOAD);

  const third = await holdClone(3);
  await ns.delete('secret', 'shop-db-admin');
  await deliverSecret(third);
  await deliverSecret(second);
  await deliverSecret('shop-db-0');
  await allowClones('infinity');
  await shop.ready();
  // This standby has streamed all along, and its next connection needs the new password.
  const reconnect = 'PGPASSFILE=/tmp/pgpass psql -XAtw -h "$0" -U replicator postgres -c "SELECT 1"';
  const entry = await ns.exec(second, 'cut', '-d:', '-f1', '/tmp/pgpass');
  await eventually(async () => expect(await ns.exec(second, 'bash', '-c', reconnect, entry)).toBe('1'));
  expect(await shop.onMember(third, 'SELECT pg_is_in_recovery()')).toBe('t');
  expect(await shop.notes()).toEqual(['a']);
});
