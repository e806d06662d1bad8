import { COMPOSITION, DEFAULT_POSTGRES_IMAGE, readReleases } from '@berth/application';
import { preview } from '@berth/operator';
import { expect } from 'vitest';
import { NAMES } from './scenario.ts';

const idOf = ({ kind, metadata }) => `${kind}/${metadata.name}`;

const retainedIds = (name) => [
  `PersistentVolumeClaim/data-${name}-db-0`,
  `PersistentVolumeClaim/${name}-db-backups`,
  ...['', '-admin'].map((suffix) => `Secret/${name}-db${suffix}`),
  ...['config', 'leader', 'sync', 'failover'].map((key) => `ConfigMap/${name}-db-${key}`),
];

const isRecord = (id) => /^ConfigMap\/.-release-\d+$/.test(id);

const isBookkeeping = (id) => /^ConfigMap\/.-requests$/.test(id);

const OF_KUBERNETES = ['ConfigMap/kube-root-ca.crt', 'ServiceAccount/default'];

async function liveObjects(ns) {
  const lists = await Promise.all(
    COMPOSITION.map(async (kind) => (await ns.list(kind)).map((item) => ({ ...item, kind }))),
  );
  return new Map(lists.flat().map((object) => [idOf(object), object]));
}

/** The API server drops these. */
const withoutEmptyLimits = (key, value) =>
  key === 'limits' && Object.keys(value ?? {}).length === 0 ? undefined : value;

/** As JSON, and without the annotations whose hashes a preview can't know. */
function comparable({ kind, spec }) {
  const copy = JSON.parse(JSON.stringify({ kind, spec }, withoutEmptyLimits));
  delete copy.spec?.template?.metadata.annotations;
  return copy;
}

/** Dumps are scheduled once Postgres has run, and name the lineage of its data, which no restore changes. */
function expectedObjects(scenario, name) {
  const objects = preview(scenario.manifest(name), undefined, { postgresImage: DEFAULT_POSTGRES_IMAGE }).filter(
    (each) => !isRecord(idOf(each)),
  );
  if (!scenario.data) return objects.filter(({ kind }) => kind !== 'CronJob');
  const { spec } = objects.find(({ kind }) => kind === 'CronJob') ?? {};
  spec?.jobTemplate.spec.template.spec.containers[0].env.push({ name: 'LINEAGE', value: scenario.data.lineage });
  return objects;
}

/** What the model itself says must exist, with no help from Berth's render. */
function checkAgainstModel({ image, port, database, source }, name, live) {
  const [container] = live.get(`Deployment/${name}`).spec.template.spec.containers;
  expect(container.image).toBe(`web:${image}`);
  expect((container.envFrom ?? []).map(({ secretRef }) => secretRef.name)).toEqual([
    ...(source ? [`${name}-externalsecret`] : []),
    ...(database ? [`${name}-db`] : []),
  ]);
  expect(live.get(`Service/${name}`)?.spec.ports[0].port).toBe(port ? 80 : undefined);
  expect(live.get(`StatefulSet/${name}-db`)?.spec.replicas).toBe(database ? 1 : undefined);
}

function checkDataIsKept({ model, claims, ns }, live) {
  for (const [name, uid] of [...claims].filter(([each]) => !model[each].mayBeErased)) {
    const { metadata } = live.get(`PersistentVolumeClaim/data-${name}-db-0`) ?? {};
    expect([metadata?.uid, metadata?.deletionTimestamp], `the claim of ${ns.name}/${name}`).toEqual([uid, undefined]);
    expect(live.has(`Secret/${name}-db-admin`)).toBe(true);
  }
}

async function checkApplication(scenario, name, live) {
  const { ns, model, passwords } = scenario;
  const { metadata, status } = await ns.get('application', name);
  const deployment = live.get(`Deployment/${name}`);
  expect(status?.observedGeneration).toBe(metadata.generation);
  expect(status.conditions.find(({ type }) => type === 'DeploymentReady').status).toBe('True');
  expect(status.deployment.observedGeneration).toBe(deployment.metadata.generation);
  expect(deployment.metadata.ownerReferences).toMatchObject([{ uid: metadata.uid }]);
  expect(deployment.spec.paused).toBeUndefined();
  expect(Number(deployment.metadata.annotations['deployment.kubernetes.io/revision']), 'rollouts').toBeLessThanOrEqual(
    model[name].rollouts,
  );
  if (model[name].source) expect(await ns.secret(`${name}-externalsecret`)).toEqual(scenario.document(name));
  checkAgainstModel(model[name], name, live);
  const [release] = readReleases(
    [...live].flatMap(([id, record]) => (id.startsWith(`ConfigMap/${name}-`) ? record : [])),
  );
  expect([release.content.template.spec.containers[0].image, release.state.phase, status.release.current]).toEqual([
    `web:${model[name].image}`,
    'Succeeded',
    release.number,
  ]);
  if (model[name].database && !model[name].mayBeErased)
    expect((await ns.secret(`${name}-db`)).PGPASSWORD, 'the password').toBe(passwords.get(name));
}

/** Throws unless the namespace holds the render of the final specs, retained data, and nothing else. */
export async function checkScenario(scenario) {
  const { ns, model } = scenario;
  if (scenario.isGone) return expect(await ns.find('namespace', ns.name)).toBeUndefined();
  await scenario.noteData();
  const live = await liveObjects(ns);
  const existing = NAMES.filter((name) => model[name].exists);
  const rendered = existing.flatMap((name) => expectedObjects(scenario, name));
  for (const object of rendered) {
    expect(live.get(idOf(object)), `${ns.name} ${idOf(object)}`).toMatchObject(comparable(object));
    expect(JSON.stringify(live.get(idOf(object))), ns.name).not.toContain('drifted');
  }
  const retained = NAMES.filter((name) => model[name].hadDatabase).flatMap(retainedIds);
  const disowned = [...scenario.disowned].filter((name) => !model[name[0]].exists).map((name) => `Service/${name}`);
  // The last requested backup stays, with its log, and so does a nightly one.
  const backups = [...live.keys()].filter((id) => model.a.database && id.startsWith('Job/a-db-backup-'));
  const records = [...live.keys()].filter(
    (id) => (isRecord(id) || isBookkeeping(id)) && model[id['ConfigMap/'.length]].exists,
  );
  const ofTest = scenario.data ? [`Secret/${scenario.data.archive.credentialsSecretRef.name}`] : [];
  const allowed = new Set([
    ...ofTest,
    ...backups,
    ...records,
    ...disowned,
    ...rendered.map(idOf),
    ...retained,
    ...OF_KUBERNETES,
  ]);
  expect(
    [...live]
      .flatMap(([id, { metadata }]) => (allowed.has(id) ? [] : `${id} ${JSON.stringify(metadata.ownerReferences)}`))
      .join('\n'),
    `orphans in ${ns.name}`,
  ).toBe('');
  checkDataIsKept(scenario, live);
  for (const name of existing) await checkApplication(scenario, name, live);
  return scenario.data && ns.condition('application', 'a', 'Ready', { status: 'True' }, { timeout: 0 });
}
