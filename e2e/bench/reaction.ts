import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineKind, kinds } from '@berth/kube';
import {
  application,
  type BenchEnv,
  berthRequests,
  burst,
  childrenOf,
  createOwner,
  deployment,
  OURS,
  residentMegabytes,
  settle,
  untilReady,
  watch,
  watchAsOperator,
} from './environment.ts';
import { inParallel, percentile, report, timed } from './figures.ts';

const SAMPLES = 300;
const ROUNDS = 3;
const WARM_UP = 50;
// Lets the controllers finish with one object before the next is timed.
const GAP_MS = 120;

const replicaSets = defineKind('apps/v1', 'ReplicaSet', 'replicasets');

const setImage = (value: string): object[] => [
  { op: 'replace', path: '/spec/template/spec/containers/0/image', value },
];

/** `repair` stands in for Berth, and gets the edited Deployment's name. */
async function driftRepairs(bench: BenchEnv, repair?: (name: string) => Promise<unknown>): Promise<number[]> {
  const deployments = await watch(bench, kinds.deployment, { labelSelector: 'delivion.io/application' });
  const times: number[] = [];
  for (let index = 0; index < SAMPLES; index++) {
    const name = `single-${index}`;
    let wasEdited = false;
    const undone = deployments.next(({ metadata, spec }) => {
      if (metadata.name !== name) return false;
      const isEdited = spec?.template.spec?.containers[0].image === 'edited';
      wasEdited ||= isEdited;
      return wasEdited && !isEdited;
    });
    times.push(
      await timed(() =>
        Promise.all([undone, bench.ns.patch('deployment', name, setImage('edited')).then(() => repair?.(name))]),
      ),
    );
    await sleep(GAP_MS);
  }
  await deployments.stop();
  return times.slice(WARM_UP);
}

/** Times `create` by turns with the peer, which is kube-controller-manager making a Deployment's ReplicaSet. */
async function singleWrites(bench: BenchEnv, prefix: string, create: (name: string) => Promise<unknown>) {
  const theirs = await watch(bench, replicaSets, { labelSelector: 'peer', metadataOnly: true });
  const ours = await watch(bench, kinds.deployment, OURS);
  const times = { peer: [] as number[], own: [] as number[] };
  for (let index = -WARM_UP; index < SAMPLES; index++) {
    const peer = await burst(theirs, 1, () => bench.ns.create(deployment(`peer-${prefix}-${index}`)));
    await sleep(GAP_MS);
    const own = await burst(ours, 1, () => create(`${prefix}-${index}`));
    await sleep(GAP_MS);
    if (index < 0) continue;
    times.peer.push(peer);
    times.own.push(own);
  }
  await Promise.all([theirs.stop(), ours.stop()]);
  return times;
}

/** `child` is the Deployment of the Application called `placeholder`. */
async function withMinimalOperator(bench: BenchEnv, placeholder: string, child: object) {
  const { cluster, ns } = bench;
  const script = new URL('minimal-operator.ts', import.meta.url);
  using operator = fork(script, [cluster.kubeconfig, ns.name, placeholder, JSON.stringify(child)]);
  await once(operator, 'message');
  return await singleWrites(bench, 'minimal', (name) => ns.create(application(name)));
}

async function clear(bench: BenchEnv): Promise<void> {
  const { ns } = bench;
  for (const kind of ['application', 'deployment', 'configmap'])
    await ns.api.request('DELETE', await ns.api.path(kind, ns.name));
  await settle(bench);
}

