import { expect, test } from 'vitest';
import { application } from '../../test/operator.ts';
import { ReleasedApp } from '../../test/releases.ts';
import { preview } from '../preview.ts';

const PROCESSES = {
  worker: { command: ['work'], env: [{ name: 'MODE', value: 'work' }] },
  nightly: { args: ['tidy'], schedule: '0 2 * * *', timeZone: 'Europe/Berlin' },
};
const WEB = {
  command: ['serve'],
  args: ['--port'],
  ports: [{ containerPort: 8000 }],
  env: [{ name: 'MODE', value: 'web' }, { name: 'SHARED' }],
  livenessProbe: { exec: { command: ['own'] } },
};

function podsOf(spec) {
  const manifest = application('shop', { processes: PROCESSES, database: true, ...spec }, WEB);
  manifest.spec.template.spec.containers.push({ name: 'proxy', image: 'proxy' });
  const objects = preview(manifest);
  const templateOf = (name) => objects.find(({ metadata }) => metadata.name === name).spec;
  return { objects, web: templateOf('shop'), worker: templateOf('shop-worker'), nightly: templateOf('shop-nightly') };
}

test("a process has the template's first container and the database, and no port, probe or traffic", () => {
  const { objects, worker, nightly } = podsOf({ healthCheck: '/healthz' });
  const shared = {
    name: 'web',
    image: 'nginx:1.27',
    imagePullPolicy: 'IfNotPresent',
    envFrom: [{ secretRef: { name: 'shop-db' } }],
  };
  expect(worker.template.spec.containers).toEqual([
    { ...shared, command: ['work'], env: [{ name: 'SHARED' }, { name: 'MODE', value: 'work' }] },
  ]);
  expect(nightly).toMatchObject({ schedule: '0 2 * * *', timeZone: 'Europe/Berlin' });
  expect(nightly.jobTemplate.spec.template.spec.containers).toEqual([
    { ...shared, command: ['serve'], args: ['tidy'], env: WEB.env },
  ]);
  const { selector } = objects.find(({ kind }) => kind === 'Service').spec;
  expect(worker.template.metadata.labels).toMatchObject({
    'delivion.io/component': 'process',
    'delivion.io/process': 'worker',
  });
  expect(worker.template.metadata.labels).not.toMatchObject(selector);
});

test('healthCheck adds what the container lacks, and without it no probe is added', () => {
  expect(podsOf({ healthCheck: '/healthz' }).web.template.spec).toMatchObject({
    terminationGracePeriodSeconds: 11,
    containers: [
      {
        readinessProbe: { httpGet: { path: '/healthz', port: 8000 } },
        livenessProbe: WEB.livenessProbe,
        lifecycle: { preStop: { sleep: { seconds: 10 } } },
      },
      { name: 'proxy' },
    ],
  });
  expect(podsOf({ healthCheck: true }).web.template.spec.containers[0].startupProbe.tcpSocket).toEqual({ port: 8000 });
  expect(JSON.stringify(podsOf({}).web)).not.toMatch(/readinessProbe|startupProbe|preStop/);
});

test.for([
  [undefined, { rollingUpdate: { maxUnavailable: 0 } }],
  [{ rollingUpdate: { maxSurge: 2 } }, { rollingUpdate: { maxSurge: 2, maxUnavailable: 0 } }],
  [{ rollingUpdate: { maxSurge: 0 } }],
  [{ rollingUpdate: { maxUnavailable: 1 } }],
  [{ type: 'Recreate' }],
])('no good pod stops for an unproven one, unless the strategy %j asks for it', ([strategy, rendered = strategy]) => {
  const { web, worker } = podsOf({ strategy, minReadySeconds: undefined });
  for (const spec of [web, worker]) expect([spec.strategy, spec.minReadySeconds]).toEqual([rendered, 10]);
});

test('healthCheck without a port is named', async () => {
  const shop = new ReleasedApp();
  await shop.release('v1', { healthCheck: true });
  expect(shop.condition('Stalled').reason).toBe('HealthCheckNeedsPort');
});

test('a crashing worker counts in Ready, and adding one leaves the web pods alone', async () => {
  const shop = new ReleasedApp();
  await shop.release('v1');
  const { template } = shop.objects.get('Deployment/shop').spec;
  await shop.release('v1', { processes: PROCESSES });
  expect(shop.objects.get('Deployment/shop').spec.template).toEqual(template);
  await shop.rollOut((name) => name === 'shop-worker');
  expect(shop.condition('Stalled')).toMatchObject({
    reason: 'CrashLoop',
    message: expect.stringContaining('Process worker'),
  });
  expect(shop.status.processes).toMatchObject({ worker: { ready: false }, nightly: { ready: true } });
});

test('each new value runs a scheduled process once, never beside a run, and a failed run degrades', async () => {
  const shop = new ReleasedApp();
  shop.manifest = { metadata: { annotations: { 'delivion.io/run': 'nightly#at-creation' } } };
  await shop.release('v1', { processes: PROCESSES });
  await shop.act('run', 'worker');
  expect(shop.all('Job')).toEqual([]);

  await shop.act('run', 'nightly#1');
  await shop.act('run', 'nightly#2');
  expect([shop.all('Job').length, shop.notes.at(-1)]).toEqual([1, 'RequestRefused']);
  await shop.endCommand(1);
  expect([shop.condition('Ready').status, shop.condition('Degraded').reason]).toEqual(['True', 'RunFailed']);

  shop.all('Job')[0].metadata.creationTimestamp = new Date(0).toISOString();
  await shop.act('run', 'nightly#3');
  await shop.endCommand(0);
  expect([shop.condition('Degraded'), shop.status.processes.nightly.lastRun.outcome]).toEqual([undefined, 'Succeeded']);
  shop.objects.delete(shop.ids.find((id) => id.startsWith('Job/')));
  await shop.sync();
  expect(shop.all('Job')).toEqual([]);
});
