import { decode, encode } from '@berth/plan';
import { afterEach, expect, test, vi } from 'vitest';
import { later, ReleasedApp, WATCH_MS } from '../../test/releases.ts';

const SPEC = { config: true, release: { rollback: true }, processes: { worker: {} } };

afterEach(() => vi.useRealTimers());

let version = 0;

function write(shop, values, manager = 'kubectl-edit') {
  const managedFields = [{ manager, time: new Date().toISOString() }];
  const metadata = { name: 'shop-config', uid: 'mine', resourceVersion: String(++version), managedFields };
  shop.objects.set('Secret/shop-config', { kind: 'Secret', metadata, data: encode(values) });
}

/** The variables of each Deployment. */
const variables = (shop) =>
  shop
    .all('Deployment')
    .map(({ spec }) =>
      decode(shop.objects.get(`Secret/${spec.template.spec.containers[0].envFrom?.[0].secretRef.name}`)),
    );

async function configured(values) {
  const shop = new ReleasedApp();
  write(shop, values);
  await shop.release('v1', SPEC);
  later(WATCH_MS);
  await shop.sync();
  return shop;
}

async function change(shop, ...args) {
  write(shop, ...args);
  await shop.sync();
  later(1000);
  return shop.sync();
}

test('changes at once are one release, which names them and their author, and no value', async () => {
  const shop = await configured({ KEY: 'hunter-1', OLD: 'x' });
  write(shop, { KEY: 'hunter-2', OLD: 'x' });
  await shop.sync();
  expect([shop.status.release.latest, shop.condition('Ready').reason]).toEqual([1, 'ConfigChanging']);
  await change(shop, { KEY: 'hunter-2', NEW: 'pa$$word\n' }, 'berth-dashboard:ada');
  expect(variables(shop)).toEqual([1, 2].map(() => ({ KEY: 'hunter-2', NEW: 'pa$$word\n' })));
  expect(shop.releases()).toMatchObject([
    { number: 2, state: { author: 'ada (dashboard)', configChange: 'sets KEY, NEW, and removes OLD' } },
    { number: 1 },
  ]);
  const shown = JSON.stringify([shop.status, [...shop.objects.values()].filter(({ kind }) => kind !== 'Secret')]);
  expect(shown).not.toMatch(/hunter|aHVudGVy/);
});

test('a change with the spec is one release, and a write of the same values is none', async () => {
  const shop = await configured({ KEY: '1' });
  await change(shop, { KEY: '1' });
  write(shop, { KEY: '2' });
  await shop.deploy('v2', SPEC);
  expect([shop.status.release.latest, shop.images(), variables(shop)[0]]).toEqual([2, ['v2', 'v2'], { KEY: '2' }]);
});

test('a value that crashes the app goes back, and stays back after a restart of Berth', async () => {
  const shop = await configured({ KEY: 'good' });
  await change(shop, { KEY: 'bad' });
  await shop.rollOut(() => true);
  shop.restart();
  await shop.sync();
  expect([shop.phases(), variables(shop)[0]]).toEqual([['RolledBack', 'Succeeded'], { KEY: 'good' }]);
});

test('without its Secret, a new app waits, and a running one keeps its variables', async () => {
  const waiting = new ReleasedApp();
  await waiting.deploy('v1', SPEC);
  expect([waiting.condition('Stalled').reason, waiting.all('Deployment')[0].spec.paused]).toEqual([
    'ConfigMissing',
    true,
  ]);
  await change(waiting, { KEY: '1' });
  expect(waiting.releases()).toMatchObject([{ number: 1, content: { config: expect.any(String) } }]);
  expect(variables(waiting)[0]).toEqual({ KEY: '1' });

  const shop = await configured({ KEY: '1' });
  shop.objects.delete('Secret/shop-config');
  await shop.release('v2', SPEC);
  expect([shop.condition('Degraded').reason, shop.images()[0], variables(shop)[0]]).toEqual([
    'ConfigMissing',
    'v2',
    { KEY: '1' },
  ]);
  expect(shop.status.config.names).toEqual(['KEY']);
});

test('a value that would keep every container from starting is left out, and named', async () => {
  const shop = await configured({ KEY: '1', BINARY: 'a\0b' });
  expect([variables(shop)[0], shop.condition('Degraded').message]).toEqual([
    { KEY: '1' },
    expect.stringContaining('BINARY'),
  ]);
});

test("a snapshot goes with the last release that has it, and the user's Secret never", async () => {
  const shop = await configured({ KEY: '0' });
  for (let number = 1; number <= 12; number++) await change(shop, { KEY: String(number) });
  await shop.sync();
  expect(shop.all('Secret').map((each) => decode(each).KEY)).toEqual([
    '12',
    '0',
    '3',
    '4',
    '5',
    '6',
    '7',
    '8',
    '9',
    '10',
    '11',
    '12',
  ]);
});
