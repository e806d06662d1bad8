import { KubeClient } from '@berth/kube';
import { createAccount } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { leaseTokenStore } from './token-stores.ts';

test('of two writes to one session only one wins, and only the Leases of ended sessions are removed', async ({
  cluster,
  ns,
}) => {
  const verbs = ['get', 'list', 'create', 'update', 'delete'];
  const { token } = await createAccount(ns, [{ apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs }]);
  const store = leaseTokenStore(KubeClient.load({ kubeconfig: cluster.kubeconfig }).withToken(token), ns.name);
  const stored = { text: 'x'.repeat(100_000), endsAt: Date.now() + 3_600_000 };
  const winners = async (version) =>
    (
      await Promise.all(['a', 'b'].map((end) => store.write('live', { ...stored, text: stored.text + end, version })))
    ).filter(Boolean);

  const [created, ...alsoCreated] = await winners(undefined);
  stored.text = 'y';
  const [version, ...alsoUpdated] = await winners(created);
  expect([alsoCreated, alsoUpdated]).toEqual([[], []]);
  expect(await store.read('live')).toEqual({ text: expect.stringMatching(/^y[ab]$/), endsAt: stored.endsAt, version });

  await ns.create({ apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata: { name: 'berth' } });
  await store.write('ended', { text: 'z', endsAt: Date.now() - 1 });
  await store.removeEnded();
  expect((await ns.list('lease')).map(({ metadata }) => metadata.name)).toEqual(['berth', 'berth-session-live']);
  await store.remove('live');
  expect(await store.read('live')).toBeUndefined();
});
