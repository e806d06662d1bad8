import { expect, test } from 'vitest';
import { ReleasedApp } from '../../test/releases.ts';

const CLAIM = 'PersistentVolumeClaim/shop-redis';
const pod = (shop) => shop.objects.get('StatefulSet/shop-redis').spec.template.spec;

test('a cache evicts and has no claim, and a queue that becomes one or goes keeps its claim', async () => {
  const shop = new ReleasedApp();
  await shop.deploy('v1', { redis: { cache: true } });
  expect(pod(shop).containers[0].command.at(-1)).toContain('allkeys-lru');
  expect(shop.ids).not.toContain(CLAIM);

  await shop.deploy('v1', { redis: true });
  expect(pod(shop).containers[0].command.at(-1)).toMatch(/noeviction[^]*appendfsync always/);
  const { uid } = shop.objects.get(CLAIM).metadata;

  await shop.deploy('v1', { redis: { cache: true } });
  expect(pod(shop).volumes).toEqual([{ name: 'data', emptyDir: {} }]);
  await shop.release('v1');
  expect(shop.ids.filter((id) => id.includes('redis'))).toEqual([CLAIM]);
  expect(shop.objects.get(CLAIM).metadata.uid).toBe(uid);
});

test('a smaller volume is refused by name, and the claim stays as it is', async () => {
  const shop = new ReleasedApp();
  await shop.deploy('v1', { redis: { disksize: '2Gi' } });
  await shop.deploy('v1', { redis: true });
  expect(shop.condition('Degraded').reason).toBe('VolumeChangeRefused');
  expect(shop.objects.get(CLAIM).spec.resources.requests.storage).toBe('2Gi');
});
