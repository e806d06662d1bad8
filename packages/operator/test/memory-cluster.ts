import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { normalize } from '@berth/application';
import { KubeError } from '@berth/kube';
import { bytesOf, idOf } from '@berth/plan';
import { shareScripts } from '@berth/postgres';
import { childKindOf } from '../src/engine/child-kinds.ts';
import { DriftExceptions } from '../src/engine/drift.ts';
import { PARTS } from '../src/parts.ts';
import { reconcile } from '../src/reconcile.ts';
import { Requests } from '../src/requests/requests.ts';
import { Deadlines } from '../src/status/deadlines.ts';

export const refusal = (code, message = 'Refused') => new KubeError(code, { code, message });

const defaults = ({ kind }) => (kind === 'Secret' ? { type: 'Opaque' } : {});
const wire = (value) => JSON.parse(JSON.stringify(value));

const newState = () => ({
  exceptions: new DriftExceptions(),
  existing: new Set(),
  deadlines: new Deadlines(),
  requests: new Requests(),
});

/** One namespace in memory, with as much of the API server as the engine relies on. */
export class MemoryCluster {
  objects = new Map();
  pods = [];
  /** The cache is behind for no other kind. */
  cachedPods = (pods) => pods;
  /** Such as `create Service/shop`. */
  writes = [];
  /** The error with which to answer a write. */
  refuse = (_write) => undefined;
  status;
  /** The Application as the API server has it, which may be ahead of the one that is reconciled. */
  ownerMetadata = { uid: 'uid' };
  state = newState();
  #parts;
  #uid;

  /** A fetch of an external secret has always just ended. */
  constructor(parts = PARTS, options = {}) {
    const fetched = (part) => ({ observe: (app, read) => Promise.resolve(part.assume(app, read)) });
    this.#parts = new Map(
      parts.map((part) => [
        part,
        part.condition === 'ExternalSecretReady'
          ? fetched(part)
          : part.observer?.({ allowSources: [], client: { get: (...args) => this.#client.get(...args) }, ...options }),
      ]),
    );
  }

  /** Berth restarts, and has only what it stored. */
  restart() {
    this.state = newState();
  }

  get ids() {
    return [...this.objects.keys()].sort((a, b) => (a < b ? -1 : 1));
  }

  #write(verb, id, object) {
    const error = this.refuse(`${verb} ${id}`);
    if (error) throw error;
    this.writes.push(`${verb} ${id}`);
    if (object) this.objects.set(id, wire(object));
    else this.objects.delete(id);
    if (object?.kind === 'ConfigMap') shareScripts(this.objects.get(id));
    return object ? wire(object) : true;
  }

  #client = {
    get: async ({ kind }, { name }) =>
      structuredClone(kind === 'Application' ? { metadata: this.ownerMetadata } : this.objects.get(`${kind}/${name}`)),
    list: async ({ kind }) => (kind === 'Pod' ? structuredClone(this.pods) : []),
    create: async (_, body) => {
      if (this.objects.has(idOf(body))) throw refusal(409);
      const generation = childKindOf(body).content ? undefined : 1;
      return this.#write('create', idOf(body), {
        ...body,
        ...defaults(body),
        metadata: { ...body.metadata, uid: randomUUID(), generation, creationTimestamp: new Date().toISOString() },
      });
    },
    replace: async (_, body) => {
      const live = this.objects.get(idOf(body));
      if (!live) throw refusal(404);
      const counted = ({ kind, spec, metadata }) => wire([spec, kind === 'Deployment' && metadata.annotations]);
      const generation =
        live.metadata.generation && live.metadata.generation + Number(!isDeepStrictEqual(counted(live), counted(body)));
      return this.#write('replace', idOf(body), {
        ...body,
        ...defaults(body),
        metadata: { ...body.metadata, generation },
        status: live.status,
      });
    },
    delete: async ({ kind }, { name }) => {
      if (kind !== 'Pod') return this.objects.has(`${kind}/${name}`) && this.#write('delete', `${kind}/${name}`);
      this.#write('delete', `Pod/${name}`);
      this.pods.find(({ metadata }) => metadata.name === name).metadata.deletionTimestamp = new Date().toISOString();
      return true;
    },
    patch: async (_, { name }, { metadata }) => {
      const pod = this.pods.find((each) => each.metadata.name === name);
      for (const key of ['labels', 'annotations']) Object.assign(pod.metadata[key], metadata[key]);
      return pod;
    },
  };

  #labelled = () =>
    [...this.objects.values()].filter(({ metadata }) => metadata.labels?.['app.kubernetes.io/managed-by']);

  #caches = {
    childrenOf: this.#labelled,
    of: ({ kind }) => ({
      get: ({ name }) => this.#labelled().find((object) => idOf(object) === `${kind}/${name}`),
      indexed: () => this.#labelled().filter((object) => object.kind === kind),
      record: () => undefined,
    }),
    pods: { indexed: () => this.cachedPods(this.pods), record: () => undefined },
    applications: { indexed: () => this.previews ?? [] },
    autoscalers: { indexed: () => [] },
    httpRoutes: { whyNotWatched: () => undefined },
    hosts: { rivalOf: () => undefined },
  };

  /** One reconcile. `writes` then has those of this one alone. */
  async reconcile({ metadata, ...manifest }) {
    const resource = {
      ...manifest,
      metadata: { namespace: 'team', uid: 'uid', generation: 1, ...metadata },
      status: this.status,
    };
    const context = {
      client: this.#client,
      caches: this.#caches,
      secrets: {
        get: (ref) => this.#client.get({ kind: 'Secret' }, ref),
        read: async ({ name }) =>
          this.objects.has(`Secret/${name}`) ? bytesOf(this.objects.get(`Secret/${name}`).data) : undefined,
      },
      parts: this.#parts,
    };
    this.writes = [];
    if (resource.metadata.uid !== (this.#uid ??= resource.metadata.uid)) this.restart();
    this.#uid = resource.metadata.uid;
    const result = await reconcile(resource, normalize(resource), context, this.state);
    this.status = wire(result.status);
    return result;
  }

  /** Reconciles until nothing is left to write. Berth's own writes trigger no reconcile, so each must be asked for. */
  async settle(manifest) {
    for (let turn = 0, isAsked = true; turn < 5; turn++) {
      const result = await this.reconcile(manifest);
      if (this.writes.length === 0) return result;
      if (!isAsked) throw new Error(`No reconcile was asked for to write: ${this.writes.join(', ')}`);
      // A new Job gets a status from its controller, and that triggers one.
      isAsked =
        result.failed || result.recheckMs !== undefined || this.writes.some((each) => each.startsWith('create Job'));
    }
    throw new Error(`It keeps writing: ${this.writes.join(', ')}`);
  }
}
