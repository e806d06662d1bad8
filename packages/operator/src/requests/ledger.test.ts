import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { DUMP, SimulatedDatabase } from '../../../postgres/test/simulated-database.ts';
import { refusal } from '../../test/memory-cluster.ts';
import { released } from '../../test/releases.ts';
import { admit, ledgerFromStatus, REMEMBERED_VALUES } from './ledger.ts';

const BILLING = { processes: { billing: { schedule: '0 0 1 * *' } } };

afterEach(() => vi.useRealTimers());

test('a value that is put back asks for nothing, also after a restart of Berth', async () => {
  const shop = await released(BILLING);
  for (const value of ['billing#A', 'billing#B']) await shop.act('run', value).then(() => shop.endCommand(0));
  shop.restart();
  await shop.act('run', 'billing#A');
  expect([shop.runningJobs(), shop.notes.at(-1)]).toEqual([[], 'RequestRepeated']);
  expect(shop.request('run')).toMatchObject({
    value: 'billing#B',
    phase: 'Succeeded',
    earlier: [{ value: 'billing#A', phase: 'Succeeded' }],
  });
});

test('a restart whose value is put back or removed replaces no pod', async () => {
  const shop = await released({});
  for (const value of ['A', 'B']) await shop.act('restart', value).then(() => shop.rollOut());
  for (const value of ['A', undefined]) {
    await shop.act('restart', value);
    expect(shop.all('Deployment')[0].spec.template.metadata.annotations).toEqual({ 'delivion.io/restart': 'B' });
  }
});

test('without its ConfigMap, the ledger still knows what the status lists', async () => {
  const shop = await released(BILLING);
  for (const value of ['billing#A', 'billing#B']) await shop.act('run', value).then(() => shop.endCommand(0));
  shop.objects.delete('ConfigMap/shop-requests');
  shop.restart();
  await shop.act('run', 'billing#A');
  expect(shop.runningJobs()).toEqual([]);
});

test('a value that was acted on before there was a ledger is neither run nor refused', async () => {
  const shop = await released(BILLING);
  await shop.act('run', 'billing#A').then(() => shop.endCommand(0));
  for (const id of shop.ids.filter((each) => /^Job|-requests$/.test(each))) shop.objects.delete(id);
  Object.assign(shop, { notes: [], status: { ...shop.status, requests: undefined } });
  shop.restart();
  await shop.sync();
  shop.restart();
  await shop.sync();
  expect([shop.runningJobs(), shop.request('run'), shop.notes]).toEqual([[], undefined, []]);
});

test('a request waits while the Application is suspended, and one that is taken back meanwhile never acts', async () => {
  const shop = await released(BILLING);
  await shop.deploy('v1', { ...BILLING, suspend: true });
  await shop.act('run', 'billing#A');
  expect(shop.request('run')).toMatchObject({ phase: 'Pending', message: expect.stringContaining('resumed') });
  await shop.act('run', undefined);
  await shop.deploy('v1', BILLING);
  expect([shop.runningJobs(), shop.request('run')]).toEqual([[], undefined]);
});

test('each value runs once at most, in any order of values, ends and kills, and its request ends', async () => {
  const step = fc.record({
    event: fc.constantFrom('A', 'B', 'C', 'D', 'remove', 'end', 'end', 'nothing'),
    writesBeforeKill: fc.constantFrom(0, 1, 2, 3, 99, 99, 99),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 30 }), async (steps) => {
    const shop = await released(BILLING);
    const created = [];
    for (const { event, writesBeforeKill } of steps) {
      if (event.length === 1) shop.manifest.metadata.annotations = { 'delivion.io/run': `billing#${event}` };
      if (event === 'remove') shop.manifest.metadata.annotations = {};
      if (event === 'end') for (const job of shop.runningJobs()) shop.endJob(job, 0);
      const { status } = shop;
      shop.refuse = () => (shop.writes.length >= writesBeforeKill ? refusal(503) : undefined);
      await shop.reconcile(structuredClone(shop.manifest));
      created.push(...shop.writes.filter((write) => write.startsWith('create Job')));
      if (shop.writes.length < writesBeforeKill) continue;
      shop.status = status;
      shop.restart();
    }
    expect(created).toEqual([...new Set(created)]);
    shop.refuse = () => undefined;
    await shop.sync();
    while (shop.runningJobs().length > 0) await shop.endCommand(0);
    const { earlier = [], ...newest } = shop.request('run') ?? {};
    expect([newest, ...earlier].filter(({ phase }) => ['Pending', 'Running'].includes(phase))).toEqual([]);
  });
  await fc.assert(property, { seed: 30, numRuns: 60 });
});

test("a backup's value acts once, and its request names the dump", async () => {
  const shop = new SimulatedDatabase({});
  await shop.settle();
  for (const value of ['A', 'B', 'A', 'B']) {
    shop.annotations['delivion.io/backup'] = value;
    await shop.settle();
  }
  expect(shop.tasks.filter((task) => task === 'backup')).toHaveLength(2);
  expect(shop.cluster.status.requests.backup).toMatchObject({ value: 'B', phase: 'Succeeded', result: DUMP });
});

test("a manifest's value is remembered however many come after it, and a value past the limit is refused", () => {
  const ask = (ledger, value) => admit({ ...ledger, requests: [] }, [{ action: 'backup', value }]);
  let { ledger } = ask(ledgerFromStatus(undefined), 'manifest');
  for (let count = 0; count < 2 * REMEMBERED_VALUES; count++) ({ ledger } = ask(ledger, String(count)));
  expect([ledger.seen.backup.length, ask(ledger, 'manifest').opened]).toEqual([REMEMBERED_VALUES, []]);
  expect(ask(ledger, 'x'.repeat(401)).opened).toMatchObject([{ phase: 'Refused' }]);
});
