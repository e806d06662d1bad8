import { randomUUID } from 'node:crypto';
import { MemoryCluster, refusal } from '../../operator/test/memory-cluster.ts';
import { application } from '../../operator/test/operator.ts';
import { SINCE, SimulatedMember, Volume } from './simulated-member.ts';

export const DUMP = '20260101T000000Z';
export const ARCHIVE = { url: 's3://bucket/prefix' };

const FOUND = {
  archive: 'own',
  folder: 'first-1',
  backup: '20260101-000000F',
  segment: '1',
  stop: null,
  until: SINCE,
  database: 'shop-db',
};
const taskOf = ({ metadata }) => metadata.labels['delivion.io/task'] ?? 'release';
const envOf = ({ spec }) => Object.fromEntries((spec.containers[0].env ?? []).map(({ name, value }) => [name, value]));

/**
 * The Application shop, and what Kubernetes, the members and the Jobs do with its objects. Each method is one actor's
 * next step, so that a test can take them in any order.
 */
export class SimulatedDatabase {
  cluster = new MemoryCluster();
  members = [];
  volumes = [new Volume(), new Volume()];
  /** The size of the data. */
  bytes = 2 ** 20;
  /** The tasks whose Jobs fail; `start` if Postgres doesn't start on restored data; `bucket` if that is away. */
  failing = new Set();
  /** By task: the reason that its failure gives. */
  failureReasons = {};
  /** False while the Job controller lags behind the pods. */
  marksJobs = true;
  hasArchivedData = false;
  /** The task and the variables of each Job that has ended. */
  ran = [];
  /** Each row whose write a client saw acknowledged, with the generation that took it. */
  acknowledged = [];
  reasons = [];
  /** The error with which the API server answers a write. */
  refuse = (_write) => undefined;
  annotations = {};
  spec = {};
  container = {};
  uid = 'uid';
  client;
  /** The member to which a client has a connection that stays open. */
  session;
  #jobPods = [];

  constructor(public database) {}

  get status() {
    return this.cluster.status?.database;
  }

  get primary() {
    return this.members.find(({ role }) => role === 'primary');
  }

  get rows() {
    return this.primary?.data.rows;
  }

  /** Whether a new connection reaches a primary. */
  get isServed() {
    return !!this.primary && this.cluster.objects.get('Service/shop-db')?.spec.selector.role === 'primary';
  }

  get tasks() {
    return this.ran.map(({ task }) => task);
  }

  condition = (type) => this.cluster.status.conditions.find((each) => each.type === type);

  /** Berth is killed after so many writes. */
  async reconcile(writes = Infinity) {
    const { cluster } = this;
    const manifest = application('shop', { ...this.spec, database: { spec: this.database } }, this.container);
    const jobPods = this.#jobPods.filter((pod) => cluster.objects.get(pod.job)?.metadata.uid === pod.jobUid);
    cluster.pods = [...this.members.map(({ pod }) => pod), this.client, ...jobPods].filter(Boolean);
    cluster.refuse = (write) => (cluster.writes.length >= writes ? refusal(500) : this.refuse(write));
    const { status } = cluster;
    const metadata = { name: 'shop', uid: this.uid, annotations: this.annotations };
    const { notes, problem } = await cluster.reconcile({ ...manifest, metadata });
    if (cluster.writes.length >= writes) cluster.status = status;
    else if (problem?.reason === 'Retrying') throw new Error(problem.message);
    else this.reasons.push(...notes.map(({ reason }) => reason));
  }

  /** It is deleted with all that it owns, and made again. */
  recreate() {
    const { cluster } = this;
    for (const member of this.members.splice(0)) member.end();
    for (const [id, { metadata }] of cluster.objects) if (metadata.ownerReferences) cluster.objects.delete(id);
    this.uid = cluster.ownerMetadata.uid = randomUUID();
    cluster.status = this.client = undefined;
  }

  /** By the open session, or else by a new connection. */
  write() {
    const member = this.session === this.primary && this.session?.role ? this.session : this.isServed && this.primary;
    if (!member) return;
    const row = `row ${this.acknowledged.length}`;
    const { sync_standby } = this.cluster.objects.get('ConfigMap/shop-db-sync').metadata.annotations;
    const standby = this.members.find(({ name, role }) => name === sync_standby && role === 'replica');
    member.data.rows.push(row);
    // The commit waits for its synchronous standby.
    if (sync_standby && !standby) return void member.data.rows.pop();
    standby?.data.rows.push(row);
    this.acknowledged.push({ row, generation: member.volume.present });
  }

