import { afterEach, expect, test, vi } from 'vitest';
import { refusal } from '../../../operator/test/memory-cluster.ts';
import { ARCHIVE, DUMP, SimulatedDatabase } from '../../test/simulated-database.ts';
import { jobState } from '../pods/job-state.ts';

const RESTORE = 'delivion.io/restore';
const TIME = '2026-01-02T00:00:00Z';
const MIB = 2 ** 20;

const running = (database = { archive: ARCHIVE }) => SimulatedDatabase.running(database);
const generations = (shop) => [...shop.volumes[0].data.keys()];

afterEach(() => void vi.useRealTimers());

test('a value is acted on once, also when a GitOps tool puts it back, and never when it was there from the start', async () => {
  const shop = new SimulatedDatabase({ archive: ARCHIVE });
  expect(await shop.restore(TIME)).toBeUndefined();
  expect(await shop.restore(`${TIME}#again`)).toMatchObject({ phase: 'Succeeded' });
  for (const value of [TIME, undefined, `${TIME}#again`]) await shop.restore(value);
  expect(shop.tasks.filter((task) => task === 'candidate')).toHaveLength(1);
});

test.for([
  ['has yet to show them', () => []],
  ['still shows them running', (pod) => ({ ...pod, status: { phase: 'Running' } })],
])("Jobs' results are read from their pods, although the cache %s", async ([, behind]) => {
  const shop = await running();
  shop.cluster.cachedPods = (pods) => pods.flatMap((pod) => (pod.job ? behind(pod) : pod));
  expect(await shop.restore(DUMP)).toMatchObject({ phase: 'Succeeded' });
  shop.failing.add('candidate');
  expect(await shop.restore(TIME)).toMatchObject({ message: expect.stringContaining('The candidate broke.') });
});

test.for([
  ["the candidate's cause", (shop) => shop.failing.add('candidate'), 'The candidate broke.'],
  ['its own, if that gives none in time', () => vi.setSystemTime(Date.now() + 121_000), 'The restore broke.'],
])('a loader that has lost its server fails the restore with %s', async ([, next, cause]) => {
  const shop = await running();
  shop.failing.add('restore');
  shop.failureReasons.restore = 'NotResponding';
  expect(await shop.restore(DUMP)).toMatchObject({ phase: 'Restoring' });
  expect(shop.tasks).toContain('restore');
  next(shop);
  await shop.settle();
  expect(shop.status.restore).toMatchObject({ phase: 'Failed', message: expect.stringContaining(cause) });
});

test.for([TIME, DUMP, 'import'])("restoring %s doesn't wait for the Job controller", async (value) => {
  const shop = await running();
  shop.marksJobs = false;
  expect(await shop.restore(value)).toMatchObject({ phase: 'Succeeded' });
});

test("an import's Jobs stay until their results are on record", async () => {
  const shop = await running();
  shop.marksJobs = false;
  shop.annotations[RESTORE] = 'import';
  while (!shop.tasks.includes('candidate')) await shop.runAll();
  shop.refuse = (write) => (write.includes('Claim/data') ? refusal(403, 'denied') : undefined);
  await shop.reconcile();
  expect(shop.cluster.ids.filter((id) => /^Job.*-(candidate|import)-/.test(id))).toHaveLength(2);
  shop.refuse = () => undefined;
  expect((await shop.settle()).status.restore).toMatchObject({ phase: 'Succeeded' });
  expect(shop.tasks).toEqual(['import', 'candidate']);
});

test('a suspended restore is shown in its step, and a cancel made meanwhile comes before the cut-over', async () => {
  const shop = await running();
  shop.annotations[RESTORE] = DUMP;
  while (!shop.tasks.includes('candidate')) await shop.runAll();
  shop.spec.suspend = true;
  await shop.settle();
  expect(shop.condition('DatabaseReady').message).toBe(shop.status.restore.message);
  shop.annotations[RESTORE] = 'cancel';
  await shop.settle();
  shop.spec.suspend = false;
  await shop.settle();
  expect([shop.status.restore.phase, shop.rows]).toEqual(['Failed', ['old']]);
});

