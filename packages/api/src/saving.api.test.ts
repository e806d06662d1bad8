import { labelsFor, MASK } from '@berth/application';
import { eventually } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { editing, manifest, refusalOf, startApi } from '../test/harness.ts';
import { patchFor } from './editor/patch.ts';

const CONTAINER = '/spec/template/spec/containers/0';
const withContainer = (fields) => ({
  template: { spec: { containers: [{ name: 'web', image: 'nginx:1.27', ...fields }] } },
});

test('going on top of one conflict keeps both ports, and does not pass over a later edit', async ({ ns }) => {
  const { admin, base, draft } = await editing(ns, withContainer({ ports: [{ containerPort: 80 }] }));
  draft.spec.template.spec.containers[0].ports[0].containerPort = 81;
  await ns.patch('application', 'shop', [{ op: 'add', path: `${CONTAINER}/ports/-`, value: { containerPort: 9090 } }]);
  const first = (await refusalOf(admin.application.review({ base, draft }))).conflict;
  const onTop = { base, draft, overwrite: true, seen: first.version };
  await admin.application.review(onTop);

  await ns.patch('application', 'shop', [{ op: 'add', path: `${CONTAINER}/image`, value: 'busybox' }]);
  const second = (await refusalOf(admin.application.save(onTop))).conflict;
  expect(second.changes).toContainEqual(expect.objectContaining({ after: 'busybox' }));
  await admin.application.save({ ...onTop, seen: second.version });
  expect((await ns.get('application', 'shop')).spec.template.spec.containers).toMatchObject([
    { image: 'busybox', ports: [{ containerPort: 81 }, { containerPort: 9090 }] },
  ]);
});

test('a rotated token follows its rename, and what both changed is settled for either', async ({ ns }) => {
  const env = (name, token, mode) => [
    { name, value: token },
    { name: 'MODE', value: mode },
  ];
  const { admin, base, draft } = await editing(ns, withContainer({ env: env('TOKEN', 'leaked-1', 'old') }));
  draft.spec.template.spec.containers[0].env = env('API_TOKEN', 'leaked-1', 'mine');
  await ns.apply(manifest(ns, 'shop', withContainer({ env: env('TOKEN', 'rotated-2', 'theirs') })));

  const { conflict } = await refusalOf(admin.application.review({ base, draft }));
  expect(conflict.disputed).toEqual([
    { path: 'spec.template.spec.containers[web].env[MODE].value', before: 'theirs', after: 'mine' },
  ]);
  expect(JSON.stringify(conflict)).not.toMatch(/leaked|rotated/);
  await admin.application.save({ base, draft, overwrite: true, seen: conflict.version, keep: 'theirs' });
  const [saved] = (await ns.get('application', 'shop')).spec.template.spec.containers;
  expect(saved.env).toEqual(env('API_TOKEN', 'rotated-2', 'theirs'));
  expect(await admin.application.isSaved({ base, draft, keep: 'theirs' })).toBe(true);
});

test('a conflict names those who made the changes, and blames no one for a removal', async ({ ns }) => {
  const { admin, base, draft } = await editing(ns, { displayName: 'Shop' });
  const authors = async () => (await refusalOf(admin.application.review({ base, draft }))).conflict.by;
  const patch = (manager, body) =>
    ns.kubectl(
      'patch',
      'application',
      'shop',
      '--type=merge',
      `--field-manager=${manager}`,
      '-p',
      JSON.stringify(body),
    );
  await patch('ann', { spec: { displayName: null } });
  expect(await authors()).toBeUndefined();
  await patch('bob', { spec: withContainer({ image: 'busybox' }) });
  await patch('labeller', { metadata: { labels: { team: 'a' } } });
  expect(await authors()).toBe('bob and perhaps others');
  await patch('ann', { spec: { displayName: 'Store' } });
  expect(await authors()).toBe('ann and bob');
});

test('a label that both changed is a conflict, also in the last moment before the write', async ({ ns }) => {
  const { admin, base, draft } = await editing(ns);
  draft.metadata.labels = { team: 'mine' };
  const label = (labels) => ns.patch('application', 'shop', { metadata: { labels } });
  for (const theirs of [{ other: 'theirs' }, { team: 'theirs' }]) {
    const outdated = patchFor(base, draft, await ns.get('application', 'shop'));
    await label(theirs);
    await expect(ns.patch('application', 'shop', outdated)).rejects.toThrow();
  }

  const { conflict } = await refusalOf(admin.application.save({ base, draft }));
  expect(conflict.changes).toEqual([{ path: 'metadata.labels.team', after: 'theirs' }]);
  await admin.application.save({ base, draft, overwrite: true, seen: conflict.version });
  expect((await ns.get('application', 'shop')).metadata.labels).toEqual({ team: 'mine', other: 'theirs' });
});

