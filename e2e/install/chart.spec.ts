import { once } from 'node:events';
import { get } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import {
  createAccount,
  EDITOR,
  eventually,
  type LocalCluster,
  REPOSITORY,
  startCluster,
  TestNamespace,
} from '@berth/testing';
import { HELM_3 } from '../../scripts/test-tools.ts';
import { expect, clusterTest as test } from '../fixtures/test.ts';
import { buildImages } from './images.ts';
import { expectLiveThroughIngress, INGRESS } from './ingress.ts';
import { inApp, query, shop, sql } from './main-job.ts';

// One story, on a cluster of its own: the chart installs the CRD, and an operator for all namespaces.
test.describe.configure({ mode: 'serial' });

let own: LocalCluster;
let home: TestNamespace;
let team: TestNamespace;

const RESTRICTED = { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } };
const CRD = 'applications.delivion.io';

// As OpenShift assigns it: in no /etc/passwd, and with the root group.
const UID = 1_000_680_000;
const ASSIGNED = { podSecurityContext: { runAsUser: UID, runAsGroup: 0, fsGroup: UID } };
const NO_FS_GROUP = { podSecurityContext: { runAsUser: UID, runAsGroup: UID, fsGroup: null } };

function helm(chart: string, ns: TestNamespace, values: object, release = chart, program = 'helm') {
  const args = ['upgrade', '--install', release, join(REPOSITORY, 'charts', chart), '-n', ns.name, '--wait', '-f', '-'];
  return own.run(program, args, JSON.stringify({ image: { tag: 'test' }, shutdownDelaySeconds: 1, ...values }));
}

async function withDashboard<T>(use: (url: string) => Promise<T>) {
  const tunnel = await own.forwardService(home.name, 'berth', 80);
  return use(`http://127.0.0.1:${tunnel.port}`).finally(() => tunnel.close());
}

const can = (user: string, ...what: string[]) =>
  own.kubectl('auth', 'can-i', '--as', user, ...what).catch(({ stdout }) => stdout);
const secretServer = (password: string, values: object = {}) => {
  const documents = { 'shop.yaml': `PIN: 0071\nPASSWORD: ${password}\n` };
  return helm('secret-server', team, { documents, ...NO_FS_GROUP, ...values }, 'secrets', HELM_3);
};
const allowSources = ['secrets.*.svc'];

test.beforeAll(async () => {
  test.setTimeout(1_200_000);
  const starting = startCluster().then((cluster) => (own = cluster));
  const [images] = await Promise.all([buildImages(), starting]);
  for (const source of images) await own.load({ source });
  home = await TestNamespace.create(own, RESTRICTED);
  team = await TestNamespace.create(own, RESTRICTED);
});

test.afterAll(() => own?.stop());

test("one helm install runs the main job, under the chart's own account, any uid, and in restricted namespaces", async () => {
  await Promise.all([helm('berth', home, { allowSources, ...ASSIGNED }), secretServer('first')]);
  const overIpv6 = `fetch('http://[::1]:3000/healthz').then(({ status }) => console.log(process.getuid(), status))`;
  expect(await home.exec('deployment/berth', 'node', '-e', overIpv6)).toBe(`${UID} 200`);
  expect(await team.exec('deployment/secrets', 'id', '-u')).toBe(String(UID));
  const externalsecret = {
    url: `https://secrets.${team.name}.svc:8080/shop.yaml`,
    interval: '5s',
    tokenSecretRef: { name: 'secrets-tokens', key: 'shop.yaml' },
    caSecretRef: { name: 'secrets-tls', key: 'ca.crt' },
  };
  await team.apply(shop({ database: true, externalsecret }));
  await team.condition('application', 'shop', 'Ready');
  expect(await inApp(team, 'echo $PIN $PASSWORD')).toBe('0071 first');
  expect(await sql(team, 'create table orders as select 42 as id; select id from orders')).toBe('42');

  const { token } = await createAccount(team, EDITOR);
  await withDashboard(async (url) => {
    expect((await query(url, token, 'application.list')).items).toMatchObject([{ name: 'shop' }]);
    await eventually(async () => (await query(url, token, 'history.list')).items.length > 0);
    await expect(query(url, 'no-such-token', 'application.list')).rejects.toThrow('401');
  });
  await expect(team.apply(shop({ database: { enabel: true } }, 'typo'))).rejects.toThrow('enabel');
});

test("a changed document reaches the app's pod, with no restart of the secret server and no new token", async () => {
  const server = async () => ({
    pods: (await team.list('pod', 'app.kubernetes.io/name=secret-server')).map(({ metadata }) => metadata.uid),
    tokens: await team.secret('secrets-tokens'),
    tls: await team.secret('secrets-tls'),
  });
  const before = await server();
  await secretServer('second', { service: { type: 'NodePort' } });
  await eventually(async () => expect(await inApp(team, 'echo $PASSWORD')).toBe('second'));
  expect(await server()).toEqual(before);

  const tunnel = await own.forwardNodePort((await team.get('service', 'secrets')).spec.ports[0].nodePort);
  const headers = { authorization: `Bearer ${before.tokens['shop.yaml']}` };
  const options = { headers, servername: 'secrets', ca: before.tls['ca.crt'] };
  const read = async () =>
    text((await once(get(`https://127.0.0.1:${tunnel.port}/shop.yaml`, options), 'response'))[0]);
  expect(await eventually(read).finally(() => tunnel.close())).toContain('PASSWORD: second');
});

