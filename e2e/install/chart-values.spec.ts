import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { optionalRights, requiredRights } from '@berth/operator';
import { type LocalCluster, REPOSITORY, type TestNamespace } from '@berth/testing';
import { parse, parseAllDocuments } from 'yaml';
import { HELM_3 } from '../../scripts/test-tools.ts';
import { expect, clusterTest as test } from '../fixtures/test.ts';
import { RELEASES } from '../upgrade/release.ts';

const chart = (name: string) => join(REPOSITORY, 'charts', name);

async function render(cluster: LocalCluster, path: string, values: object = {}, ...flags: string[]) {
  const text = await cluster.run('helm', ['template', 'release', path, '-f', '-', ...flags], JSON.stringify(values));
  return parseAllDocuments(text).flatMap((document) => document.toJS() ?? []);
}

const accepted = (ns: TestNamespace, objects: object[]) => ns.apply(objects, '--dry-run=server');
const ofKind = (objects, kind: string) => objects.find((object) => object.kind === kind);
const podOf = (objects) => ofKind(objects, 'Deployment').spec.template.spec;

test('the chart grants what the operator declares, and no wildcard', async ({ cluster }) => {
  const objects = await render(cluster, chart('berth'), { namespaces: ['a', 'b'] });
  const roles = objects.filter(({ kind, metadata }) => kind === 'Role' && ['a', 'b'].includes(metadata.namespace));
  expect(
    roles.map(({ rules }) => rules),
    'Run: npm run generate',
  ).toEqual([1, 2].map(() => [...requiredRights, ...optionalRights]));
  const everyRule = (await render(cluster, chart('berth'))).flatMap(({ rules = [] }) => rules);
  expect(everyRule).toEqual(expect.arrayContaining(requiredRights));
  expect(JSON.stringify(everyRule)).not.toContain('*');
});

for (const [what, name, values, cause] of [
  ['several replicas on SQLite', 'berth', { replicas: 2 }, "can't share SQLite"],
  ['a misspelt value', 'berth', { history: { dayz: 3 } }, 'dayz'],
  [
    'OIDC without an address',
    'berth',
    { auth: { oidc: { issuer: 'https://id.example', clientId: 'a' } } },
    'publicUrl',
  ],
  ['a document that would not be served', 'secret-server', { documents: { 'shop.txt': 'a' } }, 'shop.txt'],
] as const) {
  test(`the chart refuses ${what}`, async ({ cluster }) => {
    await expect(render(cluster, chart(name), values)).rejects.toMatchObject({
      stderr: expect.stringContaining(cause),
    });
  });
}

test("Berth's optional objects are valid, and OIDC takes its address from the Ingress", async ({ cluster, ns }) => {
  const oidc = {
    issuer: 'https://id.example',
    clientId: '123',
    clientSecret: { name: 'oidc' },
    caSecret: { name: 'ca' },
  };
  const objects = await render(cluster, chart('berth'), {
    crd: { install: false },
    rbac: { create: false },
    ingress: { host: 'berth.example', className: 'nginx', tlsSecretName: 'tls' },
    serviceMonitor: { enabled: true, labels: { release: 'prometheus' } },
    auth: { oidc },
    extraEnv: [{ name: 'TZ', value: 'UTC' }],
    nodeSelector: { pool: 'system' },
  });
  expect(
    await accepted(
      ns,
      objects.filter(({ kind }) => kind !== 'ServiceMonitor'),
    ),
  ).toContain('ingress');
  expect(podOf(objects).containers[0].env).toContainEqual({ name: 'BERTH_PUBLIC_URL', value: 'https://berth.example' });
  expect(ofKind(objects, 'Service').metadata.labels).toMatchObject(
    ofKind(objects, 'ServiceMonitor').spec.selector.matchLabels,
  );
});

test('the secret server takes your own Secrets, behind an Ingress or a LoadBalancer', async ({ cluster, ns }) => {
  const objects = await render(cluster, chart('secret-server'), {
    documentsSecret: 'my-documents',
    tokensSecret: 'my-tokens',
    tls: { existingSecret: 'my-tls' },
    ingress: { host: 'secrets.example' },
    service: { type: 'LoadBalancer', loadBalancerSourceRanges: ['192.0.2.0/24'] },
  });
  expect(await accepted(ns, objects)).toContain('ingress');
  expect(ofKind(objects, 'Secret')).toBeUndefined();
  expect(podOf(objects).volumes.map(({ secret }) => secret.secretName)).toEqual([
    'my-documents',
    'my-tokens',
    'my-tls',
  ]);
});

test('neither Helm nor Argo CD removes the CRD, its policy or the history', async ({ cluster }) => {
  const objects = await render(cluster, chart('berth'));
  for (const kind of ['CustomResourceDefinition', 'ValidatingAdmissionPolicy', 'PersistentVolumeClaim']) {
    expect(ofKind(objects, kind).metadata.annotations).toMatchObject({
      'helm.sh/resource-policy': 'keep',
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
    });
  }
});

test("a managed PostgreSQL's authority is mounted where history looks for it", async ({ cluster, ns }) => {
  const history = { databaseUrlSecret: { name: 'url' }, caSecret: { name: 'authority', key: 'bundle.pem' } };
  const objects = await render(cluster, chart('berth'), { history });
  expect(await accepted(ns, [ofKind(objects, 'Deployment')])).toContain('deployment');
  const {
    containers: [{ env, volumeMounts }],
    volumes,
  } = podOf(objects);
  const { name, secret } = volumes.find((volume) => volume.secret?.secretName === 'authority');
  const { mountPath } = volumeMounts.find((mount) => mount.name === name);
  const { path } = secret.items.find(({ key }) => key === 'bundle.pem');
  expect(env).toContainEqual({ name: 'PGSSLROOTCERT', value: `${mountPath}/${path}` });
  expect(env).toContainEqual({ name: 'PGSSLMODE', value: 'verify-full' });
});

