import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { application, NGINX, test } from '../../test/operator.ts';

async function limit(ns, hard) {
  await ns.create({ apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'few' }, spec: { hard } });
  await eventually(async () => (await ns.get('resourcequota', 'few')).status.used !== undefined);
}

test.for(['pods', 'count/replicasets.apps'])('a full quota of %s is named', async (resource, { ns }) => {
  await limit(ns, { [resource]: '0' });
  await ns.create(application('shop'));
  const { message } = await ns.condition('application', 'shop', 'Ready', { reason: 'QuotaExceeded' });
  expect(message).toContain(`exceeded quota: few, requested: ${resource}=1`);
});

test("a rollout whose ReplicaSet is refused is stalled, and goes on once it isn't", async ({ ns, operator }) => {
  await limit(ns, { 'count/replicasets.apps': '1' });
  await ns.create(application('shop', { replicas: 0 }));
  await operator.settled(ns);
  await ns.patch('application', 'shop', { spec: { template: { spec: { containers: [{ ...NGINX, args: ['2'] }] } } } });
  await ns.condition('application', 'shop', 'Stalled', { reason: 'QuotaExceeded' });
  await ns.delete('resourcequota', 'few');
  await ns.condition('application', 'shop', 'Ready');
  expect((await ns.get('application', 'shop')).status.release).toMatchObject({ current: 2, phase: 'Succeeded' });
});