test("the dashboard and its live stream work through the chart's Ingress", async ({ page }) => {
  await helm('berth', home, { allowSources, ingress: INGRESS });
  await expectLiveThroughIngress(page, home, team);
});

test('edit and admin may manage Applications, and view may not read them', async () => {
  for (const role of ['admin', 'edit', 'view'])
    await team.kubectl('create', 'rolebinding', role, `--clusterrole=${role}`, `--user=${role}`);
  for (const role of ['admin', 'edit'])
    await eventually(async () => (await can(role, 'create', CRD, '-n', team.name)) === 'yes');
  expect(await can('view', 'get', CRD, '-n', team.name)).toBe('no');
});

test('an upgrade updates the CRD, keeps the sessions, and moves to two replicas on PostgreSQL', async () => {
  await home.apply(shop({ replicas: 0, database: true }, 'history'));
  await home.condition('application', 'history', 'Ready');
  const session = await home.secret('berth-session');
  // As an earlier release would have left it.
  const older = await home.get('crd', CRD);
  delete older.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.displayName;
  delete older.metadata.managedFields;
  await home.apply(older, '--server-side', '--field-manager=helm', '--force-conflicts');

  const values = {
    allowSources,
    replicas: 2,
    history: { databaseUrlSecret: { name: 'history-db' } },
    rbac: { aggregateToView: true },
  };
  await helm('berth', home, values);
  // Helm doesn't wait for the old pod, which would record the next edit in its SQLite file.
  await eventually(async () => (await home.list('pod', 'app.kubernetes.io/name=berth')).length === 2);
  expect(await home.secret('berth-session')).toEqual(session);
  await eventually(() =>
    team
      .kubectl('patch', CRD, 'shop', '--type=merge', '-p', '{"spec":{"displayName":"Shop"}}')
      .then(() => team.get('application', 'shop'))
      .then(({ spec }) => spec.displayName === 'Shop'),
  );
  await team.condition('application', 'shop', 'Ready');
  await eventually(async () => (await home.get('pdb', 'berth')).status.disruptionsAllowed === 1);
  await eventually(async () => (await can('view', 'get', CRD, '-n', team.name)) === 'yes');
  const { token } = await createAccount(team, EDITOR);
  await withDashboard((url) => eventually(async () => (await query(url, token, 'history.list')).items.length > 0));
});

test('uninstalling leaves Applications and their data running', async () => {
  await own.helm('uninstall', 'berth', '-n', home.name, '--wait');
  await eventually(async () => (await home.list('pod', 'app.kubernetes.io/name=berth')).length === 0);
  expect((await team.get('crd', CRD)).metadata.deletionTimestamp).toBeUndefined();
  expect((await team.get('application', 'shop')).metadata.deletionTimestamp).toBeUndefined();
  expect(await sql(team, 'select id from orders')).toBe('42');
});

test('limited to one namespace, and installed by Helm 3, it works with Roles alone', async () => {
  const values = {
    allowSources,
    namespaces: [team.name],
    crd: { install: false },
    history: { persistence: { enabled: false } },
  };
  await helm('berth', home, values, 'berth', HELM_3);
  expect(await own.helm('get', 'manifest', 'berth', '-n', home.name)).not.toContain('ClusterRole');
  expect(await can(`system:serviceaccount:${home.name}:berth`, 'get', 'secrets', '-n', home.name)).toBe('no');
  await team.patch('application', 'shop', { spec: { replicas: 2 } });
  await team.condition('application', 'shop', 'Ready');
  expect((await team.get('deployment', 'shop')).status.readyReplicas).toBe(2);
});

test("with a kubeconfig Secret in Cluster API's format, it manages that other cluster", async ({ cluster, ns }) => {
  const tunnel = await own.exposeHostPort(cluster.port);
  const config = JSON.parse(await cluster.kubectl('config', 'view', '--raw', '-o', 'json'));
  Object.assign(config.clusters[0].cluster, {
    server: `https://${tunnel.host}:${tunnel.port}`,
    'tls-server-name': 'localhost',
  });
  await home.create({
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'cluster.x-k8s.io/secret',
    metadata: { name: 'edge-kubeconfig' },
    stringData: { value: JSON.stringify(config) },
  });
  const remote = { kubeconfigSecret: { name: 'edge-kubeconfig' }, leaseNamespace: ns.name };
  try {
    await helm('berth', home, { cluster: remote, namespaces: [ns.name] }, 'edge');
    await ns.create(shop());
    await ns.condition('application', 'shop', 'Ready');
    expect((await ns.get('lease', 'edge')).spec.holderIdentity).toContain('edge-');
  } finally {
    await tunnel.close();
  }
});
