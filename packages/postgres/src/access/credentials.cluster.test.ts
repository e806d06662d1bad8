import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { databaseApp, test } from '../../test/database.ts';

const AWKWARD = `p'"\\ $(id) \`id\` ;-- %41@:/?#&é😀\n`;

test('the app logs in with SCRAM and TLS, as an owner who is no superuser, and Berth then stays quiet', async ({
  ns,
  shop,
  operator,
}) => {
  await shop.create();
  await shop.ready();
  const self = 'SELECT rolsuper, rolcreaterole, rolreplication, system_user FROM pg_roles WHERE rolname = current_user';
  expect(await shop.query(self)).toBe('f|f|f|scram-sha-256:app');
  const { data } = await ns.get('configmap', 'shop-db-ca');
  const verified = 'echo "$0" >/tmp/ca; PGSSLMODE=verify-full PGSSLROOTCERT=/tmp/ca psql -XAt -c "SELECT 1"';
  expect(await shop.shell(verified, data['ca.crt'])).toBe('1');
  await expect(shop.shell('PGPASSWORD=wrong psql -c ""')).rejects.toThrow('password authentication failed');

  const admin = await ns.secret('shop-db-admin');
  const environment = await shop.shell('env');
  for (const key of ['superuser-password', 'replication-password', 'api-password']) {
    expect(environment).not.toContain(admin[key]);
  }
  const restart = 'exec 3<>/dev/tcp/127.0.0.1/8008; printf "POST /restart HTTP/1.0\\r\\n\\r\\n" >&3; head -1 <&3';
  expect(await ns.exec('shop-db-0', 'bash', '-c', restart)).toContain('401');

  await operator.idle();
  operator.writes.length = 0;
  await operator.restart();
  const renewed = async () => (await ns.get('configmap', 'shop-db-leader')).metadata.resourceVersion;
  const before = await renewed();
  await eventually(async () => (await renewed()) !== before);
  await operator.idle();
  expect(operator.writes).toEqual([]);

  // Repairs.
  const { PGPASSWORD } = await ns.secret('shop-db');
  await shop.write('a');
  await ns.patch('secret', 'shop-db', { stringData: { PGPASSWORD: 'edited' } });
  await eventually(async () => (await ns.secret('shop-db')).PGPASSWORD === PGPASSWORD);
  await ns.patch('service', 'shop-db', { spec: { selector: { role: 'replica' } } });
  await eventually(async () => (await ns.get('service', 'shop-db')).spec.selector.role === 'primary');
  await ns.patch('statefulset', 'shop-db', { spec: { template: { spec: { nodeSelector: { disk: 'none' } } } } });
  await eventually(async () => !(await ns.get('statefulset', 'shop-db')).spec.template.spec.nodeSelector);
  const [member] = await shop.memberUids();
  for (const kind of ['service', 'secret', 'statefulset']) await ns.delete(kind, 'shop-db');
  await eventually(async () => ![member, undefined].includes((await shop.memberUids())[0]));
  await shop.ready();
  expect(await shop.notes()).toEqual(['a']);
  expect(await shop.rollouts()).toBe(1);

  await operator.stop();
  for (const name of ['shop-db', 'shop-db-admin']) await ns.delete('secret', name);
  await operator.start();
  await eventually(async () => (await shop.rollouts()) === 2);
  await shop.ready();
  expect((await ns.secret('shop-db')).PGPASSWORD).not.toBe(PGPASSWORD);
  expect(await shop.notes()).toEqual(['a']);
  for (const value of [PGPASSWORD, admin['superuser-password']]) expect(operator.said).not.toContain(value);
});

test('any name and password work, and a new password is in Postgres before the app rolls', async ({ ns, operator }) => {
  const app = databaseApp(ns, 'my-app');
  const [dbname, user] = [`db="DE123"; DROP/%`, `clerk'; --`];
  await app.create({
    configmap: { metadata: { name: 'settings' }, data: { POSTGRES_DB: dbname, EXTRA: 'kept' } },
    secret: { metadata: { name: 'login' }, stringData: { POSTGRES_USER: user, POSTGRES_PASSWORD: 'first-s3cret' } },
  });
  await app.ready();
  await app.write('a');
  expect(await app.sql('SELECT current_database(), current_user')).toBe(`${dbname}|${user}`);
  expect(await app.shell('echo "$EXTRA $POSTGRES_PASSWORD"')).toBe('kept first-s3cret');

  const worksInPostgres = (password) =>
    ns.exec(
      'my-app-db-0',
      'env',
      `PGPASSWORD=${password}`,
      `PGDATABASE=${dbname}`,
      'psql',
      '-h',
      '127.0.0.1',
      '-U',
      user,
      '-c',
      '',
    );
  await app.edit({ secret: { metadata: { name: 'renamed' }, stringData: { POSTGRES_PASSWORD: AWKWARD } } });
  await eventually(async () => (await ns.secret('my-app-db')).PGPASSWORD === AWKWARD, { interval: 20 });
  await worksInPostgres(AWKWARD);
  await app.ready();
  expect(await app.notes()).toEqual(['a']);
  await expect(worksInPostgres('first-s3cret')).rejects.toThrow('password authentication failed');
  expect(await ns.find('secret', 'login')).toBeUndefined();

  await app.edit({ secret: null, configmap: null, passwordSecretRef: { name: 'mine', key: 'password' } });
  await app.failing('PasswordSecretMissing');
  await ns.create({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'mine' },
    stringData: { password: 'third-s3cret' },
  });
  await eventually(async () => (await ns.secret('my-app-db')).PGPASSWORD === 'third-s3cret');
  await app.ready();
  const rollouts = await app.rollouts();
  await ns.patch('secret', 'mine', { stringData: { password: 'fourth-s3cret' } });
  await eventually(async () => (await app.shell('echo "$PGPASSWORD"')) === 'fourth-s3cret');
  await app.ready();
  expect(await app.rollouts()).toBe(rollouts + 1);
  expect(await app.notes()).toEqual(['a']);
  expect([await ns.find('secret', 'renamed'), await ns.find('configmap', 'settings')]).toEqual([undefined, undefined]);
  const everything = operator.said + (await ns.kubectl('logs', 'my-app-db-0')) + (await ns.kubectl('get', 'events'));
  expect(everything).not.toMatch(/s3cret|%41@/);
});
