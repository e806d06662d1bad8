import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { exportManifest } from './export.ts';

const source = (container = {}, spec = {}, annotations = {}) => ({
  metadata: { name: 'shop', namespace: 'production', annotations },
  spec: { replicas: 0, template: { spec: { containers: [{ name: 'web', image: 'nginx', ...container }] } }, ...spec },
});

test('an export has no literal until it is kept, and then makes the same app in another namespace', async ({ ns }) => {
  const settings = { AUTH_ENABLED: 'true', TOKEN_TTL: '3600', COOKIE_DOMAIN: 'shop.example' };
  const original = source({ env: Object.entries(settings).map(([name, value]) => ({ name, value })) });
  const { yaml, literals } = exportManifest(original);
  expect(yaml).not.toMatch(/shop\.example|3600/);
  await ns.apply(
    exportManifest(
      original,
      literals.map(({ id }) => id),
    ).yaml,
  );
  expect((await ns.get('application', 'shop')).spec).toEqual(original.spec);
});

test.for([['client-side'], ['server-side', '--server-side'], ['unvalidated', '--validate=false']])(
  'an export with a hidden value is refused, %s',
  async ([, ...flags], { ns }) => {
    const secret = { metadata: { name: 'login' }, stringData: { POSTGRES_PASSWORD: 'hunter2' } };
    const originals = [
      [source({ env: [{ name: 'DB_PW', value: 'hunter2' }] }), 'value'],
      [source({ command: ['sh', '-c', 'run --password hunter2'] }), 'command'],
      [source({}, { database: { spec: { secret } } }), 'POSTGRES_PASSWORD'],
      [source({}, { externalsecret: 'https://127.0.0.1/shop?sig=hunter2' }), 'externalsecret'],
      [source({}, { externalsecret: { url: 'https://127.0.0.1/shop?sig=hunter2' } }), 'url'],
      [source({}, {}, { 'ci/deploy-token': 'hunter2' }), 'annotations'],
    ];
    for (const [original, field] of originals) {
      const { yaml } = exportManifest(original);
      expect(yaml).not.toContain('hunter2');
      await expect(ns.apply(yaml, ...flags), field).rejects.toThrow(field);
    }
    expect(await ns.list('application')).toEqual([]);
  },
);
