import { expect, test, vi } from 'vitest';
import { preview } from '../../../operator/src/preview.ts';
import { MemoryCluster } from '../../../operator/test/memory-cluster.ts';
import { application } from '../../../operator/test/operator.ts';

const withPod = (pod, rest) =>
  application('shop', { database: { spec: { pod, backup: { schedule: '@daily' } } }, ...rest });
const templates = (manifest) =>
  preview(manifest).flatMap(({ kind, spec }) =>
    kind === 'StatefulSet' ? spec.template : (spec?.jobTemplate?.spec.template ?? []),
  );

test('members and Jobs get database.spec.pod, and stay out of meshes that the app joins', () => {
  const placement = {
    nodeSelector: { pool: 'data' },
    tolerations: [{ operator: 'Exists' }],
    imagePullSecrets: [{ name: 'pull' }],
    priorityClassName: 'high',
  };
  const manifest = withPod(
    {
      ...placement,
      affinity: { nodeAffinity: {} },
      annotations: { scrape: 'no' },
      serviceAccountAnnotations: { identity: 'db' },
    },
    {
      commonLabels: { 'sidecar.istio.io/inject': 'true', role: 'primary' },
      commonAnnotations: { 'linkerd.io/inject': 'enabled', leader: 'me' },
    },
  );
  const [member, job] = templates(manifest);
  for (const { metadata, spec } of [member, job]) {
    expect(spec).toMatchObject({ ...placement, affinity: { nodeAffinity: {} } });
    expect(metadata.labels).toMatchObject({ 'sidecar.istio.io/inject': 'false', 'istio.io/dataplane-mode': 'none' });
    expect(metadata.labels.role).toBeUndefined();
    expect(metadata.annotations).toMatchObject({ scrape: 'no', 'linkerd.io/inject': 'disabled' });
  }
  expect(member.spec.affinity.podAntiAffinity).toBeDefined();
  const annotationsOf = (wanted, name) =>
    preview(manifest).find(({ kind, metadata }) => kind === wanted && metadata.name === name).metadata.annotations;
  expect(annotationsOf('ServiceAccount', 'shop-db').identity).toBe('db');
  expect(annotationsOf('ConfigMap', 'shop-db-leader').leader).toBeUndefined();
});

test('a pod setting counts as a change of the spec, which rolls the members, and not as a new set-up', () => {
  const digests = (...args) => {
    const { annotations } = templates(withPod(...args))[0].metadata;
    return [annotations['delivion.io/scripts'], annotations['delivion.io/settings']];
  };
  const [setup, settings] = digests(undefined);
  expect(digests({ securityContext: {}, serviceAccountAnnotations: { a: 'b' } })).toEqual([setup, settings]);
  for (const changed of [
    digests({ priorityClassName: 'high' }),
    digests({ securityContext: { runAsUser: 5 } }),
    digests({}, { commonLabels: { a: 'b' } }),
  ])
    expect(changed).toEqual([setup, expect.not.stringMatching(settings)]);
});

test("no autoscaler removes the node of a migration or another Job, whatever the template allows the app's pods", () => {
  const annotations = { 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'true' };
  const release = { command: ['migrate'] };
  const manifest = withPod(
    { annotations },
    { release, processes: { mail: { command: ['mail'], schedule: '@daily' } } },
  );
  manifest.spec.template.metadata = { annotations };
  const found = preview(manifest).flatMap(({ kind, metadata, spec }) => {
    const own = (spec?.jobTemplate?.spec ?? spec)?.template?.metadata.annotations;
    const values = own && `${own[Object.keys(annotations)[0]]} ${own['karpenter.sh/do-not-disrupt']}`;
    return values ? `${kind} ${metadata.labels['delivion.io/component']} ${values}` : [];
  });
  expect(found.sort()).toEqual([
    'CronJob backup false true',
    'CronJob process false true',
    'Deployment app true undefined',
    'Job release false true',
    'StatefulSet database true undefined',
  ]);
});

test('a claim that gets no storage class names the field', async () => {
  const cluster = new MemoryCluster();
  await cluster.settle(withPod(undefined));
  cluster.objects.get('PersistentVolumeClaim/data-shop-db-0').status = { phase: 'Pending' };
  await cluster.reconcile(withPod(undefined));
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 10_000 });
  const { problem } = await cluster.reconcile(withPod(undefined)).finally(() => vi.useRealTimers());
  expect(problem).toMatchObject({
    reason: 'NoStorageClass',
    message: expect.stringContaining('database.spec.storageClassName'),
  });
});
