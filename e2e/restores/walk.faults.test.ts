import { eventually } from '@berth/testing';
import * as fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { STEPS } from '../../packages/postgres/src/data/steps.ts';
import { readFacts } from '../../packages/postgres/src/state/facts.ts';
import { setOutage, test } from '../../packages/postgres/test/recovery.ts';
import { startRowWriter } from '../nodes/row-writer.ts';

// A sample of what packages/postgres/src/data/walk.test.ts does on the simulator.
const [FIRST, LAST = FIRST] = (process.env.BERTH_WALK_SEEDS ?? '1-3').split('-').map(Number);

/** Each gives the value that asks for it. */
const SOURCES = {
  'a time': ({ shop }) => shop.now(),
  'a dump': ({ dump }) => dump,
  'an import': () => 'import',
  'an undo': async ({ shop, dump }) => (await shop.restore(dump)).undo,
};

/** Each may give what ends it. The writer's pool is an open session in all of them. */
const DISTURBANCES = {
  'kill Berth': ({ operator }) => operator.restart(),
  cancel: ({ shop }) => shop.act('restore', 'cancel').then(() => undefined),
  async delete({ ns }) {
    const { spec, metadata } = await ns.get('application', 'shop');
    await ns.delete('application', 'shop');
    await ns.create({ apiVersion: 'delivion.io/alpha1', kind: 'Application', metadata: { name: metadata.name }, spec });
  },
  async suspend({ ns }) {
    await ns.patch('application', 'shop', { spec: { suspend: true } });
    await ns.condition('application', 'shop', 'Ready', { reason: 'Suspended' });
    await ns.patch('application', 'shop', { spec: { suspend: false } });
  },
  'lose the primary': async ({ ns }) =>
    ns.delete('pod', (await ns.get('configmap', 'shop-db-leader')).metadata.annotations.leader),
  async 'lose the bucket'({ ns }) {
    await setOutage(ns, true);
    return () => setOutage(ns, false);
  },
  async 'ship a release'({ ns }, seed) {
    const { template } = (await ns.get('application', 'shop')).spec;
    template.spec.containers[0].env = [{ name: 'VERSION', value: String(seed) }];
    const release = { command: ['psql', '-c', `CREATE TABLE IF NOT EXISTS migrated_${seed} ()`] };
    await ns.patch('application', 'shop', { spec: { template, release } });
  },
};

const FORWARD = Object.keys(STEPS).filter((step) => STEPS[step].back);
const sample = fc
  .tuple(...[Object.keys(SOURCES), FORWARD, Object.keys(DISTURBANCES)].map((all) => fc.constantFrom(...all)))
  .filter(([source, step]) => source !== 'an undo' || step !== 'build');

/** Resolves as soon as the step is on record, which is before it is taken. */
const reaching = (operator, request, step) =>
  new Promise((resolve) => {
    const unsubscribe = operator.running.caches.subscribe((_, { after }) => {
      const { operation } = after?.kind === 'PersistentVolumeClaim' ? readFacts([after]) : {};
      if (operation?.request === request && [step, 'failed'].includes(operation.step)) resolve(unsubscribe());
    });
  });

/** Gives an import the live data as its dump, if it gets as far. */
async function upload({ ns, shop }, request) {
  const { uploadPod } = await eventually(
    async () => {
      const { restore } = await shop.status();
      return restore?.request === request && (restore.uploadPod || restore.endedAt) && restore;
    },
    { timeout: 240_000 },
  );
  const script =
    'until [ -p /tmp/upload ]; do sleep 0.1; done; pg_dump -Fc -h "$0" "$APP_DATABASE" >/tmp/dump && cat /tmp/dump >/tmp/upload';
  // A disturbance may end the pod, or keep the live data from it for a while.
  while (uploadPod && (await shop.status())?.restore?.uploadPod === uploadPod)
    if (
      await ns.exec(uploadPod, 'sh', '-c', script, 'shop-db').then(
        () => true,
        () => false,
      )
    )
      return;
}

test(`seeds ${FIRST} to ${LAST}: a disturbed restore loses no acknowledged row`, {
  timeout: 300_000 * (LAST - FIRST + 2),
}, async ({ ns, shop, s3, operator }) => {
  await shop.create({ clustersize: 2, archive: s3.archive });
  await shop.ready();
  const writer = await startRowWriter(ns);
  onTestFinished(() => writer.stop());
  const world = { ns, shop, operator, dump: await shop.backUp() };
  const settled = async () => {
    await shop.ready();
    await writer.nextRow();
  };

  for (let seed = FIRST; seed <= LAST; seed++) {
    const [[source, step, disturbance]] = await fc.sample(sample, { seed, numRuns: 1, unbiased: true });
    const request = `${await SOURCES[source](world)}#${seed} replace${step === 'hold' ? ' hold' : ''}`;
    await settled();
    const gone = new Set(await writer.lostRows());
    const lost = async () => (await writer.lostRows()).filter((id) => !gone.has(id));

    const reached = reaching(operator, request, step);
    await shop.act('restore', request);
    const uploading = source === 'an import' && upload(world, request);
    await reached;
    const end = await DISTURBANCES[disturbance](world, seed);
    const { phase, message, undo } = await shop.ended(request);
    const note = `Seed ${seed}: ${source}, ${disturbance} in ${step}. ${message}`;
    console.log(note);
    await Promise.all([uploading, end?.(), shop.act('restore', null)]);
    await settled();

    if (['kill Berth', 'suspend', 'ship a release'].includes(disturbance)) expect(phase, note).toBe('Succeeded');
    if (disturbance === 'ship a release') await shop.query(`TABLE migrated_${seed}`);
    const notLive = await lost();
    if (phase === 'Failed') {
      expect(notLive, note).toEqual([]);
      continue;
    }
    expect(await shop.restore(undo), note).toMatchObject({ phase: 'Succeeded' });
    await settled();
    const notKept = new Set(await lost());
    expect(
      notLive.filter((id) => notKept.has(id)),
      note,
    ).toEqual([]);
    for (const { name } of (await shop.status()).kept) {
      await shop.act('discard', name);
      await eventually(async () => !(await shop.status()).kept?.some((each) => each.name === name));
    }
  }
});
