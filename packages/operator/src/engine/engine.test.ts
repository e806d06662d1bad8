import { OPERATOR_MANAGER } from '@berth/application';
import { desired, labelledFor, ownedBy } from '@berth/plan';
import { expect, test } from 'vitest';
import { MemoryCluster, refusal } from '../../test/memory-cluster.ts';
import { application } from '../../test/operator.ts';

const shop = application('shop');
const configMap = (name, data = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const READY = { state: 'ready', reason: 'Ready', message: '' };

/** A part whose plan the test sets. `own` marks an object as its child. */
function partOf(component, plan) {
  const part = {
    condition: component === 'app' ? 'DeploymentReady' : 'DatabaseReady',
    components: [component],
    assume: () => undefined,
    next: plan,
    plan: (app, _, bindings) => ({
      report: (results) => ((part.results = results), { readiness: READY }),
      ...part.next({ app, bindings, own: (name, data) => ownedBy(app, component, configMap(name, data)) }),
    }),
  };
  return part;
}

const sequencesOf =
  (...lists) =>
  ({ own }) => ({ sequences: lists.map((names) => desired(names.map((name) => own(name)))) });

test('a sequence is written in order and stops at a failure, which stops no other', async () => {
  const part = partOf('app', sequencesOf(['a', 'b', 'c'], ['d']));
  const cluster = new MemoryCluster([part]);
  cluster.refuse = (write) => (write === 'create ConfigMap/b' ? refusal(403, 'exceeded quota: maps') : undefined);
  expect(await cluster.reconcile(shop)).toMatchObject({ failed: true, problem: { reason: 'QuotaExceeded' } });
  expect(cluster.writes).toEqual(['create ConfigMap/a', 'create ConfigMap/d']);
  expect(['a', 'c'].map((name) => part.results(configMap(name)))).toMatchObject([
    { applied: true, failure: undefined },
    { applied: false, failure: { reason: 'QuotaExceeded' } },
  ]);
});

test.for([
  [403, 'Refused', 'stalled'],
  [422, 'Refused', 'stalled'],
  [503, 'Retrying', 'progressing'],
] as const)('an answer of %i is the failure %s', async ([code, reason, state]) => {
  const cluster = new MemoryCluster([partOf('app', sequencesOf(['a']))]);
  cluster.refuse = () => refusal(code);
  expect((await cluster.reconcile(shop)).problem).toMatchObject({ reason, state });
});

test('two objects of one name are refused, within a part and across parts, before either is written', async () => {
  const within = new MemoryCluster([partOf('app', sequencesOf(['a', 'b'], ['a']))]);
  expect((await within.reconcile(shop)).problem).toMatchObject({ reason: 'InvalidSpec' });
  expect(within.writes).toEqual([]);

  const across = new MemoryCluster([partOf('database', sequencesOf(['a'])), partOf('app', sequencesOf(['b', 'a']))]);
  expect((await across.reconcile(shop)).problem.message).toContain("a is the name of Berth's own ConfigMap");
  expect(across.writes).toEqual(['create ConfigMap/a']);
});

test("someone else's object is left alone, and what would expose it is deleted", async () => {
  const part = partOf('app', ({ own }) => ({
    sequences: [[{ object: own('a') }, { object: own('b'), deleteOnConflict: true }, { object: own('c') }]],
    prune: 'always',
  }));
  const cluster = new MemoryCluster([part]);
  await cluster.settle(shop);
  cluster.objects.set('ConfigMap/a', configMap('a'));
  expect((await cluster.reconcile(shop)).problem.reason).toBe('NameConflict');
  expect(cluster.writes).toEqual(['delete ConfigMap/b']);
});

test('what a plan drops is pruned, also without its labels or its owner, and what is retained never is', async () => {
  const part = partOf('app', ({ app, own }) => ({
    sequences: [
      desired([own('plain'), own('unlabelled'), own('disowned'), labelledFor(app, 'app', configMap('retained'))]),
    ],
  }));
  const cluster = new MemoryCluster([part]);
  await cluster.settle(shop);
  delete cluster.objects.get('ConfigMap/unlabelled').metadata.labels;
  delete cluster.objects.get('ConfigMap/disowned').metadata.ownerReferences;
  // As a controller leaves it that copies its owner's labels.
  const { labels } = cluster.objects.get('ConfigMap/plain').metadata;
  cluster.objects.set('ConfigMap/copy', { ...configMap('copy'), metadata: { name: 'copy', labels } });

  part.next = sequencesOf();
  await cluster.settle(shop);
  expect(cluster.ids).toEqual(['ConfigMap/copy', 'ConfigMap/retained']);
  expect(cluster.status.inventory).toEqual([]);
});

test('nothing is pruned until what replaces it is written', async () => {
  const part = partOf('app', sequencesOf(['old']));
  const cluster = new MemoryCluster([part]);
  await cluster.settle(shop);
  part.next = sequencesOf(['new']);
  cluster.refuse = (write) => (write.startsWith('create') ? refusal(503) : undefined);
  await cluster.reconcile(shop);
  expect(cluster.ids).toEqual(['ConfigMap/old']);
  cluster.refuse = () => undefined;
  await cluster.reconcile(shop);
  expect(cluster.writes).toEqual(['create ConfigMap/new', 'delete ConfigMap/old']);
});

test('a step waits for a reconcile that finds every object in sync', async () => {
  const cluster = new MemoryCluster([
    partOf('app', ({ own }) => ({
      sequences: [desired([own('a')])],
      steps: [{ update: own('a'), edit: (live) => ({ ...live, data: { step: 'taken' } }) }],
    })),
  ]);
  expect((await cluster.reconcile(shop)).recheckMs).toBe(0);
  expect(cluster.writes).toEqual(['create ConfigMap/a']);
  await cluster.reconcile(shop);
  expect(cluster.objects.get('ConfigMap/a').data).toEqual({ step: 'taken' });
});

test('a part that cannot be observed keeps its objects and its status, and the next part learns that', async () => {
  const first = partOf('database', ({ own }) => ({
    sequences: [desired([own('a')])],
    report: () => ({
      readiness: READY,
      binding: { annotations: { a: 'b' } },
      status: { database: { dbname: 'shop' } },
    }),
  }));
  const seen = [];
  const cluster = new MemoryCluster([first, partOf('app', ({ bindings }) => (seen.push(bindings), { sequences: [] }))]);
  await cluster.reconcile(shop);
  first.assume = () => {
    throw refusal(503);
  };
  expect(await cluster.reconcile(shop)).toMatchObject({ failed: true, status: { database: { dbname: 'shop' } } });
  expect([cluster.ids, seen]).toEqual([['ConfigMap/a'], [[{ annotations: { a: 'b' } }], undefined]]);
});

test("an object that someone deleted counts as recreated, and one that Berth deleted or never made doesn't", async () => {
  const part = partOf('app', sequencesOf(['a'], ['b']));
  const cluster = new MemoryCluster([part]);
  const recreated = async () =>
    (await cluster.reconcile(shop)).changes.map((change) => [change.name, change.recreated]);
  cluster.refuse = (write) => (write === 'create ConfigMap/b' ? refusal(503) : undefined);
  await cluster.reconcile(shop);
  cluster.objects.delete('ConfigMap/a');
  // It is remembered through a reconcile that fails.
  cluster.refuse = () => refusal(503);
  await cluster.reconcile(shop);
  cluster.refuse = () => undefined;
  expect(await recreated()).toEqual([
    ['a', true],
    ['b', false],
  ]);

  part.next = sequencesOf();
  cluster.objects.delete('ConfigMap/b');
  await cluster.reconcile(shop);
  part.next = sequencesOf(['a'], ['b']);
  expect(await recreated()).toEqual([
    ['a', false],
    ['b', false],
  ]);
});

test('an owner reference is put back, unless the Application is being deleted with --cascade=orphan', async () => {
  const cluster = new MemoryCluster([partOf('app', sequencesOf(['a']))]);
  await cluster.settle(shop);
  const writesAfterDisowning = async () => {
    delete cluster.objects.get('ConfigMap/a').metadata.ownerReferences;
    await cluster.reconcile(shop);
    return cluster.writes;
  };
  expect(await writesAfterDisowning()).toEqual(['replace ConfigMap/a']);
  cluster.ownerMetadata.deletionTimestamp = 'now';
  expect(await writesAfterDisowning()).toEqual([]);
});

const statefulSetPart = (state) =>
  partOf('app', ({ app }) => ({
    sequences: [
      desired([ownedBy(app, 'app', { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'a' }, ...state })]),
    ],
  }));

