import { MASK } from '@berth/application';
import { eventually } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { manifest, startApi } from '../test/harness.ts';

const ENV = 'spec.template.spec.containers[web].env';

const pod = (image, env = {}) => ({
  template: {
    spec: { containers: [{ name: 'web', image, env: Object.entries(env).map(([name, value]) => ({ name, value })) }] },
  },
});

/** Stores each spec in turn, and gives the id of each one's revision. */
async function withRevisions(ns, ...specs) {
  const api = await startApi(ns);
  const ref = { namespace: ns.name, name: 'shop' };
  const ids = [];
  for (const spec of specs) {
    const next = manifest(ns, 'shop', spec);
    if (ids.length === 0) await ns.create(next);
    else await ns.patch('application', 'shop', [{ op: 'add', path: '/spec', value: next.spec }]);
    const revisions = await eventually(async () =>
      ((all) => all.length > ids.length && all)(await api.admin.history.revisions(ref)),
    );
    ids.push(revisions[0].id);
  }
  return {
    ...api,
    ref,
    ids,
    live: async () => (await ns.get('application', 'shop')).spec,
    rollback: (input = {}) => api.admin.history.rollback({ ...ref, revision: ids[0], ...input }),
  };
}

const lostFields = (call) =>
  call.then(
    () => expect.unreachable(),
    ({ details }) => details.fields.map(({ path }) => path),
  );

test('unchanged hidden values come back exactly, and the record says that it was a rollback', async ({ ns }) => {
  const secrets = { API_KEY: 'hunter2', DB: 'postgres://u:hunter2@one/db' };
  const good = pod('nginx:1.27', { ...secrets, AUTH_ENABLED: 'true' });
  const { admin, ref, live, rollback } = await withRevisions(
    ns,
    good,
    pod('nginx:bad', { AUTH_ENABLED: 'false', ...secrets }),
  );
  await ns.condition('application', 'shop', 'Released');
  expect(await rollback()).toMatchObject({ kept: [], target: 'generation 1' });
  expect(await live()).toEqual(manifest(ns, 'shop', good).spec);
  const [record] = await eventually(async () => {
    const { items } = await admin.history.list({ ...ref, trigger: 'rollback' });
    return items.length > 0 && items;
  });
  expect(record).toMatchObject({
    actor: expect.stringContaining('(dashboard)'),
    // With no pods, the release can be out before the reconcile ends.
    message: expect.stringMatching(/^Rolled back to generation 1\.( Release 3 is out\.)? Updated Deployment shop\.$/),
  });
  expect(JSON.stringify([await admin.history.list(ref), await admin.history.revisions(ref)])).not.toContain('hunter2');
  expect((await admin.application.edit(ref)).resource.metadata.annotations).toBeUndefined();
});

test('a hidden value that changed shows as changed, and is refused by name unless the user keeps it', async ({
  ns,
}) => {
  const today = { API_KEY: 'new', DB: 'postgres://u:pw@two/db' };
  const { admin, ref, ids, live, rollback } = await withRevisions(
    ns,
    pod('nginx:1.27', { API_KEY: 'old', DB: 'postgres://u:pw@one/db' }),
    pod('nginx:bad', today),
  );
  const paths = [`${ENV}[API_KEY].value`, `${ENV}[DB].value`];
  const { changes, unknown } = await admin.history.compare({ ...ref, from: ids[0], to: ids[1] });
  expect(changes).toContainEqual({ path: paths[0], before: MASK, after: MASK });
  expect(unknown).toEqual([]);

  expect(await lostFields(rollback())).toEqual(paths);
  expect(await lostFields(rollback({ keep: [paths[0]] }))).toEqual([paths[1]]);
  expect(await live()).toMatchObject(pod('nginx:bad', today));
  expect((await rollback({ keep: paths })).kept).toEqual(paths);
  expect(await live()).toMatchObject(pod('nginx:1.27', today));
});

test("a source goes back whole or not at all, so one host's token never goes to another", async ({ ns }) => {
  // Suspended, so nothing is fetched.
  const source = (url, name) => ({ suspend: true, externalsecret: { url, tokenSecretRef: { name, key: 'token' } } });
  const today = source('https://127.0.0.1/two', 'two');
  const { admin, ref, ids, live, rollback } = await withRevisions(
    ns,
    { ...source('https://127.0.0.1/one', 'one'), displayName: 'One' },
    today,
  );
  const path = 'spec.externalsecret.url';
  expect(await admin.history.rollbackParts({ ...ref, revision: ids[0] })).toEqual([
    { part: 'externalsecret', lost: [{ path, canKeep: false }] },
    { part: 'displayName', lost: [] },
  ]);
  expect(await lostFields(rollback({ keep: [path] }))).toEqual([path]);
  await rollback({ parts: ['displayName'] });
  expect(await live()).toMatchObject({ ...today, displayName: 'One' });
  await eventually(async () =>
    expect((await admin.history.list({ ...ref, trigger: 'rollback' })).items).toMatchObject([
      {
        message:
          'The spec was rolled back to generation 1, except the external secret. Suspended: nothing was changed.',
      },
    ]),
  );
});

test('suspension, the count and the database go back only when chosen, and the deletion policy never', async ({
  ns,
}) => {
  const database = (work_mem, deletionPolicy) => ({
    enable: false,
    spec: { deletionPolicy, parameters: { work_mem } },
  });
  const old = { ...pod('nginx:1.27'), suspend: true, replicas: 3, database: database('4MB', 'Delete') };
  const today = { replicas: 0, database: database('8MB', 'Retain') };
  const { live, rollback } = await withRevisions(ns, old, { ...pod('nginx:bad'), ...today });
  expect((await rollback()).kept).toEqual(['the number of pods', 'the database settings', 'the suspension']);
  expect(await live()).toEqual({ ...pod('nginx:1.27'), ...today });

  await expect(rollback()).rejects.toThrow('Nothing would change');
  const parts = ['replicas', 'database', 'suspend'];
  await expect(rollback({ parts, generation: 2 })).rejects.toMatchObject({ code: 'CONFLICT' });
  await rollback({ parts, generation: 3 });
  expect(await live()).toEqual({ ...old, database: database('4MB', 'Retain') });
});

test("as on the Releases tab, a rollback leaves each process's count, and waits for no resume", async ({ ns }) => {
  const processes = (worker, nightly) => ({
    worker: { replicas: worker },
    nightly: { schedule: '0 0 29 2 *', replicas: nightly },
  });
  const [old, today] = [processes(0, 1), processes(2, 0)];
  const { live, rollback } = await withRevisions(
    ns,
    { ...pod('nginx:1.27'), processes: old },
    { ...pod('nginx:bad'), processes: today, suspend: true },
  );
  await expect(rollback()).rejects.toThrow('is suspended');
  await rollback({ parts: ['template', 'suspend'] });
  expect(await live()).toEqual({ ...pod('nginx:1.27'), replicas: 0, processes: today });
});

test('a manifest with the mask is refused, in an annotation too', async ({ ns }) => {
  const { admin } = await startApi(ns);
  const draft = manifest(ns, 'shop', pod('nginx:1.27', { API_KEY: { 'hidden-by-export': MASK } }));
  draft.metadata.annotations = { 'ci/deploy-token': MASK };
  expect(await lostFields(admin.application.create({ draft }))).toEqual([
    'metadata.annotations.ci/deploy-token',
    'spec.template.spec.containers.0.env.0.value.hidden-by-export',
  ]);
});