const WITHOUT_IDS = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
const WITH_IDS = { ...WITHOUT_IDS, runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000 };

for (const name of ['berth', 'secret-server']) {
  test(`on OpenShift, the chart ${name} sets only the ids that you chose`, async ({ cluster }) => {
    const context = async (values: object) =>
      podOf(await render(cluster, chart(name), values, '--api-versions=security.openshift.io/v1')).securityContext;
    expect(await context({})).toEqual(WITHOUT_IDS);
    expect(await context({ podSecurityContext: { fsGroup: 5000 } })).toEqual({ ...WITHOUT_IDS, fsGroup: 5000 });
    expect(await context({ keepIdsOnOpenShift: true })).toEqual(WITH_IDS);
  });
}

for (const [version, program] of [
  [3, HELM_3],
  [4, 'helm'],
] as const) {
  test(`Helm ${version} upgrades the released charts with their values, and they keep their ids`, async ({
    cluster,
    ns,
  }) => {
    const folder = await mkdtemp(join(tmpdir(), 'berth-charts-'));
    const unpack = 'git -C "$0" archive "$1" charts crd | tar -x -C "$2"';
    await cluster.run('sh', ['-c', unpack, REPOSITORY, RELEASES['0.1'], folder]);
    const upgraded = async (name: string, ...settings: string[]) => {
      const values = ['image.pullPolicy=Never', ...settings].join(',');
      await cluster.run(program, ['install', name, join(folder, 'charts', name), '-n', ns.name, '--set', values]);
      await cluster.run(program, ['upgrade', name, chart(name), '-n', ns.name, '--reset-then-reuse-values']);
      return (await ns.get('deployment', name)).spec;
    };
    const [berth, secretServer] = await Promise.all([
      upgraded('berth', 'crd.install=false', 'rbac.create=false'),
      upgraded('secret-server', 'tls.existingSecret=my-tls'),
    ]).finally(() => rm(folder, { recursive: true }));

    expect(berth.strategy).toEqual({ type: 'Recreate' });
    for (const { template } of [berth, secretServer]) {
      expect(template.spec.securityContext).toEqual(WITH_IDS);
      expect(template.spec.containers[0].lifecycle).toEqual({ preStop: { sleep: { seconds: 5 } } });
    }
  });
}

test('the chart ships its alert rules and its Grafana dashboard as they are, once the metrics are on', async ({
  cluster,
}) => {
  const monitoring = { alerts: { enabled: true }, grafana: { enabled: true } };
  await expect(render(cluster, chart('berth'), { monitoring })).rejects.toThrow('monitoring.applications=true');
  const objects = await render(cluster, chart('berth'), { monitoring: { ...monitoring, applications: true } });
  const file = (name: string) => readFile(join(chart('berth'), 'files', name), 'utf8');
  expect(objects.find(({ kind }) => kind === 'PrometheusRule').spec).toEqual(parse(await file('alerts.yaml')));
  expect(objects.find(({ metadata }) => metadata.labels?.grafana_dashboard).data['berth.json']).toBe(
    await file('grafana.json'),
  );
  expect(podOf(objects).containers[0].env).toContainEqual({ name: 'BERTH_APPLICATION_METRICS', value: 'true' });
});

test('allowKinds tells Berth of the kinds, and grants it those alone', async ({ cluster }) => {
  const objects = await render(cluster, chart('berth'), { allowKinds: ['clusters.postgresql.cnpg.io'] });
  expect(podOf(objects).containers[0].env).toContainEqual({
    name: 'BERTH_ALLOW_KINDS',
    value: 'clusters.postgresql.cnpg.io',
  });
  expect(
    objects.flatMap(({ rules = [] }) => rules).filter(({ apiGroups }) => apiGroups.includes('postgresql.cnpg.io')),
  ).toEqual([
    {
      apiGroups: ['postgresql.cnpg.io'],
      resources: ['clusters'],
      verbs: ['get', 'list', 'watch', 'create', 'patch', 'delete'],
    },
  ]);
});

test('a released chart holds the CRD, and names the released image', async ({ cluster }) => {
  const folder = await mkdtemp(join(tmpdir(), 'berth-charts-'));
  await cluster.run('env', [
    `CHARTS_OUT=${folder}`,
    join(REPOSITORY, '.ci/release'),
    'charts',
    'registry.example/Team',
    'v1.2.3',
  ]);
  const berth = await render(cluster, join(folder, 'berth-1.2.3.tgz'));
  const secretServer = await render(cluster, join(folder, 'secret-server-1.2.3.tgz'));
  await rm(folder, { recursive: true });
  expect(berth.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['CustomResourceDefinition', 'ValidatingAdmissionPolicy', 'ConfigMap']),
  );
  expect([berth, secretServer].map((objects) => podOf(objects).containers[0].image)).toEqual([
    'registry.example/team/berth:1.2.3',
    'registry.example/team/berth-secret-server:1.2.3',
  ]);
  expect(podOf(berth).containers[0].env).toContainEqual({
    name: 'BERTH_POSTGRES_IMAGE',
    value: 'registry.example/team/berth-postgres:17-1.2.3',
  });
});
