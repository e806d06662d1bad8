import { createServer } from 'node:http';
import { kinds } from '@berth/kube';
import { listen } from '@berth/testing';
import {
  type BenchEnv,
  berthRequests,
  childrenOf,
  OURS,
  residentMegabytes,
  settle,
  watch,
  withBenchEnv,
} from './environment.ts';
import { inParallel, percentile, report, timed } from './figures.ts';

const COUNT = 1000;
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
    replicas: 0,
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

/** Each way has a new cluster. */
export async function realisticBurst(): Promise<void> {
  using source = await serveSecrets();
  const byScript = (withApplications: boolean): Promise<number> =>
    withBenchEnv({ pods: false }, async (bench) => {
      const objects = await sampleObjects(bench, source.url);
      await bench.berth.stop();
      const { seconds } = await createAll(bench, objects(SAMPLE).length, async (name) => {
        if (withApplications) await bench.ns.create(realistic(name, source.url));
        for (const object of objects(name)) await bench.ns.create(object);
      });
      return seconds;
    });
  const script = await byScript(false);
  report('A script creates the objects of 1,000 realistic Applications', script, 's');
  report('… floor: the script creates the Applications too', await byScript(true), 's');

  await withBenchEnv({ pods: false }, async (bench) => {
    const objects = (await sampleObjects(bench, source.url))(SAMPLE).length;
    const before = await berthRequests(bench);
    const { seconds, appeared } = await createAll(bench, objects, (name) =>
      bench.ns.create(realistic(name, source.url)),
    );
    report(`1,000 realistic Applications, until all have their ${objects} objects`, seconds, 's', 1.25 * script);
    const byApplication = [...Map.groupBy(appeared, ({ application }) => application)];
    const fetched = byApplication.map(([name]) => source.fetches.get(name)?.length ?? 0);
    report('… fetches for each', fetched.reduce((sum, count) => sum + count) / COUNT, '', 1);
    const waits = byApplication.map(([name, own]) => {
      const firstPass = Math.min(own[0].at, ...(source.fetches.get(name) ?? []));
      return (own.find((each) => each.name === `${name}-externalsecret`)?.at ?? Infinity) - firstPass;
    });
    report("… from an Application's first pass to its Secret, p95", percentile(waits, 0.95) / 1000, 's', 2);
    await settle(bench);
    report("… Berth's requests for each", ((await berthRequests(bench)) - before) / COUNT, '');
  });
}

export async function realisticMemory(bench: BenchEnv): Promise<void> {
  using source = await serveSecrets();
  await inParallel(10_000, 16, (index) => bench.ns.create(realistic(`app-${index}`, source.url)));
  await settle(bench);
  report('Resident memory with 10,000 realistic Applications', await residentMegabytes(bench), 'MB', 600);
}
