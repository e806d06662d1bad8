import { readRedisFigures } from '@berth/inspect';
import { KubeClient } from '@berth/kube';
import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { application, test } from '../../test/operator.ts';

test('Redis takes only its password, keeps what it has acknowledged through a kill, and warns before it is full', async ({
  ns,
  operator,
}) => {
  await ns.patch('namespace', ns.name, {
    metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  });
  await ns.create(application('shop', { replicas: 0, redis: { memory: '8Mi' } }));
  await ns.condition('application', 'shop', 'Ready');
  const { REDIS_URL, REDIS_PASSWORD } = await ns.secret('shop-redis');
  // Its -u takes an empty user for a name.
  const cli = (script) =>
    ns.exec('shop-redis-0', 'sh', '-c', `cli() { valkey-cli -h ${new URL(REDIS_URL).hostname} "$@"; }; ${script}`);
  await eventually(async () => expect(await cli('cli rpush jobs one')).toBe('1'));
  expect(
    await cli(
      'unset REDISCLI_AUTH VALKEYCLI_AUTH; cli llen jobs; cli --user berth --pass none --no-auth-warning llen jobs',
    ),
  ).toMatch(/NOAUTH[^]*NOPERM/);
  expect(await cli('for key in $(seq 40); do cli setrange big$key 250000 x; done')).toContain('OOM');

  await ns.cluster.freezeContainer({ namespace: ns.name, pod: 'shop-redis-0' });
  await ns.kubectl('delete', 'pod', 'shop-redis-0', '--grace-period=1');
  await ns.condition('application', 'shop', 'Degraded', { reason: 'RedisAlmostFull' });
  await eventually(async () => expect(await cli('cli lrange jobs 0 -1')).toBe('one'));
  const figures = await readRedisFigures(KubeClient.load({ kubeconfig: ns.cluster.kubeconfig }), {
    namespace: ns.name,
    name: 'shop',
  });
  expect(figures).toMatchObject({ maxBytes: 8 * 2 ** 20, evictedKeys: 0, isWriteFailing: false });
  expect(operator.said + JSON.stringify(await ns.get('statefulset', 'shop-redis'))).not.toContain(REDIS_PASSWORD);

  await ns.patch('application', 'shop', { spec: { redis: { deletionPolicy: 'Delete' } } });
  await ns.delete('application', 'shop');
  await eventually(async () => !(await ns.find('pvc', 'shop-redis')));
});