test('a Job whose pod is gone says so, and not that it has reached a limit', () => {
  const job = {
    metadata: { name: 'job', uid: 'owner', labels: { 'delivion.io/task': 'import' } },
    status: {
      conditions: [
        {
          type: 'Failed',
          status: 'True',
          reason: 'BackoffLimitExceeded',
          message: 'Job has reached the specified backoff limit',
        },
      ],
    },
  };
  const containerStatuses = [{ name: 'import', state: { terminated: { exitCode: 255, reason: 'Unknown' } } }];
  const pod = { metadata: { ownerReferences: [{ uid: 'owner' }] }, status: { containerStatuses } };
  const messages = [[], [pod]].map((pods) => jobState(job, { jobs: [job], pods, createErrors: new Map() }).message);
  expect(messages).toEqual(['Its pod was deleted.', 'Its pod ended and left no message, as when its node restarts.']);
});

test('a second request waits for the running restore', async () => {
  const shop = await running();
  shop.annotations[RESTORE] = TIME;
  while (shop.status.restore?.phase !== 'Restoring') await shop.runAll();
  expect(await shop.restore(DUMP)).toMatchObject({ phase: 'Succeeded', request: DUMP });
  expect(shop.tasks).toEqual(['locate', 'candidate', 'locate-dump', 'restore', 'candidate']);
});

test.for([
  ['yesterday', 'Give a time such as'],
  ['2026-01-02 00:00:00', 'The time has no zone'],
  ['2999-01-01T00:00:00Z', 'in the future'],
  ['20200101T000000Z', 'There is no dump'],
  ['source', 'has no restoreFrom'],
  ['before-20200101T000000Z-abcd', 'is no longer kept'],
])('the target %s is refused before anything is stopped', async ([value, cause]) => {
  const shop = await running();
  const { primary } = shop;
  await shop.restore(value);
  expect(shop.condition('Degraded')).toMatchObject({
    reason: 'RestoreFailed',
    message: expect.stringContaining(cause),
  });
  expect(shop.primary).toBe(primary);
  await shop.restore(undefined);
  expect(shop.condition('Degraded')?.status).not.toBe('True');
});

test('an Application without volumes takes the archive of its name, and makes no database while it cannot read it', async () => {
  const shop = new SimulatedDatabase({ archive: ARCHIVE });
  shop.hasArchivedData = true;
  shop.failing.add('locate');
  await shop.settle();
  expect(shop.condition('Stalled').reason).toBe('ArchiveUnreadable');
  expect(shop.cluster.ids.filter((id) => /^(PersistentVolumeClaim|StatefulSet)/.test(id))).toEqual([]);

  shop.failing.clear();
  shop.database.archive = { ...ARCHIVE, region: 'eu-central-1' };
  await shop.settle(() => expect(shop.rows).not.toEqual([]));
  expect(shop.rows).toEqual(['restored']);
  expect(shop.status.restore.message).toMatch(/^Restored the data that the archive of this name has/);
});

test('to start afresh instead, a time says which archives to leave alone', async () => {
  const shop = new SimulatedDatabase({ archive: ARCHIVE });
  shop.annotations['delivion.io/start-empty'] = TIME;
  await shop.reconcile();
  const job = [...shop.cluster.objects.values()].find(({ kind }) => kind === 'Job');
  const { value } = job.spec.template.spec.containers[0].env.find(({ name }) => name === 'SEARCH');
  expect(JSON.parse(value)).toEqual({ resume: { ignoreUntil: Date.parse(TIME) / 1000 } });
});

test('cancel works for every restore, and not only the first', async () => {
  const shop = await running({});
  for (const attempt of [1, 2]) {
    shop.annotations[RESTORE] = `${DUMP}#${attempt}`;
    await shop.reconcile();
    expect(await shop.restore('cancel')).toMatchObject({
      request: `${DUMP}#${attempt}`,
      message: expect.stringContaining('was cancelled, and the data is as it was.'),
    });
  }
  expect(shop.rows).toEqual(['old']);
});

test('latest is resolved once, and no dump is made until the restore has ended', async () => {
  const shop = await running({});
  shop.database.restoreFrom = { application: 'shop', backup: 'latest' };
  Object.assign(shop.annotations, { [RESTORE]: 'source', 'delivion.io/backup': '2' });
  await shop.settle(() =>
    expect(!shop.cluster.objects.get('CronJob/shop-db-backup').spec.suspend).toBe(
      shop.status.restore.phase === 'Succeeded',
    ),
  );
  expect(shop.ran.map(({ task, env }) => [task, env.BACKUP])).toEqual([
    ['locate-dump', 'latest'],
    ['restore', DUMP],
    ['candidate', undefined],
    ['backup', undefined],
  ]);
});

