import { expect, test } from 'vitest';
import { DUMP, SimulatedDatabase } from '../../test/simulated-database.ts';

const FACTS = 'delivion.io/data';
const CLAIM = 'PersistentVolumeClaim/data-shop-db-0';

const annotationsOf = (shop, id = CLAIM) => shop.cluster.objects.get(id).metadata.annotations;
const edited = (shop, change) => JSON.stringify({ ...JSON.parse(annotationsOf(shop)[FACTS]), ...change });

test.for([
  ['cut short', (shop) => annotationsOf(shop)[FACTS].slice(0, 40), 'is no JSON object'],
  ['empty', () => '', 'is no JSON object'],
  ['without its keys', () => '{}', 'is damaged at "dbname"'],
  ['of the wrong type', (shop) => edited(shop, { generation: 7 }), 'is damaged at "generation"'],
  ['with an unknown key', (shop) => edited(shop, { generaton: 'x' }), 'unrecognized_keys'],
  ['of a later version', (shop) => edited(shop, { version: 3 }), 'was written by a newer Berth'],
])('facts that are %s stall the database, and nothing is written until they are removed', async ([, damage, why]) => {
  const shop = await SimulatedDatabase.running({});
  const { undo } = await shop.restore(DUMP);
  annotationsOf(shop)[FACTS] = damage(shop);
  await shop.reconcile();
  expect(shop.cluster.writes.filter((write) => !write.includes('-release-'))).toEqual([]);
  expect(shop.condition('Stalled')).toMatchObject({ reason: 'StateDamaged', message: expect.stringContaining(why) });

  delete annotationsOf(shop)[FACTS];
  expect(await shop.restore(undo)).toMatchObject({ phase: 'Succeeded' });
  expect(shop.rows).toEqual(['old']);
});

const VERSION_0 = {
  dbname: 'shop-db',
  user: 'app',
  major: '17',
  settings: { image: 'ghcr.io/zalando/spilo-17:4.0-p3', parameters: {} },
};
const VERSION_1 = { ...VERSION_0, application: { uid: 'uid', createdAt: '' }, tuned: true };
const SINCE = '2026-01-01T00:00:00Z';
const RESTORE = {
  since: SINCE,
  startedAt: SINCE,
  request: DUMP,
  what: `the dump ${DUMP}`,
  dump: { application: 'shop', backup: DUMP },
  saves: true,
  generation: 'second',
};

test.for([
  ['version 0', VERSION_0, undefined],
  ['version 1', { ...VERSION_1, openToAll: true }, undefined],
  ['version 1, after a fill', { ...VERSION_1, filled: 'It was filled.' }, { phase: 'Succeeded' }],
  [
    'version 1, after a restore',
    { ...VERSION_1, restore: { ...RESTORE, step: 'succeeded', undo: SINCE } },
    { phase: 'Succeeded', undo: SINCE },
  ],
])('facts of %s open, and are stored in the current version', async ([, facts, restore]) => {
  const shop = await SimulatedDatabase.running({});
  annotationsOf(shop)[FACTS] = JSON.stringify(facts);
  await shop.settle();
  expect(shop.status.restore).toEqual(restore && expect.objectContaining(restore));
  expect(JSON.parse(annotationsOf(shop)[FACTS])).toMatchObject({ ...VERSION_0, version: 2 });
  expect([shop.rows, shop.condition('DatabaseReady').status]).toEqual([['old'], 'True']);
});

test.for(['hold', 'save', 'stop', 'replay', 'switch', 'start', 'fill', 'abandon'])(
  'a restore of version 1 that the upgrade finds in the step %s goes back',
  async (step) => {
    const shop = await SimulatedDatabase.running({});
    const isSwitched = ['switch', 'start', 'fill', 'abandon'].includes(step);
    const previous = {
      generation: 'first',
      initialize: shop.primary.data.identifier,
      leader: 'shop-db-0',
      synchronous: [],
    };
    const facts = {
      ...VERSION_1,
      generation: isSwitched ? 'second' : undefined,
      restore: { ...RESTORE, step, previous },
    };
    annotationsOf(shop)[FACTS] = JSON.stringify(facts);
    if (isSwitched) {
      shop.volumes[0].data.set('second', { identifier: 'new', rows: ['half'] });
      shop.volumes[0].present = 'second';
      annotationsOf(shop, 'ConfigMap/shop-db-config').initialize = 'new';
      for (const key of ['config', 'leader', 'sync', 'failover'])
        annotationsOf(shop, `ConfigMap/shop-db-${key}`)['delivion.io/reset-for'] = 'second';
    }
    await shop.settle();
    expect(shop.status.restore.message).toContain('the data is as it was. Berth was upgraded meanwhile.');
    expect([shop.rows, shop.isServed]).toEqual([['old'], true]);
  },
);
