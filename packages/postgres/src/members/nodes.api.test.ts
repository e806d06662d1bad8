import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { test } from '../../test/database.ts';

// The members never get a volume, so the test can play Patroni's and kubelet's parts.
const pending = (clustersize) => ({ clustersize, storageClassName: 'none' });

test('Berth takes a lost primary out of the Service when its successor does not', async ({ ns, shop }) => {
  await shop.create(pending(2));
  for (const ordinal of [0, 1]) {
    const status = JSON.stringify({ state: 'running', role: 'primary', timeline: ordinal + 1 });
    const metadata = { labels: { role: 'primary' }, annotations: { status } };
    await eventually(() => ns.patch('pod', `shop-db-${ordinal}`, { metadata }));
  }
  await ns.patch('configmap', 'shop-db-leader', { metadata: { annotations: { leader: 'shop-db-1' } } });
  const primaries = async () => (await ns.list('pod', 'role=primary')).map(({ metadata }) => metadata.name);
  await eventually(async () => expect(await primaries()).toEqual(['shop-db-1']));
});

test.for(['True', 'False'])(
  'the only member blocks no drain when its readiness is %s',
  async (status, { ns, shop }) => {
    await shop.create(pending(1));
    await eventually(() => ns.patch('pod', 'shop-db-0', { metadata: { labels: { 'delivion.io/joining': null } } }));
    const running = JSON.stringify({ status: { phase: 'Running', conditions: [{ type: 'Ready', status }] } });
    await ns.kubectl('patch', 'pod', 'shop-db-0', '--subresource=status', '-p', running);
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: 'shop-db-0' } };
    const path = `${await ns.api.path('pod', ns.name, 'shop-db-0')}/eviction?dryRun=All`;
    await eventually(async () => expect((await ns.api.request('POST', path, eviction)).status).toBe('Success'));
  },
);
