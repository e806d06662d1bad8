import { eventually, TestNamespace } from '@berth/testing';
import * as fc from 'fast-check';
import { Data } from './data.ts';
import { withRetries } from './retries.ts';

export const NAMES = ['a', 'b', 'c'];

const ACTS = [
  'image',
  'port',
  'database',
  'source',
  'suspend',
  'rotate',
  'delete',
  're-create',
  'edit child',
  'delete child',
  'policy',
  'retain and delete',
];
const CHILDREN = [
  ['deployment', ''],
  ['deployment', ''],
  ['service', ''],
  ['secret', '-externalsecret'],
  ['secret', '-db'],
  ['service', '-db'],
  ['statefulset', '-db'],
];

const step = fc.record({
  name: fc.constantFrom(...NAMES),
  act: fc.constantFrom(...ACTS),
  child: fc.constantFrom(...CHILDREN),
  pauseMs: fc.nat(400),
});

const DRIFT = {
  deployment: { spec: { template: { spec: { nodeSelector: { drifted: 'yes' } } } } },
  statefulset: { metadata: { labels: null }, spec: { template: { spec: { nodeSelector: { drifted: 'yes' } } } } },
  service: { metadata: { ownerReferences: null }, spec: { selector: { drifted: 'yes' } } },
  secret: { stringData: { drifted: 'yes' } },
};

/** One seed: a namespace, random changes to its Applications, and the model of what must come of them. */
export class Scenario {
  /** By name. `rollouts` is the most that the changes so far can explain. */
  model = Object.fromEntries(
    NAMES.map((name) => [
      name,
      {
        exists: false,
        image: 1,
        port: true,
        database: name === 'a',
        source: name !== 'c',
        version: 1,
        rollouts: 0,
        hadDatabase: false,
        suspend: false,
        deletionPolicy: 'Retain',
        /** It was deleted under Delete, so its data has gone if Berth saw that. */
        mayBeErased: false,
      },
    ]),
  );
  passwords = new Map();
  /** The UID of the first claim that was seen of each database. */
  claims = new Map();
  /** Services that lost their owner. If their Application goes before the repair, they stay, as after `--cascade=orphan`. */
  disowned = new Set<string>();
  /** Only `withPods`. */
  data;
  isGone = false;
  ns;
  options;
  #steps;