test("the app's pods roll after a cut-over, and stop before it only with hold", async () => {
  const shop = await running({});
  const template = () => structuredClone(shop.cluster.objects.get('Deployment/shop').spec.template);
  const before = template();
  shop.annotations[RESTORE] = `${DUMP}#hold`;
  await shop.settle(() => expect(!shop.client || shop.status.restore.phase).toBeOneOf([true, 'Checking', 'Succeeded']));
  expect(shop.client).toBeDefined();
  expect(template()).not.toEqual(before);
});

test('replaced data is kept through later restores, until it is discarded or a week old', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const shop = await running({});
  const [first, second] = [await shop.restore(`${DUMP}#1`), await shop.restore(`${DUMP}#2`)];
  expect(await shop.restore(`${DUMP}#3 no-undo`)).not.toHaveProperty('undo');
  expect(shop.status.kept.map(({ name }) => name)).toEqual([second.undo, first.undo]);
  expect(generations(shop)).toHaveLength(3);

  shop.annotations['delivion.io/discard'] = second.undo;
  const { undo } = await shop.restore(first.undo);
  expect(shop.rows).toEqual(['old']);
  expect(shop.status.kept).toMatchObject([{ name: undo }]);
  vi.setSystemTime(Date.parse(shop.status.kept[0].until));
  await shop.settle();
  expect([shop.status.kept, shop.status.restore.undo, generations(shop)]).toEqual([undefined, undefined, ['first']]);
});

test('without room, kept data that no backup has stays, and nothing is built', async () => {
  const shop = await running({});
  shop.bytes = 500 * MIB;
  const { undo } = await shop.restore(`${DUMP}#1`);
  shop.ran = [];
  expect((await shop.restore(`${DUMP}#2`)).message).toContain(
    `It needs 692 MiB beside the present data, and the volume has 524 MiB free. Raise disksize, or discard ${undo}, the data that an earlier restore replaced.`,
  );
  expect([shop.tasks, generations(shop).length]).toEqual([['locate-dump'], 2]);
});

test('the room is measured anew, also if Berth was killed before it had asked the members', async () => {
  const shop = await running({});
  shop.volumes[0].freeBytes = 100 * MIB;
  expect(await shop.restore(DUMP)).toMatchObject({ phase: 'Failed' });
  shop.volumes[0].freeBytes = 1000 * MIB;
  shop.annotations[RESTORE] = 'import';
  shop.refuse = (write) => (write.endsWith('/shop-db-config') ? refusal(403) : undefined);
  for (const _ of [1, 2, 3]) await shop.reconcile();
  expect(shop.status.restore).toMatchObject({ request: 'import', phase: 'Checking' });
  shop.refuse = () => undefined;
  expect(await shop.restore('import')).toMatchObject({ phase: 'Succeeded' });
});

test('kept data gives up its room if the archive has it, and then comes back from there', async () => {
  const shop = await running();
  shop.bytes = 500 * MIB;
  const { identifier } = shop.primary.data;
  const { undo } = await shop.restore(`${DUMP}#1`);
  expect(await shop.restore(`${DUMP}#2`)).toMatchObject({ phase: 'Succeeded' });
  expect(shop.status.kept[1]).toMatchObject({ name: undo, inArchiveOnly: true });
  expect(await shop.restore(undo)).toMatchObject({ phase: 'Succeeded' });
  expect(JSON.parse(shop.ran.findLast(({ task }) => task === 'locate').env.SEARCH)).toEqual({
    from: 'own',
    folder: `first-${identifier}`,
  });
});

test('data that was replaced while the bucket was away never gives up its room', async () => {
  const shop = await running();
  shop.bytes = 500 * MIB;
  shop.failing.add('bucket');
  await shop.restore(`${DUMP}#1`);
  shop.failing.clear();
  expect(await shop.restore(`${DUMP}#2`)).toMatchObject({ phase: 'Failed' });
  expect(generations(shop)).toContain('first');
});

test('a copy that is brought back reports nothing of the earlier Application', async () => {
  const shop = await new SimulatedDatabase({ restoreFrom: { application: 'prod', archive: ARCHIVE } }).settle();
  expect(shop.status.restore.phase).toBe('Succeeded');
  shop.rows.push('later');
  shop.recreate();
  await shop.settle();
  expect([shop.rows, shop.status.restore]).toEqual([['restored', 'later'], undefined]);
  expect(shop.condition('Degraded')?.status).not.toBe('True');
});

