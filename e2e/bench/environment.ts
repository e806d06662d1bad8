import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { applicationKind, findCondition } from '@berth/application';
import { createLogger, Informer, type Kind, KubeClient, type KubeObject, kinds } from '@berth/kube';
import { eventually, installCrd, type Json, type LocalCluster, startCluster, TestNamespace } from '@berth/testing';
import { BerthServer } from '../fixtures/server.ts';
import { joinCpuGroup } from './cpu-group.ts';
import { inParallel, timed } from './figures.ts';

/** A cluster of its own, and the production build against it. */
export interface BenchEnv {
  cluster: LocalCluster;
  ns: TestNamespace;
  berth: BerthServer;
}

export async function withBenchEnv<T>(
  options: { pods: boolean; nodes?: number },
  run: (bench: BenchEnv) => Promise<T>,
): Promise<T> {
  const cluster = await startCluster(options);
  try {
    await using _group = options.pods ? undefined : await joinCpuGroup(cluster);
    await installCrd(cluster);
    const ns = await TestNamespace.create(cluster, { prefix: 'bench' });
    const berth = await BerthServer.launch({
      BERTH_KUBECONFIG: cluster.kubeconfig,
      NODE_OPTIONS: process.env.BERTH_NODE_OPTIONS ?? '',
    });
    return await run({ cluster, ns, berth }).finally(() => berth.destroy());
  } finally {
    await cluster.stop();
  }
}

const containers = [{ name: 'web', image: 'nginx:1.27' }];

export const application = (name: string): { kind: string; [field: string]: unknown } => ({
  apiVersion: 'delivion.io/alpha1',
  kind: 'Application',
  metadata: { name },
  spec: { replicas: 0, template: { spec: { containers } } },
});

export const deployment = (name: string): { kind: string; [field: string]: unknown } => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: {
    replicas: 0,
    selector: { matchLabels: { peer: name } },
    template: { metadata: { labels: { peer: name } }, spec: { containers } },
  },
});

export const OURS = { labelSelector: 'delivion.io/application', metadataOnly: true };

export interface Watch<T> {
  /** Resolves at the first event from now on that matches. */
  next(matches: (object: T, isNew: boolean) => boolean): Promise<void>;
  stop(): Promise<void>;
}

export async function watch<T extends KubeObject>(
  { cluster, ns }: BenchEnv,
  kind: Kind<T>,
  options: { labelSelector?: string; fieldSelector?: string; metadataOnly?: boolean },
): Promise<Watch<T>> {
  const client = KubeClient.load({ kubeconfig: cluster.kubeconfig });
  const informer = new Informer({ client, kind, namespaces: [ns.name], log: createLogger('error'), ...options });
  await informer.start();
  await eventually(() => informer.error === undefined);
  return {
    stop: () => informer.stop(),
    next: (matches) =>
      new Promise((resolve) => {
        const unsubscribe = informer.subscribe(({ before, after }) => {
          if (!after || !matches(after, !before)) return;
          unsubscribe();
          resolve();
        });
      }),
  };
}

/** The peer is kube-controller-manager, making the ReplicaSet of a `deployment`. */
export const watchPeer = (bench: BenchEnv): Promise<Watch<KubeObject>> =>
  watch<KubeObject>(bench, kinds.replicaSet, { labelSelector: 'peer', metadataOnly: true });

/** From the first of `count` writes, made 16 at a time, until the watch has shown as many new children. */
export function burst(
  children: Watch<KubeObject>,
  count: number,
  write: (index: number) => Promise<unknown>,
): Promise<number> {
  let seen = 0;
  return timed(() =>
    Promise.all([children.next((_, isNew) => isNew && ++seen === count), inParallel(count, 16, write)]),
  );
}

/** Every write that the API server has taken, but for those of its own upkeep. */
export async function apiWrites({ ns }: BenchEnv): Promise<number> {
  const lines = String(await ns.api.request('GET', '/metrics')).split('\n');
  return lines
    .filter((line) => /^apiserver_request_total.*verb="(POST|PUT|PATCH|APPLY|DELETE)"/.test(line))
    .filter((line) => !/resource="(leases|endpoints|endpointslices|servicecidrs|flowschemas|)"/.test(line))
    .reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
}

/** Waits until no one has written for two seconds. */
export async function settle(bench: BenchEnv): Promise<void> {
  for (let before = -1, now = await apiWrites(bench); now !== before; [before, now] = [now, await apiWrites(bench)]) {
    await sleep(2000);
  }
}

/** From the kernel, so that it costs Berth nothing. `VmHWM` is the most since `resetPeak`. */
export async function residentMegabytes({ berth }: BenchEnv, field: 'VmRSS' | 'VmHWM' = 'VmRSS'): Promise<number> {
  const status = await readFile(`/proc/${berth.pid}/status`, 'utf8');
  return (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * 1024) / 1e6;
}

export const resetPeak = ({ berth }: BenchEnv): Promise<void> => writeFile(`/proc/${berth.pid}/clear_refs`, '5');

/** The requests that Berth's reconciles have sent since its start. */
export async function berthRequests({ berth }: BenchEnv): Promise<number> {
  const text = await (await fetch(`${berth.url}/metrics`)).text();
  return [...text.matchAll(/^berth_api_requests_total\S* (\d+)/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
}

/** Resolves when `count` Applications have become Ready from now on. */
export async function untilReady(bench: BenchEnv, count: number): Promise<{ done: Promise<void> }> {
  const applications = await watch(bench, applicationKind, {});
  const ready = new Set<string>();
  const done = applications.next(
    ({ metadata, status }) =>
      findCondition(status, 'Ready')?.status === 'True' && ready.add(metadata.name).size === count,
  );
  return { done: done.finally(() => applications.stop()) };
}

const CHILDREN = ['deployment', 'configmap', 'service', 'ingress', 'secret'];

/** The objects that Berth made for an Application, as a script would create them under another name. */
export async function childrenOf({ ns }: BenchEnv, name: string): Promise<(other: string) => Json[]> {
  const objects = [];
  for (const kind of CHILDREN) {
    for (const { metadata } of await ns.list(kind, `delivion.io/application=${name}`)) {
      const { status: _, ...object } = await ns.get(kind, metadata.name);
      if (kind === 'service') Object.assign(object.spec, { clusterIP: undefined, clusterIPs: undefined });
      const annotations = { ...metadata.annotations, 'deployment.kubernetes.io/revision': undefined };
      objects.push({ ...object, metadata: { name: metadata.name, labels: metadata.labels, annotations } });
    }
  }
  const text = JSON.stringify(objects);
  return (other) => JSON.parse(text.replaceAll(name, other));
}

/** Runs `minimal-operator.ts` in the namespace, until the result is disposed of. It creates what `children` gives. */
export async function startMinimalOperator(
  { cluster, ns }: BenchEnv,
  children: (name: string) => Json[],
): Promise<Disposable> {
  const script = new URL('minimal-operator.ts', import.meta.url);
  const operator = fork(script, [cluster.kubeconfig, ns.name, 'placeholder', JSON.stringify(children('placeholder'))]);
  await once(operator, 'message');
  return operator;
}