  /** Only a scenario `withPods` runs Postgres, for its Application `a`. A quota keeps other databases from starting. */
  static async create(cluster, options) {
    const scenario = new Scenario();
    scenario.options = options;
    scenario.#steps = await fc.sample(step, { seed: options.seed, numRuns: 1000, unbiased: true });
    scenario.ns = await TestNamespace.create(cluster, { prefix: `seed-${options.seed}` });
    const quota = {
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'none' },
      spec: { hard: { pods: '0' } },
    };
    if (options.withPods) scenario.data = await Data.create(cluster, scenario.ns, () => scenario.passwords.get('a'));
    else await scenario.ns.create(quota);
    for (const name of NAMES) await scenario.apply(name);
    return scenario;
  }

  document(name) {
    return { TOKEN: `s3cret-${name}-${this.model[name].version}` };
  }

  manifest(name) {
    const { image, port, source, suspend, deletionPolicy } = this.model[name];
    const archive = name === 'a' ? this.data?.archive : undefined;
    const database = { enable: this.model[name].database, spec: { deletionPolicy, archive } };
    const env = [{ name: 'API_KEY', value: 's3cret-inline' }];
    const container = { name: 'web', image: `web:${image}`, env, ports: port ? [{ containerPort: 80 }] : undefined };
    const externalsecret = source
      ? { url: `${this.options.sourceUrl}/${this.ns.name}/${name}?s3cret`, interval: '5s' }
      : undefined;
    return {
      apiVersion: 'delivion.io/alpha1',
      kind: 'Application',
      metadata: { name, namespace: this.ns.name },
      spec: { replicas: 0, suspend, database, externalsecret, template: { spec: { containers: [container] } } },
    };
  }

  async apply(name) {
    const app = this.model[name];
    Object.assign(app, { exists: true, rollouts: app.rollouts + 1, hadDatabase: app.hadDatabase || app.database });
    const manifest = this.manifest(name);
    await eventually(async () => {
      if (!(await this.ns.find('application', name))) await this.ns.create(manifest);
      else await this.ns.patch('application', name, [{ op: 'replace', path: '/spec', value: manifest.spec }]);
    });
  }

  async noteData() {
    for (const name of NAMES.filter((each) => !this.claims.has(each))) {
      const claim = await this.ns.find('pvc', `data-${name}-db-0`).catch(() => undefined);
      if (claim) this.claims.set(name, claim.metadata.uid);
    }
    for (const name of NAMES.filter((each) => !this.passwords.has(each))) {
      const password = (await this.ns.secret(`${name}-db`).catch(() => undefined))?.PGPASSWORD;
      if (password) this.passwords.set(name, password);
    }
  }

  /** Runs the Application `a` with its database, whatever the steps have done to it. */
  async runDatabase() {
    Object.assign(this.model.a, { database: true, suspend: false });
    await this.apply('a');
    await this.ns
      .condition('application', 'a', 'Ready', { reason: 'Ready' }, { timeout: 240_000 })
      .catch(async (cause) => {
        // A seed doesn't fix the timing, so this may be the one chance to see why.
        const objects = await this.ns.kubectl('describe', 'statefulset,pvc,pod', '-l', 'delivion.io/application=a');
        throw new Error(`${cause.message}\n${objects}`, { cause });
      });
  }

  async resumeAll() {
    for (const name of NAMES.filter((each) => !this.isGone && this.model[each].exists && this.model[each].suspend)) {
      this.model[name].suspend = false;
      await this.apply(name);
    }
  }

  async replaceData(faults) {
    await this.runDatabase();
    await this.data.replaceUnder(faults);
    // Its claim was lost on purpose.
    this.claims.delete('a');
  }

  async deleteNamespace() {
    this.isGone = true;
    await withRetries(() => this.ns.delete('namespace', this.ns.name));
  }

  async takeSteps(count) {
    for (const { pauseMs, ...change } of this.isGone ? [] : this.#steps.splice(0, count)) {
      await this.noteData();
      await this.#change(change);
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
    if (!this.options.withPods) return;
    await this.noteData();
    await this.data.write();
  }

  async #change({ name, act, child: [kind, suffix] }) {
    const app = this.model[name];
    if (act === 'edit child') {
      // To the drifted template, and back.
      if (kind === 'deployment') app.rollouts += 2;
      if (kind === 'service') this.disowned.add(name + suffix);
      return withRetries(() =>
        this.ns.patch(kind, name + suffix, app.exists && (app.database || !suffix.endsWith('-db')) ? DRIFT[kind] : {}),
      );
    }
    if (act === 'delete child') return withRetries(() => this.ns.delete(kind, name + suffix));
    if (act === 'rotate') return Object.assign(app, { version: app.version + 1, rollouts: app.rollouts + 1 });
    if (act === 'retain and delete' && app.exists) {
      for (const change of [
        { deletionPolicy: 'Delete' },
        { suspend: kind !== 'deployment' },
        { deletionPolicy: 'Retain' },
      ]) {
        Object.assign(app, change);
        await this.apply(name);
      }
    }
    if (act === 'policy') {
      // Only `c` stays under Delete, so that the others' data can be checked to the end.
      if (name === 'c') app.deletionPolicy = app.deletionPolicy === 'Delete' ? 'Retain' : 'Delete';
    } else if (['delete', 're-create', 'retain and delete'].includes(act)) {
      app.mayBeErased ||= app.exists && app.deletionPolicy === 'Delete';
      app.exists = false;
      await withRetries(() => this.ns.delete('application', name));
      if (act !== 're-create') return undefined;
    } else if (act === 'image') app.image++;
    else if (act !== 'database' || name === 'a' || !this.options.withPods) app[act] = !app[act];
    return this.apply(name);
  }
}