test('a member of an earlier set-up is replaced at the cut-over, and not before', async () => {
  const shop = await running({});
  const { primary } = shop;
  const step = primary.step.bind(primary);
  primary.pod.metadata.labels['controller-revision-hash'] = 'earlier';
  primary.pod.metadata.annotations['delivion.io/scripts'] = 'earlier';
  primary.step = () => {
    if (shop.status.restore?.phase !== 'Starting') step();
    delete primary.pod.metadata.annotations['delivion.io/generations'];
  };
  shop.annotations[RESTORE] = DUMP;
  await shop.settle(() =>
    expect(shop.primary === primary || shop.status.restore.phase).toBeOneOf([true, 'Starting', 'Succeeded']),
  );
  expect(shop.rows).toEqual(['restored']);
});

test('a restore whose archive is taken out of the spec fails with the cure', async () => {
  const shop = await running();
  shop.annotations[RESTORE] = TIME;
  while (shop.status.restore?.phase !== 'Restoring') await shop.runAll();
  delete shop.database.archive;
  await shop.settle();
  expect(shop.status.restore.message).toMatch(
    /The field archive was removed from the spec. Put it back, and ask again.$/,
  );
  expect(shop.rows).toEqual(['old']);
});

test('the live data is not stopped for a member that has lost the candidate', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const shop = await running({});
  shop.annotations[RESTORE] = DUMP;
  while (shop.status.restore?.phase !== 'Saving') await shop.runAll();
  shop.volumes[0].data.delete(generations(shop)[1]);
  shop.runOthers();
  for (const seconds of [0, 301]) {
    vi.setSystemTime(Date.now() + seconds * 1000);
    await shop.settle(() => expect(shop.isServed).toBe(true));
  }
  expect(shop.status.restore.message).toContain('as it was. The member shop-db-0');
});

test("a quota that refuses the dumps' claim degrades the database, and holds up no restore and no role", async () => {
  const shop = new SimulatedDatabase({ archive: ARCHIVE, roles: { analyst: { access: 'read' } } });
  shop.refuse = (write) => (write.endsWith('/shop-db-backups') ? refusal(403, 'exceeded quota: storage') : undefined);
  await shop.settle();
  expect(shop.condition('Degraded')).toMatchObject({
    reason: 'BackupFailed',
    message: expect.stringContaining('exceeded quota'),
  });
  expect([shop.condition('DatabaseReady').status, shop.cluster.ids]).toEqual([
    'True',
    expect.arrayContaining(['Secret/shop-db-analyst']),
  ]);
  expect(await shop.restore(TIME)).toMatchObject({ phase: 'Succeeded' });
});

test('a cancel ends the Jobs, also while the volumes are refused a larger size', async () => {
  const shop = await running({});
  shop.annotations[RESTORE] = 'import';
  const building = () => shop.cluster.ids.filter((id) => /^Job.*-(candidate|import)-/.test(id));
  while (building().length < 2) {
    await shop.reconcile();
    shop.runMember(0);
  }
  shop.cluster.objects.get('PersistentVolumeClaim/data-shop-db-0').status = { phase: 'Bound' };
  Object.assign(shop.annotations, { [RESTORE]: 'cancel' });
  await shop.reconcile(3);
  expect(building()).toHaveLength(2);
  shop.database.disksize = '2Gi';
  shop.refuse = (write) => (write.includes('Claim/data') ? refusal(403, "doesn't support resize") : undefined);
  for (const _ of [1, 2, 3]) await shop.reconcile();
  expect([shop.condition('Stalled').reason, building()]).toEqual(['CannotGrow', []]);
});

test('kept data that has gone with its volume is no longer listed', async () => {
  const shop = await running({});
  const { undo } = await shop.restore(DUMP);
  shop.database.clustersize = 2;
  await shop.settle();
  expect(shop.status.kept).toMatchObject([{ name: undo }]);
  shop.volumes[0].data.delete('first');
  await shop.settle();
  expect([shop.status.kept, shop.reasons.at(-1)]).toEqual([undefined, 'KeptDataRemoved']);
});

test('a cut-over while the bucket is away says what the archive lacks', async () => {
  const shop = await running();
  expect((await shop.restore(`${DUMP}#1`)).message).not.toContain('archive');
  shop.failing.add('bucket');
  expect((await shop.restore(`${DUMP}#2`)).message).toContain('only the kept data has');
});

test('a refresh of a copy that fails reports its cause alone', async () => {
  const shop = await running({});
  shop.database.restoreFrom = { application: 'prod', archive: ARCHIVE };
  shop.failing.add('locate');
  await shop.restore('source');
  expect(shop.condition('Degraded')).toMatchObject({
    reason: 'RestoreFailed',
    message: expect.not.stringContaining('ignored'),
  });
});