async function bursts(bench: BenchEnv, createDirectly: (name: string) => Promise<unknown>): Promise<void> {
  const { ns, berth } = bench;
  const theirs = await watch(bench, replicaSets, { labelSelector: 'peer', metadataOnly: true });
  const ours = await watch(bench, kinds.deployment, OURS);
  const rounds: Record<string, number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await berth.stop();
    await clear(bench);
    const peer = await burst(theirs, 1000, (index) => ns.create(deployment(`peer-${round}-${index}`)));
    await settle(bench);
    const stored = await timed(() => inParallel(1000, 16, (index) => ns.create(application(`idle-${round}-${index}`))));
    await settle(bench);
    const watches = await watchAsOperator(bench, [kinds.deployment, kinds.configMap]);
    const script = await burst(ours, 1000, (index) => createDirectly(`script-${round}-${index}`));
    await watches.disposeAsync();
    await settle(bench);
    await clear(bench);
    await berth.start();
    const { done } = await untilReady(bench, 1000);
    const [own, ready] = await Promise.all([
      burst(ours, 1000, (index) => ns.create(application(`app-${round}-${index}`))),
      timed(() => done),
    ]);
    await settle(bench);
    rounds.push({ peer, stored, script, own, ready, requests: await berthRequests(bench) });
  }
  await Promise.all([theirs.stop(), ours.stop()]);
  const median = (key: string): number =>
    percentile(
      rounds.map((each) => each[key]),
      0.5,
    ) / 1000;
  report(`The peer's 1,000, median of ${ROUNDS}`, median('peer'), 's');
  report(`1,000 Applications, median of ${ROUNDS}`, median('own'), 's', 0.75 * median('peer'));
  report('… until all are Ready', median('ready'), 's');
  report("… Berth's requests for each", median('requests'), '');
  report('… floor: storing them, with Berth stopped', median('stored'), 's');
  report('… floor: a script creates them and their objects, and watches', median('script'), 's');
}

export async function reaction(bench: BenchEnv): Promise<void> {
  const { ns, berth } = bench;
  const times = await singleWrites(bench, 'single', (name) => ns.create(application(name)));
  const [median, p99] = [0.5, 0.99].map((share) => percentile(times.peer, share));
  report("The peer's reaction, median", median, 'ms');
  report("The peer's reaction, p99", p99, 'ms');
  report('Reaction, median', percentile(times.own, 0.5), 'ms', median);
  report('Reaction, p99', percentile(times.own, 0.99), 'ms', 2 * p99);
  const children = await childrenOf(bench, 'single-299');
  report('Drift repair, median', percentile(await driftRepairs(bench), 0.5), 'ms', 2 * median);

  // A floor is what an operator that needs no time to hear or think would reach.
  await berth.stop();
  const repaired = await driftRepairs(bench, (name) => ns.patch('deployment', name, setImage('nginx:1.27')));
  report('… floor: a script undoes its own edit', percentile(repaired, 0.5), 'ms');
  const createDirectly = async (name: string): Promise<void> => {
    const objects = children(name);
    await createOwner(bench, application(name), objects);
    for (const object of objects) await ns.create(object);
  };
  const floor = await singleWrites(bench, 'script', async (name) => {
    await ns.create(application(name));
    await ns.create(children(name)[0]);
  });
  report('Reaction, floor: a script creates both', percentile(floor.own, 0.5), 'ms');
  report('… the peer meanwhile', percentile(floor.peer, 0.5), 'ms');
  const minimal = await withMinimalOperator(bench, 'placeholder', children('placeholder')[0]);
  report('Reaction, floor: a minimal operator', percentile(minimal.own, 0.5), 'ms');
  report('… the peer meanwhile', percentile(minimal.peer, 0.5), 'ms');

  await bursts(bench, createDirectly);
  report('Resident memory with 1,000', await residentMegabytes(bench), 'MB', 300);

  await bench.berth.stop();
  await bench.berth.start();
  await settle(bench);
  const before = await residentMegabytes(bench);
  report('Resident memory with 1,000, after a restart', before, 'MB', 300);
  const stringData = { value: 'x'.repeat(4096) };
  await inParallel(10_000, 16, (index) =>
    ns.create({ apiVersion: 'v1', kind: 'Secret', metadata: { name: `foreign-${index}` }, stringData }),
  );
  await settle(bench);
  report('… and after 10,000 foreign Secrets of 4 KB', await residentMegabytes(bench), 'MB', before * 1.05);
}
