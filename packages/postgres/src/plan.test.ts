import { findCondition, labelsFor } from '@berth/application';
import { decode } from '@berth/plan';
import { expect, test } from 'vitest';
import { MemoryCluster } from '../../operator/test/memory-cluster.ts';
import { application } from '../../operator/test/operator.ts';

/** `facts` are put on the claim of a database that has been made before. */
async function planFor(spec, facts) {
  const cluster = new MemoryCluster();
  if (facts) {
    await cluster.settle(application('shop', { database: true }));
    cluster.objects.get('PersistentVolumeClaim/data-shop-db-0').metadata.annotations['delivion.io/data'] =
      JSON.stringify(facts);
  }
  const { problem } = await cluster.settle(application('shop', { database: { spec } }));
  const [connection, policy] = ['Secret/shop-db', 'NetworkPolicy/shop-db'].map((id) => cluster.objects.get(id));
  return { connection, policy, readiness: problem, inline: cluster.ids.filter((id) => /\/(settings|login)$/.test(id)) };
}

const configmap = { metadata: { name: 'settings' }, data: { POSTGRES_DB: 'dbDE123' } };
const secretWith = (stringData) => ({ metadata: { name: 'login' }, stringData });
const secret = secretWith({ POSTGRES_USER: 'clerk', POSTGRES_PASSWORD: 'given' });
const generated = expect.stringMatching(/^[0-9a-f]{48}$/);

test.for([
  ['both inline objects', { configmap, secret }, ['dbDE123', 'clerk', 'given'], 2],
  ['the ConfigMap alone', { configmap }, ['dbDE123', 'app', generated], 1],
  ['the Secret alone', { secret }, ['shop-db', 'clerk', 'given'], 1],
  ['neither', {}, ['shop-db', 'app', generated], 0],
  ['an empty password', { secret: secretWith({ POSTGRES_PASSWORD: '' }) }, ['shop-db', 'app', generated], 1],
] as const)('the long form works with %s', async ([, spec, login, objects]) => {
  const { connection, inline } = await planFor(spec);
  const { PGDATABASE, PGUSER, PGPASSWORD } = decode(connection);
  expect([PGDATABASE, PGUSER, PGPASSWORD]).toEqual(login);
  expect(inline).toHaveLength(objects);
});

test("the status names an earlier StatefulSet's pod that is in the way", async () => {
  const cluster = new MemoryCluster();
  const message = async () =>
    findCondition((await cluster.settle(application('shop', { database: true }))).status, 'DatabaseReady').message;
  expect(await message()).toBe('Postgres has no pod yet.');
  const ownerReferences = [{ kind: 'StatefulSet', name: 'shop-db', uid: 'earlier' }];
  cluster.pods = [{ metadata: { name: 'shop-db-0', labels: labelsFor('shop', 'database'), ownerReferences } }];
  expect(await message()).toContain('waits for shop-db-0, of an earlier StatefulSet');
});

test('no two databases get the same password', async () => {
  const [a, b] = await Promise.all([planFor({}), planFor({})]);
  expect(decode(a.connection).PGPASSWORD).not.toBe(decode(b.connection).PGPASSWORD);
});

test.for(['postgres', 'replicator', 'pg_monitor', 'a\nb', 'x'.repeat(64)])(
  'the app cannot be the role %j',
  async (user) => {
    const { connection, readiness } = await planFor({ secret: secretWith({ POSTGRES_USER: user }) });
    expect([decode(connection).PGUSER, readiness.reason]).toEqual(['app', 'ChangeRefused']);
  },
);

const OWN_PODS = { podSelector: { matchLabels: { 'delivion.io/application': 'shop' } } };
const REPORTS = { namespaceSelector: { matchLabels: { team: 'reports' } } };
const OF_FIRST_RELEASE = { dbname: 'shop-db', user: 'app', major: '17', settings: { image: 'spilo', parameters: {} } };

test.for([
  ['a new database', {}, undefined, [{ podSelector: {} }]],
  ['allowFrom', { allowFrom: [REPORTS] }, undefined, [OWN_PODS, REPORTS]],
  ['an empty allowFrom', { allowFrom: [] }, undefined, [OWN_PODS]],
  ['a database of release 0.1', {}, OF_FIRST_RELEASE, [{ podSelector: {} }]],
  ['a database of release 0.1 with allowFrom', { allowFrom: [REPORTS] }, OF_FIRST_RELEASE, [OWN_PODS, REPORTS]],
] as const)('the NetworkPolicy of %s lets the right clients in', async ([, spec, facts, from]) => {
  const { policy } = await planFor(spec, facts);
  expect(policy.spec.ingress[0]).toEqual({ from, ports: [{ port: 5432 }] });
});
