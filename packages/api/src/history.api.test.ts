import { maskSpec } from '@berth/application';
import { createAccount, EDITOR, eventually } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { manifest, refusalOf } from '../test/harness.ts';
import { pod, watching } from '../test/history.ts';

test('a resume, a removed field and a deletion in the dashboard name their user', async ({ ns }) => {
  const { as, ref, records, recorded } = await watching(ns);
  const account = await createAccount(ns, EDITOR);
  const [user, actor] = [as(account), `${account.username} (dashboard)`];
  await ns.apply(manifest(ns, 'shop', { suspend: true, displayName: 'Shop' }));
  await recorded({ trigger: 'created' });

  await user.application.suspend({ ...ref, suspend: false });
  await recorded({ generation: 2, actor, message: 'Resumed. Created Deployment shop.' });
  const { resource: base } = await user.application.edit(ref);
  await user.application.save({ base, draft: { ...base, spec: { ...base.spec, displayName: undefined } } });
  await recorded({ generation: 3, actor });
  await ns.kubectl('patch', 'application/shop', '--type=merge', '-p', '{"spec":{"displayName":"Again"}}');
  await recorded({ generation: 4, actor: 'kubectl-patch' });

  await user.application.delete(ref);
  await eventually(async () =>
    expect((await records()).filter(({ trigger }) => trigger === 'deleted')).toMatchObject([
      { actor, message: 'The Application was deleted.' },
    ]),
  );
});

test('an edit and a deletion while Berth is down are recorded as found late', async ({ ns }) => {
  const { ref, history, records, recorded, whileDown } = await watching(ns);
  await ns.apply(manifest(ns, 'shop'));
  await ns.condition('application', 'shop', 'Ready');
  await whileDown(() => ns.apply(manifest(ns, 'shop', pod({ image: 'nginx:latest' }))));
  const fields = [{ path: 'spec.template.spec.containers[web].image', before: 'nginx:1.27', after: 'nginx:latest' }];
  const changes = expect.arrayContaining([expect.objectContaining({ kind: 'Application', fields })]);
  await recorded({ trigger: 'spec', late: true, actor: 'kubectl-client-side-apply', changes });

  const { uid } = (await ns.get('application', 'shop')).metadata;
  await whileDown(async () => {
    await ns.delete('application', 'shop');
    await ns.apply(manifest(ns, 'shop'));
  });
  const namesake = (await ns.get('application', 'shop')).metadata.uid;
  await recorded({ trigger: 'deleted', uid, late: true });
  await recorded({ trigger: 'created', uid: namesake, late: true });
  const lifecycle = (await records()).map(({ trigger }) => trigger).filter((each) => /created|deleted/.test(each));
  expect(lifecycle).toEqual(['created', 'deleted', 'created']);
  expect(await history.currentRevisions()).toMatchObject([{ ...ref, uid: namesake }]);
});

test('of revisions without fingerprints, the one in use gets them at the start, and an older one is refused', async ({
  ns,
}) => {
  const { admin, ref, history, whileDown } = await watching(ns);
  const version = (image) => manifest(ns, 'shop', pod({ image, env: [{ name: 'API_KEY', value: 'hunter2' }] }));
  // Records as release 0.1 did.
  await whileDown(async () => {
    for (const image of ['nginx:1.14.2', 'nginx:1.27']) {
      await ns.apply(version(image));
      const { metadata, spec } = await ns.get('application', 'shop');
      const { uid, generation } = metadata;
      const entry = { trigger: 'spec', outcome: 'changed', message: '', durationMs: 0, changes: [] };
      history.record({ ...ref, ...entry, uid, generation, at: new Date(), spec: maskSpec(spec) });
    }
    await eventually(async () => (await history.revisions(ref)).length === 2);
  });
  await eventually(async () => expect(await history.currentRevisions()).toMatchObject([{ isFingerprinted: true }]));
  const [second, first] = await admin.history.revisions(ref);
  await ns.apply(version('nginx:bad'));

  const path = 'spec.template.spec.containers[web].env[API_KEY].value';
  expect((await admin.history.compare({ ...ref, from: first.id, to: second.id })).unknown).toEqual([path]);
  await expect(admin.history.rollback({ ...ref, revision: first.id })).rejects.toThrow(`${path} may have changed`);
  await admin.history.rollback({ ...ref, revision: second.id });
  expect((await ns.get('application', 'shop')).spec).toEqual(version('nginx:1.27').spec);
});

