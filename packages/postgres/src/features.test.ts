import { normalize } from '@berth/application';
import { decode } from '@berth/plan';
import { expect, test } from 'vitest';
import { MemoryCluster } from '../../operator/test/memory-cluster.ts';
import { application } from '../../operator/test/operator.ts';
import { SimulatedDatabase } from '../test/simulated-database.ts';
import { grownSize } from './members/growth.ts';
import { tunedParameters, wantedParameters } from './members/parameters.ts';

const appWith = (spec) => normalize(application('shop', { database: { spec } }));
const GIB = 2 ** 30;

test('memory settings follow resources, unless parameters names them', () => {
  const tuned = (resources, parameters = {}) => tunedParameters(appWith({ resources }), parameters);
  expect(tuned({ limits: { memory: '8Gi' } }, { Work_Mem: '1MB' })).toEqual({
    shared_buffers: '2048MB',
    effective_cache_size: '6144MB',
    maintenance_work_mem: '512MB',
    Work_Mem: '1MB',
    shared_preload_libraries: 'pg_stat_statements',
  });
  expect(tuned({ requests: { memory: '8Gi' } }, { max_connections: '200' }).work_mem).toBe('10MB');
  expect(tuned({ limits: { memory: '256Mi' } }).shared_buffers).toBe('64MB');
  expect(tuned({ requests: { memory: '128Mi' } })).not.toHaveProperty('shared_buffers');
});

test('a library is preloaded beside the given ones, and only after a check where the image may lack it', () => {
  const spec = {
    extensions: ['pgaudit', 'pg_stat_statements', 'vector'],
    parameters: { shared_preload_libraries: 'auto_explain' },
  };
  const wanted = wantedParameters(appWith(spec), { shared_preload_libraries: 'timescaledb' });
  expect(wanted).toEqual({ shared_preload_libraries: 'auto_explain,pgaudit,timescaledb' });
  expect(tunedParameters(appWith(spec), wanted).shared_preload_libraries).toMatch(/timescaledb,pg_stat_statements$/);
  expect(tunedParameters(appWith({ image: 'own' }), {})).not.toHaveProperty('shared_preload_libraries');
});

test.for([
  ['10Gi', 8, '100Gi', '15Gi'],
  ['10Gi', 8, '12Gi', '12Gi'],
  ['500Mi', 0.4, '1Gi', '750Mi'],
  // Its report is from before it grew from 10Gi.
  ['15Gi', 10, '100Gi', undefined],
  ['10Gi', 9, '10Gi', undefined],
  ['10Gi', 9, undefined, undefined],
])('a volume of %s with %d GiB used and a maxDisksize of %s grows to %s', ([size, used, maxDisksize, grown]) => {
  expect(grownSize(appWith({ maxDisksize }), size, [{ report: {} }, { report: { usedBytes: used * GIB } }])).toBe(
    grown,
  );
});

test("a role's password stays until the role is removed, and the app's own name is refused", async () => {
  const shop = await new SimulatedDatabase({}).settle();
  async function passwordWith(roles) {
    shop.database = { roles };
    return decode((await shop.settle()).cluster.objects.get('Secret/shop-db-data-team')).PGPASSWORD;
  }
  const first = await passwordWith({ data_team: { access: 'read' } });
  expect(await passwordWith({ data_team: { access: 'write' }, app: { access: 'read' } })).toBe(first);
  expect(shop.condition('Stalled').message).toContain("the name of the app's own role");
  expect(await passwordWith(undefined)).toBeUndefined();
  expect([first, undefined]).not.toContain(await passwordWith({ data_team: { access: 'read' } }));
});

test('a running database is led through a new pooler only once that is ready, and keeps it while pods use it', async () => {
  const shop = await new SimulatedDatabase({}).settle();
  const host = () => decode(shop.cluster.objects.get('Secret/shop-db')).PGHOST;
  const pooler = () => shop.cluster.objects.get('Deployment/shop-db-pooler');
  shop.database = { pooler: true };
  await shop.settle();
  expect([host(), shop.condition('DatabaseReady').reason]).toEqual(['shop-db.team.svc', 'StartingPooler']);
  pooler().status = { readyReplicas: 1 };
  await shop.settle();
  expect(host()).toBe('shop-db-pooler.team.svc');

  shop.database = {};
  for (const _ of [1, 2, 3]) await shop.reconcile();
  expect([host(), pooler()]).toEqual(['shop-db.team.svc', expect.anything()]);
  await shop.settle();
  expect(pooler()).toBeUndefined();
});

test('an unknown locale makes no database, and a later one is refused', async () => {
  const cluster = new MemoryCluster();
  const { problem } = await cluster.settle(application('shop', { database: { spec: { locale: 'xx-YY' } } }));
  expect([problem.message, cluster.objects.has('StatefulSet/shop-db')]).toEqual([
    expect.stringContaining('no locale xx-YY'),
    false,
  ]);

  const shop = await new SimulatedDatabase({ locale: 'de-DE' }).settle();
  const scripts = shop.cluster.ids;
  shop.database = { locale: 'sv' };
  expect((await shop.settle()).condition('Stalled').message).toContain("can't change from de-DE");
  expect(shop.cluster.ids).toEqual(scripts);
});
