import { randomUUID } from 'node:crypto';
import { decode } from '@berth/plan';
import { MemoryCluster, refusal } from '../../operator/test/memory-cluster.ts';
import { application } from '../../operator/test/operator.ts';

export const DUMP = '20260101T000000Z';
export const ARCHIVE = { url: 's3://bucket/prefix' };

const SINCE = '2026-01-01T00:00:00Z';
const FOUND = { archive: 'own', folder: 'first-1', backup: '20260101-000000F', bytes: 1, until: SINCE };
const taskOf = ({ metadata }) => metadata.labels['delivion.io/task'];
const envOf = ({ spec }) => Object.fromEntries(spec.containers[0].env.map(({ name, value }) => [name, value]));

/**
 * The Application shop with one member, and what kubelet, Patroni, the agent and the Jobs do with its objects. Each
 * method is one actor's next step, so that a test can take them in any order.
 */
export class SimulatedDatabase {
  cluster = new MemoryCluster();
  /** What the volume holds, by generation. */
  data = new Map();
  /** The tasks whose Jobs fail, and `start` if Postgres doesn't start on restored data. */
  failing = new Set();
  hasArchivedData = false;
  /** The task of each Job that has ended. */
  ran = [];
  /** The generations that were told to archive. */
  archived = new Set();
  reasons = [];
  annotations = {};
  member;
  client;
  #jobPods = [];

  constructor(public database) {}

  get status() {
    return this.cluster.status?.database;
  }

  get generation() {
    return this.member && (envOf(this.member).GENERATION ?? 'first');
  }

  get rows() {
    return this.data.get(this.generation)?.rows;
  }

  condition = (type) => this.cluster.status.conditions.find((each) => each.type === type);

  /** Berth is killed after so many writes. */
  async reconcile(writes = Infinity) {
    const { cluster } = this;
    const manifest = application('shop', { database: { spec: this.database } });
    const jobPods = this.#jobPods.filter((pod) => cluster.objects.get(pod.job)?.metadata.uid === pod.jobUid);
    cluster.pods = [this.member, this.client, ...jobPods].filter(Boolean);
    cluster.refuse = () => (cluster.writes.length >= writes ? refusal(500) : undefined);
    const { status } = cluster;
    const { notes } = await cluster.reconcile({
      ...manifest,
      metadata: { name: 'shop', annotations: this.annotations },
    });
    if (cluster.writes.length >= writes) cluster.status = status;
    else this.reasons.push(...notes.map(({ reason }) => reason));
  }

  #pod(owner, name) {
    const { metadata, spec } = structuredClone(owner.spec.template);
    return { metadata: { ...metadata, name, ownerReferences: [{ uid: owner.metadata.uid }] }, spec, status: {} };
  }

  runDeployment() {
    const deployment = this.cluster.objects.get('Deployment/shop');
    this.client = deployment?.spec.replicas ? this.#pod(deployment, 'shop-0') : undefined;
  }

  runStatefulSet() {
    const set = this.cluster.objects.get('StatefulSet/shop-db');
    if (!set) return;
    const { replicas } = set.spec;
    this.member = replicas ? (this.member ?? this.#pod(set, 'shop-db-0')) : undefined;
    set.status = { observedGeneration: set.metadata.generation, replicas };
  }

  runMember() {
    const { member, generation, data, cluster } = this;
    if (!member) return;
    const [config, leader, sync] = ['config', 'leader', 'sync'].map(
      (key) => (cluster.objects.get(`ConfigMap/shop-db-${key}`).metadata.annotations ??= {}),
    );
    if (!data.has(generation) && !config.initialize) data.set(generation, { identifier: randomUUID(), rows: 'none' });
    const { identifier, rows } = data.get(generation) ?? {};
    const starts =
      rows &&
      identifier === (config.initialize ?? identifier) &&
      !(generation !== 'first' && this.failing.has('start'));
    const admin = decode(cluster.objects.get('Secret/shop-db-admin'));
    const { revision = '', archive, flush, settled } = JSON.parse(admin['recovery.json'] ?? '{}');
    if (settled === generation) for (const each of data.keys()) if (each !== generation) data.delete(each);
    if (starts) config.initialize = identifier;
    if (starts) leader.leader = sync.leader = 'shop-db-0';
    if (starts && archive) this.archived.add(generation);
    const { revision: setup = '', paused } = JSON.parse(admin['setup.json'] ?? '{}');
    const provisioned = paused ? undefined : { revision: setup, refusals: [] };
    const recovery = {
      revision,
      generation,
      flushed: starts && flush ? { token: flush.token, at: SINCE, freeBytes: 2 ** 30 } : undefined,
      archive: starts && archive ? { since: SINCE, windows: [{ from: SINCE }], backups: [SINCE] } : undefined,
    };
    const report = {
      secret: admin.revision,
      major: '17',
      recovery,
      setup,
      provisioned,
      ...(starts ? { login: admin.revision } : { startFailed: true }),
    };
    Object.assign(member.metadata.annotations, {
      status: JSON.stringify(starts ? { state: 'running', role: 'primary' } : { state: 'start failed' }),
      'delivion.io/report': JSON.stringify(report),
    });
    member.status = {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: starts ? 'True' : 'False', lastTransitionTime: SINCE }],
      containerStatuses: [{ name: 'postgres', state: { running: {} } }],
    };
  }

  #work(task, env) {
    if (task === 'backup') return { available: [DUMP] };
    if (task === 'locate') {
      const { from } = JSON.parse(env.SEARCH);
      return from ? { found: FOUND } : this.hasArchivedData ? { found: FOUND, resumes: true } : {};
    }
    if (task === 'replay' && this.member) throw new Error('The replay shares the volume with a running member.');
    if (task === 'replay') this.data.set(env.GENERATION, { identifier: 'archived', rows: 'restored' });
    if (task === 'restore') this.data.get(this.generation).rows = 'restored';
    return { systemIdentifier: 'archived' };
  }

  runJobs() {
    for (const [id, job] of this.cluster.objects) {
      const task = job.kind === 'Job' && !job.status && taskOf(job);
      if (!task || (['backup', 'restore'].includes(task) && !this.rows)) continue;
      const fails = this.failing.has(task);
      const result = fails ? { text: `The ${task} broke.` } : this.#work(task, envOf(job.spec.template));
      const terminated = { exitCode: Number(fails), message: JSON.stringify(result) };
      const status = { phase: 'Succeeded', containerStatuses: [{ name: task, state: { terminated } }] };
      this.#jobPods.push({ ...this.#pod(job, job.metadata.name), status, job: id, jobUid: job.metadata.uid });
      const lastTransitionTime = new Date().toISOString();
      job.status = { conditions: [{ type: fails ? 'Failed' : 'Complete', status: 'True', lastTransitionTime }] };
      this.ran.push(task);
    }
  }

  async runAll() {
    await this.reconcile();
    this.runDeployment();
    this.runStatefulSet();
    this.runMember();
    this.runJobs();
  }

  /** Until nothing has been written for three turns. */
  async settle(check = () => {}) {
    for (let turn = 0, quiet = 0; quiet < 3; turn++) {
      if (turn > 60) throw new Error(`It keeps writing: ${this.cluster.writes.join(', ')}`);
      await this.runAll();
      check();
      quiet = this.cluster.writes.length === 0 ? quiet + 1 : 0;
    }
    return this;
  }
}
