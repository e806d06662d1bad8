import { createServer } from 'node:https';
import { KubeClient } from '@berth/kube';
import { createAccount, eventually, listen, selfSignedCertificate, VIEWER } from '@berth/testing';
import { expect, onTestFinished } from 'vitest';
import { test } from '../../../operator/test/operator.ts';
import { readUsage } from './read.ts';

const MI = 2 ** 20;
const groupVersion = 'metrics.k8s.io/v1beta1';

/** Serves metrics.k8s.io behind the real API server, as metrics-server does. That affects the whole cluster. */
async function serveMetrics(ns) {
  const usage = { cpu: '12500000n', memory: '20480Ki' };
  async function answer({ pathname, searchParams }) {
    if (pathname === `/apis/${groupVersion}`) {
      return {
        kind: 'APIResourceList',
        apiVersion: 'v1',
        groupVersion,
        resources: [{ name: 'pods', namespaced: true, kind: 'PodMetrics', verbs: ['list'] }],
      };
    }
    if (pathname !== `/apis/${groupVersion}/namespaces/${ns.name}/pods`) return undefined;
    const pods = await ns.list('pod', searchParams.get('labelSelector') ?? '');
    const items = pods.map(({ metadata, spec }) => ({
      metadata,
      containers: spec.containers.map(({ name }) => ({ name, usage })),
    }));
    return { kind: 'PodMetricsList', apiVersion: groupVersion, items };
  }
  const server = createServer(await selfSignedCertificate('localhost'), (request, response) => {
    void answer(new URL(request.url, 'https://localhost')).then((body) =>
      response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
    );
  });
  const port = await listen(server);
  const tunnel = await ns.cluster.exposeHostPort(port);
  await ns.create({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'metrics' },
    spec: { type: 'ExternalName', externalName: 'localhost' },
  });
  await ns.create({
    apiVersion: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
    metadata: { name: 'v1beta1.metrics.k8s.io' },
    spec: {
      group: 'metrics.k8s.io',
      version: 'v1beta1',
      service: { namespace: ns.name, name: 'metrics', port },
      insecureSkipTLSVerify: true,
      groupPriorityMinimum: 100,
      versionPriority: 100,
    },
  });
  onTestFinished(async () => {
    await ns.delete('apiservice', 'v1beta1.metrics.k8s.io');
    await tunnel.close();
  });
  return () => server.close().closeAllConnections();
}

test('consumption covers the app and its database, with live use while metrics are served', async ({ ns }) => {
  const client = KubeClient.load({ kubeconfig: ns.cluster.kubeconfig });
  const ref = { namespace: ns.name, name: 'shop' };
  const resources = { requests: { cpu: '10m', memory: '32Mi' }, limits: { memory: '64Mi' } };
  await ns.create({
    apiVersion: 'delivion.io/alpha1',
    kind: 'Application',
    metadata: { name: 'shop' },
    spec: {
      replicas: 2,
      template: { spec: { containers: [{ name: 'web', image: 'nginx:1.27', resources }] } },
      database: {
        spec: {
          disksize: '2Gi',
          resources: { requests: { cpu: '50m', memory: '128Mi' }, limits: { cpu: '1', memory: '512Mi' } },
        },
      },
    },
  });
  await ns.condition('application', 'shop', 'Ready');
  const asked = {
    parts: [
      {
        component: 'app',
        pods: 2,
        cpu: { requested: 0.02, limit: null },
        memory: { requested: 64 * MI, limit: 128 * MI },
        storage: 0,
      },
      // The member's volume, and that of the dumps.
      { component: 'database', pods: 1, cpu: { requested: 0.05, limit: 1 }, storage: 4096 * MI },
    ],
    total: {
      pods: 3,
      cpu: { requested: 0.07, limit: null },
      memory: { requested: 192 * MI, limit: 640 * MI },
      storage: 4096 * MI,
    },
  };
  expect(await readUsage(client, ref)).toMatchObject({ ...asked, metrics: 'absent' });

  const stopMetrics = await serveMetrics(ns);
  await eventually(async () =>
    expect(await readUsage(client, ref)).toMatchObject({
      metrics: 'available',
      parts: [{ cpu: { used: 0.025 } }, { memory: { used: 20 * MI } }],
      total: { cpu: { used: 0.0375 }, memory: { used: 60 * MI } },
    }),
  );
  const viewer = client.withToken((await createAccount(ns, VIEWER)).token);
  expect(await readUsage(viewer, ref)).toMatchObject({ ...asked, metrics: 'forbidden' });
  stopMetrics();
  expect(await readUsage(client, ref)).toMatchObject({ ...asked, metrics: 'absent' });
});