test("applying an older file over a dashboard's save is told, with no value in the event", async ({ ns }) => {
  const { admin, ref, recorded } = await watching(ns);
  const withToken = (value) => manifest(ns, 'shop', pod({ env: [{ name: 'TOKEN', value }] }));
  await ns.apply(withToken('leaked-1'));
  await recorded({ trigger: 'created' });
  const { resource: base } = await admin.application.edit(ref);
  await admin.application.save({ base, draft: { ...base, spec: withToken('rotated-2').spec } });
  await recorded({ generation: 2 });
  expect(await admin.history.undone(ref)).toBeNull();

  await ns.apply(withToken('leaked-1'));
  const path = 'spec.template.spec.containers[web].env[TOKEN].value';
  const event = await eventually(
    async () => (await ns.list('event')).find(({ reason }) => reason === 'EditUndone') ?? false,
  );
  expect(event.message).toMatch(/^kubectl-client-side-apply undid what \S+ \(dashboard\) had changed: /);
  expect(event.message).toContain(path);
  const undone = await admin.history.undone(ref);
  expect(undone).toMatchObject({ generation: 3, changes: [{ path }] });
  expect(JSON.stringify([event, undone])).not.toMatch(/leaked|rotated/);

  await ns.apply(withToken('rotated-3'));
  await eventually(async () => expect(await admin.history.undone(ref)).toBeNull());
});

test('a field that kubectl removes is not blamed on whoever wrote just before', async ({ ns }) => {
  const { ref, records, recorded, admin } = await watching(ns);
  await ns.apply(manifest(ns, 'shop', { displayName: 'Shop' }));
  await recorded({ trigger: 'created' });
  await admin.application.suspend({ ...ref, suspend: true });
  await recorded({ generation: 2 });
  await ns.patch('application', 'shop', { spec: { displayName: null } });
  await recorded({ generation: 3 });
  expect((await records()).find(({ generation }) => generation === 3).actor).toBeUndefined();
});

test("an earlier namespace's history is only for those who may read every namespace", async ({ ns }) => {
  const { as, admin, ref, history, recorded } = await watching(ns);
  const created = Date.parse((await ns.api.request('GET', `/api/v1/namespaces/${ns.name}`)).metadata.creationTimestamp);
  const earlier = {
    ...ref,
    uid: 'earlier',
    generation: 1,
    outcome: 'changed',
    message: 'Theirs',
    durationMs: 0,
    changes: [],
  };
  const { spec } = manifest(ns, 'shop', { displayName: 'Theirs', database: true });
  history.record({ ...earlier, trigger: 'created', at: new Date(created - 1), spec });
  history.record({ ...earlier, trigger: 'deleted', at: new Date(), late: true });
  await ns.apply(manifest(ns, 'shop'));
  await recorded({ trigger: 'created', uid: (await ns.get('application', 'shop')).metadata.uid });

  const user = as(await createAccount(ns, EDITOR));
  for (const read of [
    (api) => api.history.list({}),
    (api) => api.history.list(ref),
    (api) => api.history.list({ search: 'theirs' }),
    (api) => api.database.lastSpec(ref).then(({ database }) => database && 'Theirs'),
  ]) {
    expect(JSON.stringify(await read(admin))).toContain('Theirs');
    expect(JSON.stringify([await read(user)])).not.toContain('Theirs');
  }
  for (const filter of [{}, ref]) {
    const creations = async (api) =>
      (await api.history.chart({ ...filter, range: '24h', trigger: 'created' })).buckets.reduce(
        (sum, { changed }) => sum + changed,
        0,
      );
    expect([await creations(admin), await creations(user)]).toEqual([2, 1]);
  }
  const [own, { id }] = await admin.history.revisions(ref);
  expect(await user.history.revisions(ref)).toMatchObject([{ id: own.id }]);
  for (const call of [
    () => user.history.compare({ ...ref, from: id, to: own.id }),
    () => user.history.rollbackParts({ ...ref, revision: id }),
    () => user.history.rollback({ ...ref, revision: id, dryRun: true }),
  ]) {
    expect((await refusalOf(call())).code).toBe('NOT_FOUND');
  }
});
