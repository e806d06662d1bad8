// Each Application has two containers, 30 variables, a port, an Ingress and an external secret. Kubernetes' controllers
// are paused, so none has a pod. A script that creates the same objects, the floor and Berth take turns, each on a new
// cluster. Unlike the script, an operator needs each Application stored, its secret fetched and its objects watched.
import { createServer } from 'node:http';
import { applicationKind, findCondition } from '@berth/application';
import { kinds } from '@berth/kube';
import { listen } from '@berth/testing';
import { execa } from 'execa';
import {
  type BenchEnv,
  berthRequests,
  childrenOf,
  OURS,
  residentMegabytes,
  settle,
  startMinimalOperator,
  watch,
  withBenchEnv,
} from './environment.ts';
import { inParallel, percentile, report, round, timed } from './figures.ts';

const COUNT = 1000;
const ROUNDS = 3;
const SAMPLE = 'sample-app';
const KINDS = [kinds.deployment, kinds.configMap, kinds.service, kinds.ingress, kinds.secret];

const variables = (prefix: string, name: string): object[] =>
  Array.from({ length: 15 }, (_, index) => ({
    name: `${prefix}_SETTING_${index}`,
    value: `a value for ${name}, ${index}`,
  }));

const realistic = (name: string, source: string): { kind: string; [field: string]: unknown } => ({
  apiVersion: 'delivion.io/alpha1',
  kind: 'Application',
  metadata: { name },
  spec: {
    ingress: { host: `${name}.example.com` },
    externalsecret: `${source}/${name}`,
    template: {
      spec: {
        containers: [
          { name: 'web', image: 'nginx:1.27', ports: [{ containerPort: 80 }], env: variables('WEB', name) },
          { name: 'sidecar', image: 'busybox', env: variables('SIDECAR', name) },
        ],
      },
    },
  },
});

/** A secret source that notes when each Application's document is asked for. */
async function serveSecrets() {
  const fetches = new Map<string, number[]>();
  const server = createServer(({ url = '' }, response) => {
    fetches.set(url.slice(1), [...(fetches.get(url.slice(1)) ?? []), performance.now()]);
    response.end(JSON.stringify({ API_KEY: url, GREETING: 'Hello' }));
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  return { url, fetches, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

async function sampleObjects(bench: BenchEnv, source: string) {
  await bench.ns.create(realistic(SAMPLE, source));
  await bench.ns.condition('application', SAMPLE, 'ExternalSecretReady');
  await settle(bench);
  return childrenOf(bench, SAMPLE);
}

/** Calls `create` for each name, 16 at a time, and gives the time at which each of `objects` objects appeared. */
async function createAll(bench: BenchEnv, objects: number, create: (name: string) => Promise<unknown>) {
  const watches = await Promise.all(KINDS.map((kind) => watch(bench, kind, OURS)));
  const appeared: { application: string; name: string; at: number }[] = [];
  const all = watches.map((each) =>
    each.next(({ metadata: { name, labels } }, isNew) => {
      if (isNew) appeared.push({ application: labels?.['delivion.io/application'] ?? '', name, at: performance.now() });
      return appeared.length === objects * COUNT;
    }),
  );
  const ms = await timed(() =>
    Promise.all([Promise.race(all), inParallel(COUNT, 16, (index) => create(`app-${index}`))]),
  );
  await Promise.all(watches.map((each) => each.stop()));
  return { seconds: ms / 1000, appeared };
}

async function withoutBerth(way: 'script' | 'minimal operator'): Promise<number> {
  using source = await serveSecrets();
  return await withBenchEnv({ pods: false }, async (bench) => {
    using _paused = await pauseControllers(bench.cluster);
    const objects = await sampleObjects(bench, source.url);
    await bench.berth.stop();
    using operator = way === 'script' ? undefined : await startMinimalOperator(bench, objects);
    const { seconds } = await createAll(bench, objects(SAMPLE).length, async (name) => {
      for (const object of operator ? [realistic(name, source.url)] : objects(name)) await bench.ns.create(object);
    });
    return seconds;
  });
}

async function byBerth(): Promise<{ seconds: number; fetches: number; secretMs: number; requests: number }> {
  using source = await serveSecrets();
  return await withBenchEnv({ pods: false }, async (bench) => {
    using _paused = await pauseControllers(bench.cluster);
    const objects = (await sampleObjects(bench, source.url))(SAMPLE).length;
    const before = await berthRequests(bench);
    const { seconds, appeared } = await createAll(bench, objects, (name) =>
      bench.ns.create(realistic(name, source.url)),
    );
    const byApplication = [...Map.groupBy(appeared, ({ application }) => application)];
    const waits = byApplication.map(([name, own]) => {
      const firstPass = Math.min(own[0].at, ...(source.fetches.get(name) ?? []));
      return (own.find((each) => each.name === `${name}-externalsecret`)?.at ?? Infinity) - firstPass;
    });
    await settle(bench);
    return {
      seconds,
      fetches: byApplication.reduce((sum, [name]) => sum + (source.fetches.get(name)?.length ?? 0), 0) / COUNT,
      secretMs: percentile(waits, 0.95),
      requests: ((await berthRequests(bench)) - before) / COUNT,
    };
  });
}

/** The three ways take turns, each on a new cluster. */
export async function realisticBurst(): Promise<void> {
  const rounds = [];
  for (let turn = 0; turn < ROUNDS; turn++) {
    const [script, own, floor] = [
      await withoutBerth('script'),
      await byBerth(),
      await withoutBerth('minimal operator'),
    ];
    console.log(`  The script ${round(script)} s, Berth ${round(own.seconds)} s, the floor ${round(floor)} s`);
    rounds.push({ script, floor, ...own });
  }
  const of = (figure: string, share: number): number =>
    percentile(
      rounds.map((each) => each[figure]),
      share,
    );
  report(`A script creates the objects of 1,000 realistic Applications, median of ${ROUNDS}`, of('script', 0.5), 's');
  report('… floor: a minimal operator', of('floor', 0.5), 's');
  report('Berth, until all objects exist', of('seconds', 0.5), 's', 1.25 * of('script', 0.5));
  report('… fetches for each, in the worst round', of('fetches', 1), '', 1);
  report("… from an Application's first pass to its Secret, the worst p95", of('secretMs', 1) / 1000, 's', 2);
  report("… Berth's requests for each", of('requests', 0.5), '');
}

export async function realisticMemory(bench: BenchEnv): Promise<void> {
  using source = await serveSecrets();
  using _paused = await pauseControllers(bench.cluster);
  const applications = await watch(bench, applicationKind, {});
  const converted = new Set<string>();
  const done = applications.next(
    ({ metadata, status }) =>
      findCondition(status, 'ExternalSecretReady')?.status === 'True' && converted.add(metadata.name).size === 10_000,
  );
  await inParallel(10_000, 16, (index) => bench.ns.create(realistic(`app-${index}`, source.url)));
  await done.finally(() => applications.stop());
  await settle(bench);
  report('Resident memory with 10,000 realistic Applications', await residentMegabytes(bench), 'MB', 600);
}

/** Only the Docker-less node has them among this machine's processes. */
async function pauseControllers({ port }: BenchEnv['cluster']): Promise<Disposable> {
  const { stdout } = await execa('pgrep', ['-f', `^kube-controller-manager .*berth-cluster-${port}/`]);
  process.kill(Number(stdout), 'SIGSTOP');
  return { [Symbol.dispose]: () => process.kill(Number(stdout), 'SIGCONT') };
}