function editReplicas(cluster) {
  const live = cluster.objects.get('StatefulSet/a');
  live.spec.replicas = 7;
  live.metadata.generation++;
}

test('an edit is undone after a write that changed no spec, also if a further write met a conflict', async () => {
  const state = { spec: { replicas: 1, volumeClaimTemplates: [{ spec: {} }] } };
  const cluster = new MemoryCluster([statefulSetPart(state)]);
  await cluster.settle(shop);
  // The templates are immutable, so only the stamp changes. Then the controller writes its status.
  state.spec.volumeClaimTemplates = [{ spec: { storageClassName: 'standard' } }];
  cluster.refuse = () => (cluster.writes.length > 0 ? refusal(409) : undefined);
  expect(await cluster.reconcile(shop)).toMatchObject({ failed: false });
  editReplicas(cluster);
  await cluster.settle(shop);
  expect(cluster.objects.get('StatefulSet/a').spec.replicas).toBe(1);
});

test('a stamp that is ahead of the generation is corrected before it can hide an edit', async () => {
  const cluster = new MemoryCluster([statefulSetPart({ spec: { replicas: 1 } })]);
  await cluster.settle(shop);
  const { metadata } = cluster.objects.get('StatefulSet/a');
  metadata.annotations['delivion.io/stamp'] = metadata.annotations['delivion.io/stamp'].replace(/\.1$/, '.2');
  metadata.managedFields = [{ manager: OPERATOR_MANAGER, fieldsV1: { 'f:metadata': {}, 'f:spec': {} } }];
  await cluster.reconcile(shop);
  expect(cluster.writes).toEqual(['replace StatefulSet/a']);
  editReplicas(cluster);
  await cluster.settle(shop);
  expect(cluster.objects.get('StatefulSet/a').spec.replicas).toBe(1);
});
