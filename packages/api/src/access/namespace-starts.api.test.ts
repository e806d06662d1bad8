import { KubeClient } from '@berth/kube';
import { createAccount, eventually } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { NamespaceStarts } from './namespace-starts.ts';

test('a Berth that may not read namespaces dates one by what is in it, and never too early', async ({
  cluster,
  ns,
}) => {
  const marker = await eventually(() => ns.get('configmap', 'kube-root-ca.crt'));
  const admin = KubeClient.load({ kubeconfig: cluster.kubeconfig });
  async function startWith(rules, applications = []) {
    const client = admin.withToken((await createAccount(ns, rules)).token);
    const starts = new NamespaceStarts({ client, operator: { applications: { list: () => applications } } });
    return (await starts.bound({ can: async () => false }, { namespace: ns.name, name: 'shop' })).since;
  }
  const configMaps = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get'] }];
  expect(await startWith(configMaps)).toBe(Date.parse(marker.metadata.creationTimestamp));

  const made = (namespace, time) => ({ metadata: { namespace, creationTimestamp: new Date(time).toISOString() } });
  expect(await startWith(configMaps, [made('other', 1000), made(ns.name, 2000)])).toBe(2000);
  const before = Date.now();
  expect(await startWith([])).toBeGreaterThanOrEqual(before);
});
