import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ARCHIVE, DUMP, SimulatedDatabase } from '../../test/simulated-database.ts';

const RESTORE = 'delivion.io/restore';
const TIME = '2026-01-02T00:00:00Z';

async function running(database = { archive: ARCHIVE }) {
  const shop = await new SimulatedDatabase(database).settle();
  shop.data.get('first').rows = 'old';
  shop.annotations['delivion.io/backup'] = '1';
  await shop.settle();
  shop.ran = [];
  return shop;
}

async function restore(shop, value) {
  shop.annotations[RESTORE] = value;
  return (await shop.settle()).status.restore;
}

const actor = fc.oneof(
  { weight: 2, arbitrary: fc.nat(4).map((writes) => ['reconcile', writes]) },
  {
    weight: 3,
    arbitrary: fc.constantFrom(
      ['runAll'],
      ['reconcile'],
      ['runDeployment'],
      ['runStatefulSet'],
      ['runMember'],
      ['runJobs'],
    ),
  },
);

test.for([
  [TIME, { archive: ARCHIVE }, ['locate', 'replay', 'start']],
  [DUMP, { archive: ARCHIVE }, ['restore', 'start']],
  [DUMP, {}, ['backup', 'restore']],
])(
  'wherever Berth is killed, a restore to %s with %j ends with the new data or the old',
  async ([target, database, faults]) => {
    const steps = fc.array(actor, { minLength: 60, maxLength: 120 });
    const property = fc.asyncProperty(
      steps,
      fc.constantFrom(...[undefined, 'cancel', faults].flat()),
      fc.nat(59),
      async (steps, fault, at) => {
        const shop = await running(database);
        shop.failing.add(fault);
        shop.annotations[RESTORE] = target;
        function check() {
          const isProven = shop.rows === 'restored' && (fault === undefined || fault === 'cancel');
          if (!isProven) expect(shop.data.get('first')?.rows).toBe('old');
          if (shop.client && shop.member) expect(isProven || shop.rows === 'old').toBe(true);
        }
        for (const [index, [method, ...args]] of steps.entries()) {
          if (fault === 'cancel' && index === at) shop.annotations[RESTORE] = 'cancel';
          await shop[method](...args);
          check();
        }
        await shop.settle(check);

        const succeeded = shop.status.restore?.phase === 'Succeeded';
        if (fault !== 'cancel') expect(shop.status.restore.phase).toBe(fault ? 'Failed' : 'Succeeded');
        expect(shop.rows).toBe(succeeded ? 'restored' : 'old');
        expect(shop.client).toBeDefined();
        expect([...shop.data.keys()]).toEqual([shop.generation]);
        expect([...shop.archived].filter((each) => each !== 'first' && each !== shop.generation)).toEqual([]);
        expect(shop.ran.filter((task) => task === 'replay' || task === 'restore').length).toBeLessThanOrEqual(1);
      },
    );
    await fc.assert(property, { seed: 15, numRuns: Number(process.env.BERTH_RESTORES ?? 10), endOnFailure: true });
  },
);

test('a value is acted on once, also when a GitOps tool puts it back, and never when it was there from the start', async () => {
  const shop = new SimulatedDatabase({ archive: ARCHIVE });
  expect(await restore(shop, TIME)).toBeUndefined();
  expect(await restore(shop, `${TIME}#again`)).toMatchObject({ phase: 'Succeeded' });
  for (const value of [TIME, undefined, `${TIME}#again`]) await restore(shop, value);
  expect(shop.ran.filter((task) => task === 'replay')).toHaveLength(1);
});

test('a second request waits for the running restore', async () => {
  const shop = await running();
  shop.annotations[RESTORE] = TIME;
  while (shop.status.restore?.phase !== 'Restoring') await shop.runAll();
  expect(await restore(shop, DUMP)).toMatchObject({ phase: 'Succeeded', request: DUMP });
  expect(shop.ran).toEqual(['locate', 'replay', 'restore']);
});

test.for([
  ['yesterday', 'Give a time such as'],
  ['2026-01-02 00:00:00', 'The time has no zone'],
  ['2999-01-01T00:00:00Z', 'in the future'],
  ['20200101T000000Z', 'There is no dump'],
  ['source', 'has no restoreFrom'],
])('the target %s is refused before anything is stopped', async ([value, cause]) => {
  const shop = await running();
  const { member } = shop;
  await restore(shop, value);
  expect(shop.condition('Degraded')).toMatchObject({
    reason: 'RestoreFailed',
    message: expect.stringContaining(cause),
  });
  expect(shop.member).toBe(member);
  await restore(shop, undefined);
  expect(shop.condition('Degraded')?.status).not.toBe('True');
});

test('an Application without volumes takes the archive of its name, and makes no database while it cannot read it', async () => {
  const shop = new SimulatedDatabase({ archive: ARCHIVE });
  shop.hasArchivedData = true;
  shop.failing.add('locate');
  await shop.settle();
  expect(shop.condition('Stalled').reason).toBe('ArchiveUnreadable');
  expect(shop.cluster.ids.filter((id) => /^(PersistentVolumeClaim|StatefulSet)/.test(id))).toEqual([]);

  shop.failing.clear();
  shop.database.archive = { ...ARCHIVE, region: 'eu-central-1' };
  await shop.settle(() => expect(shop.rows).not.toBe('none'));
  expect(shop.rows).toBe('restored');
  expect(shop.status.restore.message).toMatch(/^Restored the data that the archive of this name has/);
});

test('to start afresh instead, a time says which archives to leave alone', async () => {
  const shop = new SimulatedDatabase({ archive: ARCHIVE });
  shop.annotations['delivion.io/start-empty'] = TIME;
  await shop.reconcile();
  const job = [...shop.cluster.objects.values()].find(({ kind }) => kind === 'Job');
  const { value } = job.spec.template.spec.containers[0].env.find(({ name }) => name === 'SEARCH');
  expect(JSON.parse(value)).toEqual({ resume: { ignoreUntil: Date.parse(TIME) / 1000 } });
});
