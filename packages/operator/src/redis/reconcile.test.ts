import { decode, encode } from '@berth/plan';
import { afterEach, expect, test, vi } from 'vitest';
import { MemoryCluster, refusal } from '../../test/memory-cluster.ts';
import { application } from '../../test/operator.ts';
import { PARTS } from '../parts.ts';
import { previewParts } from '../preview.ts';
import { RedisObserver } from './observer.ts';
import { redisPart } from './part.ts';

afterEach(() => vi.useRealTimers());

const [SERVER, SECRET, CLAIM] = ['StatefulSet', 'Secret', 'PersistentVolumeClaim'].map((kind) => `${kind}/shop-redis`);
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };
const AOF_ERROR = "# Can't recover from AOF write error when the AOF fsync policy is 'always'. Exiting...";

const shop = (redis = true) => application('shop', { redis });
const condition = ({ status }, type) => status.conditions.find((each) => each.type === type);
const templateOf = (cluster, id) => cluster.objects.get(id).spec.template;
const marks = (cluster) =>
  [SERVER, 'Deployment/shop'].map((id) => templateOf(cluster, id).metadata.annotations['delivion.io/redis-login']);
const later = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);

/** As the StatefulSet's controller and kubelet would. */
function runPod(cluster, status = READY, revision = 'new') {
  const server = cluster.objects.get(SERVER);
  server.status = { observedGeneration: server.metadata.generation, updateRevision: 'new' };
  const labels = { ...server.spec.template.metadata.labels, 'controller-revision-hash': revision };
  cluster.pods = [{ kind: 'Pod', metadata: { namespace: 'team', name: 'shop-redis-0', uid: 'pod', labels }, status }];
}

async function running(redis, readFigures = async () => "It doesn't answer.") {
  const part = { ...redisPart, observer: (context) => new RedisObserver(context, readFigures) };
  const cluster = new MemoryCluster(
    PARTS.map((each) => (each === redisPart ? part : each)),
    { enqueue: vi.fn() },
  );
  await cluster.settle(shop(redis));
  runPod(cluster);
  await cluster.settle(shop(redis));
  return cluster;
}

test('one line gives a server and its URL, and the password is in the Secret alone', async () => {
  const cluster = await running();
  const { REDIS_URL, REDIS_PASSWORD } = decode(cluster.objects.get(SECRET));
  expect(REDIS_URL).toBe(`redis://:${REDIS_PASSWORD}@shop-redis.team.svc:6379/0`);
  expect(templateOf(cluster, 'Deployment/shop').spec.containers[0].envFrom).toEqual([
    { secretRef: { name: 'shop-redis' } },
  ]);
  expect(condition(cluster, 'RedisReady').status).toBe('True');
  expect(JSON.stringify([cluster.status, [...cluster.objects.values()]])).not.toContain(REDIS_PASSWORD);
});

test.for([
  ['deleted', (objects) => objects.delete(SECRET)],
  ['edited', (objects) => Object.assign(objects.get(SECRET).data, encode({ REDIS_PASSWORD: 'a\nport 1' }))],
])('after its Secret is %s, the server and the app get the same new password', async ([, disturb]) => {
  const cluster = await running();
  const [before] = marks(cluster);
  disturb(cluster.objects);
  await cluster.settle(shop());
  const [ofServer, ofApp] = marks(cluster);
  expect([ofServer === before, ofServer === ofApp]).toEqual([false, true]);
  expect(decode(cluster.objects.get(SECRET)).REDIS_PASSWORD).toMatch(/^[0-9a-f]{48}$/);
});

test("a password that can't be stored rolls no pod", async () => {
  const cluster = await running();
  const [before] = marks(cluster);
  Object.assign(cluster.objects.get(SECRET).data, encode({ REDIS_PASSWORD: 'mine' }));
  cluster.refuse = (write) => write.endsWith(SECRET) && refusal(403);
  await cluster.reconcile(shop());
  await cluster.reconcile(shop());
  expect([marks(cluster)[0], cluster.objects.get('Deployment/shop').spec.paused, cluster.writes]).toEqual([
    before,
    true,
    [],
  ]);
});

test.for([{ cache: true }, false])("a queue's claim outlasts redis: %j, and is used again", async (redis) => {
  const cluster = await running();
  const { uid } = cluster.objects.get(CLAIM).metadata;
  await cluster.settle(shop(redis));
  expect(JSON.stringify(cluster.objects.get(SERVER) ?? {})).not.toContain('claimName');
  await cluster.settle(shop());
  expect(cluster.objects.get(CLAIM).metadata.uid).toBe(uid);
  expect(templateOf(cluster, SERVER).spec.volumes[0].persistentVolumeClaim.claimName).toBe('shop-redis');
});

