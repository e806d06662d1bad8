import { eventually } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { manifest, startApi } from '../test/harness.ts';

test('the review of a change that switches over says that unlogged tables are emptied', async ({ ns }) => {
  const { admin } = await startApi(ns);
  async function effects(name, spec) {
    const draft = manifest(ns, name, { database: { spec } });
    const base = await ns.get('application', name);
    return (await admin.application.review({ draft, base })).effects.join('\n');
  }
  await ns.create(manifest(ns, 'pair', { database: { spec: { clustersize: 2 } } }));
  await ns.create(manifest(ns, 'single', { database: true }));
  const resources = { requests: { memory: '200Mi' } };

  await eventually(async () =>
    expect(await effects('pair', { clustersize: 2, resources })).toMatch(/takes over.*empties unlogged tables/),
  );
  expect(await effects('pair', { clustersize: 2, parameters: { max_connections: '200' } })).toMatch(
    /may then take over.*unlogged/,
  );
  expect(await effects('pair', { clustersize: 3 })).not.toContain('unlogged');
  expect(await effects('single', { resources })).not.toContain('unlogged');
});
