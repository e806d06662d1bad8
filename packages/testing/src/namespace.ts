import { randomBytes } from 'node:crypto';
import type { LocalCluster } from '@berth/local-cluster';
import { Api, type Json } from './api.ts';
import { eventually, type WaitOptions } from './eventually.ts';

const apis = new Map<string, Api>();

export function apiOf({ kubeconfig }: LocalCluster): Api {
  const api = apis.get(kubeconfig) ?? new Api(kubeconfig);
  apis.set(kubeconfig, api);
  return api;
}

function unlessNotFound(error: Json): undefined {
  if (error.status !== 404) throw error;
}

/** A namespace that one test has to itself. */
export class TestNamespace {
  readonly name: string;
  readonly cluster: LocalCluster;
  readonly api: Api;

  private constructor(cluster: LocalCluster, name: string) {
    this.name = name;
    this.cluster = cluster;
    this.api = apiOf(cluster);
  }

  static async create(
    cluster: LocalCluster,
    { prefix = 'test', labels = {} }: { prefix?: string; labels?: Record<string, string> } = {},
  ): Promise<TestNamespace> {
    const namespace = new TestNamespace(cluster, `${prefix}-${randomBytes(4).toString('hex')}`);
    await namespace.api.request('POST', '/api/v1/namespaces', { metadata: { name: namespace.name, labels } });
    // Pods are refused until it exists.
    await eventually(() => namespace.get('serviceaccount', 'default'));
    return namespace;
  }

  kubectl(...args: string[]): Promise<string> {
    return this.cluster.kubectl('--namespace', this.name, ...args);
  }

  /** `kubectl apply` of YAML text, an object or several. */
  apply(manifest: string | object | object[], ...flags: string[]): Promise<string> {
    const document = Array.isArray(manifest) ? { apiVersion: 'v1', kind: 'List', items: manifest } : manifest;
    const input = typeof document === 'string' ? document : JSON.stringify(document);
    return this.cluster.run('kubectl', ['--namespace', this.name, 'apply', ...flags, '-f', '-'], input);
  }

  async create(object: { kind: string; [field: string]: unknown }): Promise<Json> {
    return this.api.request('POST', await this.api.path(object.kind, this.name), object);
  }

  /** Throws when it doesn't exist. */
  async get(kind: string, name: string): Promise<Json> {
    return this.api.request('GET', await this.api.path(kind, this.name, name));
  }

  find(kind: string, name: string): Promise<Json> {
    return this.get(kind, name).catch(unlessNotFound);
  }

  async list(kind: string, labelSelector = ''): Promise<Json[]> {
    const query = new URLSearchParams({ labelSelector }).toString();
    return (await this.api.request('GET', `${await this.api.path(kind, this.name)}?${query}`)).items;
  }

  /** A merge patch or, given an array, a JSON patch. */
  async patch(kind: string, name: string, patch: object): Promise<Json> {
    const type = `application/${Array.isArray(patch) ? 'json' : 'merge'}-patch+json`;
    return this.api.request('PATCH', await this.api.path(kind, this.name, name), patch, { 'content-type': type });
  }

  async delete(kind: string, name: string): Promise<void> {
    await this.api.request('DELETE', await this.api.path(kind, this.name, name), { propagationPolicy: 'Background' });
  }

  /** Runs a command in `shop-0` or `deployment/shop`, and gives its output. */
  async exec(target: string | { pod: string; container: string }, ...command: string[]): Promise<string> {
    const { pod, container } = typeof target === 'string' ? { pod: target, container: undefined } : target;
    // kubectl knows how to choose among a workload's pods.
    if (pod.includes('/')) return this.kubectl('exec', pod, `--container=${container ?? ''}`, '--', ...command);
    const path = await this.api.path('pod', this.name, pod);
    return this.api.exec(path, container ?? (await this.get('pod', pod)).spec.containers[0].name, command);
  }

  /** For tests that need objects but no running pods. */
  async forbidPods(): Promise<void> {
    const quota = {
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'no-pods' },
      spec: { hard: { pods: '0' } },
    };
    await this.create(quota);
    // It is enforced once its controller has filled in the status.
    await eventually(async () => (await this.get('resourcequota', 'no-pods')).status.used?.pods !== undefined);
  }

  /** The decoded values of a Secret. */
  async secret(name: string): Promise<Record<string, string>> {
    const entries = Object.entries<string>((await this.get('secret', name)).data ?? {});
    return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]));
  }

  /** Waits until a condition of the current generation has the given fields (default: status True), and gives it. */
  condition(kind: string, name: string, type: string, wanted: object = { status: 'True' }, waitOptions?: WaitOptions) {
    return eventually(async (): Promise<Json> => {
      const { metadata, status } = await this.get(kind, name);
      const condition = status?.conditions?.find((candidate: Json) => candidate.type === type);
      const current = (condition?.observedGeneration ?? metadata.generation) === metadata.generation;
      if (current && Object.entries(wanted).every(([field, value]) => condition?.[field] === value)) return condition;
      throw new Error(`${type} of ${kind}/${name} is ${JSON.stringify(condition)}, not ${JSON.stringify(wanted)}`);
    }, waitOptions);
  }

  /** Doesn't wait. With its pods gone at once, the namespace controller needs one pass instead of one every few seconds. */
  async destroy(): Promise<void> {
    await this.api.request('DELETE', `/api/v1/namespaces/${this.name}`).catch(unlessNotFound);
    for (const collection of [
      `/apis/delivion.io/alpha1/namespaces/${this.name}/applications`,
      `/api/v1/namespaces/${this.name}/pods`,
    ]) {
      await this.api.request('DELETE', collection, { gracePeriodSeconds: 0 }).catch(unlessNotFound);
    }
  }
}