test('a cache has no claim, and is not asked how full it is', async () => {
  const readFigures = vi.fn();
  const cluster = await running({ cache: true }, readFigures);
  expect([cluster.objects.has(CLAIM), readFigures.mock.calls]).toEqual([false, []]);
});

test('the warning of its memory begins at 85% and ends below 75%, and no figure between them moves the status', async () => {
  const figures = { usedBytes: 0, maxBytes: 100, isWriteFailing: false };
  const cluster = await running(true, async () => figures);
  async function at(usedBytes) {
    figures.usedBytes = usedBytes;
    later(1);
    await cluster.settle(shop());
    await cluster.settle(shop());
    return cluster.status.conditions.find(({ reason }) => reason === 'RedisAlmostFull');
  }
  expect(await at(84)).toBeUndefined();
  const warning = await at(85);
  expect(warning).toMatchObject({ type: 'Degraded', status: 'True' });
  expect([await at(99), await at(75), await at(74)]).toEqual([warning, warning, undefined]);
});

test('a server that never answers delays no reconcile, and is asked once a minute', async () => {
  const readFigures = vi.fn(() => new Promise(() => undefined));
  const cluster = await running(true, readFigures);
  await cluster.settle(shop());
  later(1);
  await cluster.settle(shop());
  expect([condition(cluster, 'RedisReady').status, readFigures.mock.calls.length]).toEqual(['True', 2]);
});

test('the claim grows, and neither shrinks nor changes its class', async () => {
  const cluster = await running({ storageClassName: 'slow' });
  cluster.objects.get(CLAIM).status = { phase: 'Bound' };
  await cluster.settle(shop({ disksize: '2Gi' }));
  await cluster.settle(shop({ disksize: '1Gi', storageClassName: 'fast' }));
  expect(cluster.objects.get(CLAIM).spec).toMatchObject({
    storageClassName: 'slow',
    resources: { requests: { storage: '2Gi' } },
  });
  expect(JSON.stringify(cluster.status.problems)).toMatch(/size 2Gi, and can't shrink.*class slow, which can't change/);
});

test('a claim that gets no volume stalls it in the end', async () => {
  const cluster = await running();
  cluster.objects.get(CLAIM).status = { phase: 'Pending' };
  const message = '0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.';
  runPod(cluster, { conditions: [{ type: 'PodScheduled', reason: 'Unschedulable', message }] });
  await cluster.settle(shop());
  later(6);
  await cluster.settle(shop());
  expect(condition(cluster, 'Stalled')).toMatchObject({ status: 'True', reason: 'WaitingForVolume' });
});

test('a pod that is stuck on an earlier spec is replaced, and one that loads is left alone', async () => {
  const cluster = await running();
  runPod(cluster, {});
  await cluster.settle(shop());
  expect([cluster.pods[0].metadata.deletionTimestamp, condition(cluster, 'RedisReady').reason]).toEqual([
    undefined,
    'RedisStarting',
  ]);
  runPod(cluster, {}, 'old');
  await cluster.reconcile(shop());
  expect(cluster.writes).toEqual(['delete Pod/shop-redis-0']);
});

test('an exit for a full disk is told as that, also for a while after the restart', async () => {
  const cluster = await running();
  const now = new Date().toISOString();
  const container = {
    name: 'valkey',
    restartCount: 1,
    lastState: { terminated: { exitCode: 1, message: AOF_ERROR, finishedAt: now } },
  };
  runPod(cluster, { containerStatuses: [{ ...container, state: { waiting: { reason: 'CrashLoopBackOff' } } }] });
  await cluster.settle(shop());
  expect(condition(cluster, 'Stalled').reason).toBe('RedisDiskFull');
  runPod(cluster, { ...READY, containerStatuses: [{ ...container, state: { running: { startedAt: now } } }] });
  await cluster.settle(shop());
  expect(condition(cluster, 'Degraded').reason).toBe('RedisDiskFull');
  later(11);
  await cluster.settle(shop());
  expect(condition(cluster, 'RedisReady').reason).toBe('Available');
});

test('the review says what becomes of the data', () => {
  const preview = (redis) =>
    previewParts({ ...shop(redis), metadata: { namespace: 'team', name: 'shop' } }).find(
      ({ part }) => part === redisPart,
    );
  const review = (before, after, claim) =>
    redisPart
      .effects(preview(before), { ...preview(after), read: { get: () => claim } })
      .filter(Boolean)
      .join(' ');
  expect(review(true, true, {})).toBe('');
  expect(review(true, { cache: true })).toMatch(/is empty then.*is retained/);
  expect(review({ cache: true }, true, {})).toMatch(/without the cache's keys.*gets back the data/);
  expect(review(true, { disksize: '2Gi' })).toMatch(/^The volume of Redis grows to 2Gi/);
  expect(review(true, { memory: '1Gi' })).toMatch(/restarts.*may fill before its memory/);
});
