import { createAccount, eventually, VIEWER } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { manifest, refusalOf, startApi } from '../test/harness.ts';

const pod = (image, env?) => ({ template: { spec: { containers: [{ name: 'web', image, env }] } } });
const WITHOUT_SECRETS = [...VIEWER, { apiGroups: ['delivion.io'], resources: ['applications'], verbs: ['*'] }];
const ODD = 'pa$$word $(HOME) "\'\\\n größe \n';

test('variables arrive as typed, make one release each time, go back with theirs, and are in no record', async ({
  ns,
}) => {
  const { admin, as } = await startApi(ns);
  const ref = { namespace: ns.name, name: 'shop' };
  const released = (number) =>
    eventually(async () => {
      const [newest] = await admin.release.list(ref);
      return newest?.phase === 'Succeeded' && newest.number >= number && newest;
    });
  const registry = { server: 'registry.example', username: 'ci', password: 'hunter-pull' };
  const draft = manifest(ns, 'shop', { config: true, ...pod('shop:1', [{ name: 'MOVED', value: 'literal' }]) });
  await admin.application.create({ draft, secrets: { variables: { KEY: ODD }, registry } });
  expect([(await released(1)).number, await ns.secret('shop-config')]).toEqual([1, { KEY: ODD }]);
  expect(JSON.parse((await ns.secret('shop-registry'))['.dockerconfigjson']).auths['registry.example'].password).toBe(
    'hunter-pull',
  );

  await admin.config.set({ ...ref, variables: { KEY: null, MOVED: 'hunter-moved' } });
  expect(await released(2)).toMatchObject({ number: 2, configChange: 'sets MOVED, and removes KEY' });
  expect((await ns.get('application', 'shop')).spec.template).toEqual(pod('shop:1').template);
  await Promise.all(['A', 'B'].map((name) => admin.config.set({ ...ref, variables: { [name]: 'hunter-both' } })));
  expect(await released(3)).toMatchObject({
    number: 3,
    configChange: 'sets A, B',
    author: expect.stringContaining('(dashboard)'),
  });

  await eventually(async () => !(await admin.release.list(ref))[1].matchesSpec);
  const dryRun = { ...ref, release: 2, dryRun: true };
  expect((await admin.release.rollback(dryRun)).effects.at(-1)).toContain('That removes A, B.');
  const author = as(await createAccount(ns, WITHOUT_SECRETS));
  expect((await refusalOf(author.release.rollback(dryRun))).message).toContain('get secrets');
  await admin.release.rollback({ ...ref, release: 2 });
  expect([await released(4), await ns.secret('shop-config')]).toMatchObject([
    { rolledBackTo: 'release 2' },
    { MOVED: 'hunter-moved' },
  ]);
  await admin.release.rollback({ ...ref, release: 1 });
  expect([(await released(5)).number, await admin.config.reveal({ ...ref, variable: 'KEY' })]).toEqual([
    5,
    { value: ODD },
  ]);

  const records = [
    await admin.history.list(ref),
    await ns.list('configmap'),
    await ns.list('event'),
    await ns.get('application', 'shop'),
  ];
  expect(JSON.stringify(records)).not.toMatch(/hunter|größe/);
});

test('whoever may not write the Secret changes nothing, and learns which right is missing', async ({ ns }) => {
  const { as } = await startApi(ns);
  const ref = { namespace: ns.name, name: 'shop' };
  const user = as(await createAccount(ns, WITHOUT_SECRETS));
  const draft = manifest(ns, 'shop', { config: true });
  expect((await refusalOf(user.application.create({ draft, secrets: { variables: { KEY: 'a' } } }))).message).toContain(
    'get secrets',
  );
  await ns.create(manifest(ns, 'shop'));
  expect(await refusalOf(user.config.set({ ...ref, variables: { KEY: 'a' } }))).toMatchObject({ code: 'FORBIDDEN' });
  expect([(await ns.get('application', 'shop')).metadata.generation, await ns.list('secret')]).toEqual([1, []]);
});

test("a copy has none of its source's claims, and a manifest takes it over whole", async ({ ns }) => {
  const { admin } = await startApi(ns);
  const source = manifest(ns, 'shop', {
    suspend: true,
    config: true,
    volumes: { uploads: { path: '/uploads' } },
    database: { spec: { archive: { url: 's3://bucket' } } },
  });
  source.spec.template.spec.volumes = [{ name: 'shared', persistentVolumeClaim: { claimName: 'production' } }];
  await ns.create(source);
  await admin.database.copy({ namespace: ns.name, name: 'shop', to: { namespace: ns.name, name: 'staging' } });
  const { spec } = await ns.get('application', 'staging');
  expect([spec.config, spec.template.spec.volumes, spec.volumes]).toEqual([
    undefined,
    [{ name: 'shared', emptyDir: {} }],
    { uploads: { path: '/uploads', restoreFrom: { application: 'shop', archive: { url: 's3://bucket' } } } },
  ]);
  const own = { ...manifest(ns, 'staging'), spec: { suspend: true, database: true, ...pod('shop:2') } };
  await ns.apply(own);
  expect((await ns.get('application', 'staging')).spec).toEqual({ ...own.spec, replicas: 1 });
});