  #pod(owner, name) {
    const { metadata, spec } = structuredClone(owner.spec.template);
    const ownerReferences = [{ kind: owner.kind, uid: owner.metadata.uid }];
    return { kind: 'Pod', metadata: { annotations: {}, ...metadata, name, ownerReferences }, spec, status: {} };
  }

  runDeployment() {
    const deployment = this.cluster.objects.get('Deployment/shop');
    const runs = deployment?.spec.replicas && (this.client || !deployment.spec.paused);
    this.client = runs ? this.#pod(deployment, 'shop-0') : undefined;
  }

  runStatefulSet() {
    const set = this.cluster.objects.get('StatefulSet/shop-db');
    if (!set) return;
    const { replicas } = set.spec;
    const staying = this.members.filter(({ pod }, ordinal) => ordinal < replicas && !pod.metadata.deletionTimestamp);
    for (const member of this.members) if (!staying.includes(member)) member.end();
    this.members = Array.from({ length: replicas }, (_, ordinal) => {
      const name = `shop-db-${ordinal}`;
      return (
        staying.find((each) => each.name === name) ??
        new SimulatedMember(this, this.#pod(set, name), this.volumes[ordinal])
      );
    });
    set.status = { observedGeneration: set.metadata.generation, replicas };
  }

  runMember(ordinal) {
    this.members[ordinal]?.step();
    // A stop ends every session.
    if (!this.session?.role) this.session = undefined;
  }

  /** Undefined while it has to wait. */
  #work(task, env) {
    const { bytes } = this;
    if (task === 'backup') return { available: [DUMP] };
    if (task === 'locate-dump') return { backup: DUMP, bytes };
    if (task === 'release') return this.rows && (this.rows.push('migrated'), {});
    if (task === 'locate') {
      const [{ from }, found] = [JSON.parse(env.SEARCH), { ...FOUND, bytes }];
      return from ? { found } : this.hasArchivedData ? { found, resumes: true } : {};
    }
    if (task !== 'candidate') return {};
    const loaders = [...this.cluster.objects.values()].filter(
      (each) => each.kind === 'Job' && ['restore', 'import'].includes(taskOf(each)),
    );
    if (env.FOUND === 'null' && !loaders.some(({ status }) => status?.succeeded)) return undefined;
    const data = { identifier: randomUUID(), rows: ['restored'], isBroken: this.failing.has('start') };
    this.volumes[0].data.set(env.GENERATION, data);
    return { systemIdentifier: data.identifier };
  }

  runJobs() {
    for (const [id, job] of this.cluster.objects) {
      if (job.kind !== 'Job' || job.status) continue;
      const [task, env] = [taskOf(job), envOf(job.spec.template)];
      const needsBucket = task === 'locate' || (task === 'candidate' && env.FOUND !== 'null');
      const fails = this.failing.has(task) || (needsBucket && this.failing.has('bucket'));
      const result = fails ? { text: `The ${task} broke.`, reason: this.failureReasons[task] } : this.#work(task, env);
      if (!result) continue;
      const terminated = { exitCode: Number(fails), message: JSON.stringify(result) };
      const { name } = job.spec.template.spec.containers[0];
      const status = { phase: fails ? 'Failed' : 'Succeeded', containerStatuses: [{ name, state: { terminated } }] };
      this.#jobPods.push({ ...this.#pod(job, job.metadata.name), status, job: id, jobUid: job.metadata.uid });
      const lastTransitionTime = new Date().toISOString();
      const conditions = [{ type: fails ? 'Failed' : 'Complete', status: 'True', lastTransitionTime }];
      job.status = { succeeded: Number(!fails), conditions: this.marksJobs ? conditions : [] };
      this.ran.push({ task, env });
    }
  }

  /** All but Berth. */
  runOthers() {
    this.runDeployment();
    this.runStatefulSet();
    for (const ordinal of [0, 1]) this.runMember(ordinal);
    this.runJobs();
  }

  async runAll() {
    await this.reconcile();
    this.runOthers();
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

  /** A database with the row `old`, and a dump. */
  static async running(database) {
    const shop = await new SimulatedDatabase(structuredClone(database)).settle();
    shop.rows.push('old');
    shop.annotations['delivion.io/backup'] = '1';
    await shop.settle();
    shop.ran = [];
    return shop;
  }

  /** Gives `status.database.restore` once all is quiet. */
  async restore(value) {
    this.annotations['delivion.io/restore'] = value;
    return (await this.settle()).status.restore;
  }
}