test('whether a create or a save went through can be found out afterwards', async ({ ns }) => {
  const { admin, base, draft } = await editing(ns, { displayName: 'Shop' });
  const created = manifest(ns, 'new', withContainer({ ports: [{ containerPort: 80 }] }));
  delete draft.spec.displayName;
  const areSaved = () =>
    Promise.all([{ draft: created }, { base, draft }].map((input) => admin.application.isSaved(input)));
  expect(await areSaved()).toEqual([false, false]);
  await admin.application.create({ draft: created });
  await admin.application.save({ base, draft });
  expect(await areSaved()).toEqual([true, true]);
  expect(await admin.application.isSaved({ draft: manifest(ns, 'new', { displayName: 'Another' }) })).toBe(false);
});

test('the review warns of a Deployment that has the name, and its advice works', async ({ ns }) => {
  const { admin } = await startApi(ns);
  await ns.kubectl('create', 'deployment', 'legacy', '--image=nginx:1.27', '--replicas=0');
  const draft = manifest(ns, 'legacy');
  expect(await admin.application.review({ draft })).toMatchObject({
    warnings: [expect.stringContaining(`kubectl -n ${ns.name} delete deployment legacy`)],
    effects: ['No pod starts while another Deployment has this name.'],
    objects: [{ kind: 'ConfigMap', name: 'legacy-release-1', action: 'created' }],
  });
  await admin.application.create({ draft });
  await ns.condition('application', 'legacy', 'Ready', { status: 'False', reason: 'NameConflict' });
  await ns.kubectl('delete', 'deployment', 'legacy');
  await ns.condition('application', 'legacy', 'Ready');
});

test('the review promises retained data only where there is some', async ({ ns }) => {
  const { admin } = await startApi(ns);
  await ns.create({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data-old-db-0', labels: labelsFor('old', 'database') },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } },
  });
  await eventually(async () => (await admin.database.retained()).length === 1);
  const review = (name) => admin.application.review({ draft: manifest(ns, name, { database: true }) });
  expect(await review('old')).toMatchObject({
    warnings: [],
    effects: expect.arrayContaining([expect.stringMatching(/Retained data/)]),
  });
  expect((await review('new')).effects.join()).not.toMatch(/Retained/);
});

test('a delete is refused once the spec is not the one that the user was asked about', async ({ ns }) => {
  const { admin, ref, base } = await editing(ns);
  const { uid, generation } = base.metadata;
  await ns.patch('application', 'shop', { spec: { database: { enable: false, spec: { deletionPolicy: 'Delete' } } } });
  expect(await refusalOf(admin.application.delete({ ...ref, uid, generation }))).toMatchObject({ code: 'CONFLICT' });
  await ns.patch('application', 'shop', { metadata: { labels: { team: 'web' } } });
  await admin.application.delete({ ...ref, uid, generation: generation + 1 });
  expect(await ns.find('application', 'shop')).toBeUndefined();
});

test('while suspended, a request is refused, a count says that it waits, and no Deployment is said to be on its way', async ({
  ns,
}) => {
  const { admin, ref } = await editing(ns, { suspend: true });
  await ns.condition('application', 'shop', 'DeploymentReady', { status: 'False', reason: 'Suspended' });
  expect((await refusalOf(admin.application.act({ ...ref, action: 'restart' }))).message).toContain('suspended');
  expect((await admin.application.scale({ ...ref, replicas: 0 })).waits).toContain('suspended');
  await admin.application.suspend({ ...ref, suspend: false });
  expect((await admin.application.act({ ...ref, action: 'restart' })).waits).toBeUndefined();
  expect(await refusalOf(admin.application.act({ ...ref, action: 'startEmpty' }))).toMatchObject({
    code: 'BAD_REQUEST',
  });
});

test("a deleted Application's last spec has the settings that its database last ran with, and no secret", async ({
  ns,
}) => {
  const database = { spec: { clustersize: 2 } };
  const { admin, ref } = await editing(ns, { suspend: true, database });
  await eventually(async () => (await admin.history.revisions(ref)).length === 1);
  await ns.apply(
    manifest(ns, 'shop', { database: false, ...withContainer({ env: [{ name: 'PASSWORD', value: 'hunter2' }] }) }),
  );
  await eventually(async () => (await admin.history.revisions(ref)).length === 2);
  await admin.application.delete(ref);

  const last = await admin.database.lastSpec(ref);
  expect(last).toMatchObject({ database, spec: { database: false } });
  expect(last.spec.template.spec.containers[0].env[0].value).toContain(MASK);
  const { fields } = await refusalOf(admin.application.create({ draft: manifest(ns, 'shop', last.spec) }));
  expect(fields).toMatchObject([{ path: 'spec.template.spec.containers.0.env.0.value' }]);
});
