import { DEFAULT_DATABASE_IMAGE as SPILO } from '@berth/application';
import { expect, test } from 'vitest';
import { MemoryCluster } from '../../../operator/test/memory-cluster.ts';
import { application } from '../../../operator/test/operator.ts';

const BERTHS = 'registry.example/berth-postgres:17';
const [CLAIM, DUMPS, MEMBERS] = [
  'PersistentVolumeClaim/data-shop-db-0',
  'PersistentVolumeClaim/shop-db-backups',
  'StatefulSet/shop-db',
];

/** Gives the members' image, after a Berth with `postgresImage` has reconciled `objects`. */
async function reconciled(postgresImage, spec = {}, objects = new Map()) {
  const cluster = new MemoryCluster(undefined, { postgresImage });
  cluster.objects = objects;
  await cluster.settle(application('shop', { database: { spec } }));
  return { objects, image: objects.get(MEMBERS)?.spec.template.spec.containers[0].image };
}

test.for([
  ['with no image configured', undefined, {}, SPILO],
  ['with one configured', BERTHS, {}, BERTHS],
  ['with extensions that it has', BERTHS, { extensions: ['vector', 'citext'] }, BERTHS],
  ['with an extension that only Spilo has', BERTHS, { extensions: ['postgis'] }, SPILO],
  ['with a library that only Spilo has', BERTHS, { parameters: { shared_preload_libraries: 'pg_cron' } }, SPILO],
  ['with an image of its own', BERTHS, { image: 'own' }, 'own'],
] as const)('a new database %s gets the right image', async ([, configured, spec, image]) => {
  expect((await reconciled(configured, spec)).image).toBe(image);
});

const only = (objects, ids) => new Map([...objects].filter(([id]) => ids.includes(id)));
function withoutFacts(objects) {
  for (const { metadata } of objects.values()) delete metadata.annotations?.['delivion.io/data'];
  return objects;
}

test.for([
  ['nothing is lost', (objects) => objects],
  ['only its volumes are retained', (objects) => only(objects, [CLAIM])],
  ['only its dumps are left', (objects) => only(objects, [DUMPS])],
  ['its stored state is lost', withoutFacts],
  ['its volumes are left without their state', (objects) => withoutFacts(only(objects, [CLAIM, DUMPS]))],
] as const)('a database keeps its image where %s', async ([, lose]) => {
  for (const [first, image] of [
    [undefined, SPILO],
    [BERTHS, BERTHS],
  ]) {
    const { objects } = await reconciled(first);
    expect((await reconciled(BERTHS, {}, lose(objects))).image).toBe(image);
  }
});

test('a volume of unknown origin runs Spilo', async () => {
  const { objects } = await reconciled(BERTHS);
  expect((await reconciled(BERTHS, {}, withoutFacts(only(objects, [CLAIM])))).image).toBe(SPILO);
});

test.for([
  [undefined, SPILO],
  [BERTHS, BERTHS],
])("a copy's dump is looked for with its source's image, when that was made with %s", async ([first, image]) => {
  const { objects } = await reconciled(first);
  const cluster = new MemoryCluster(undefined, { postgresImage: BERTHS });
  const source = objects.get(DUMPS);
  const copy = application('copy', { database: { spec: { restoreFrom: { application: 'shop', backup: 'latest' } } } });
  cluster.objects.set(DUMPS, source);
  await cluster.reconcile(copy);
  const images = [...cluster.objects.values()].flatMap(({ kind, spec }) =>
    kind === 'Job' ? spec.template.spec.containers[0].image : [],
  );
  expect(images).toEqual([image]);
});
