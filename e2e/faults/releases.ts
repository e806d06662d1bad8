import { KEPT_RELEASES, readReleases } from '@berth/application';
import { eventually, TestNamespace } from '@berth/testing';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import { withRetries } from './retries.ts';

const ACTS = ['good', 'good', 'refused', 'crashing', 'suspend', 'scale', 'delete worker'];

// The volume's log is the oracle: it outlives Jobs and pods, and Berth never sees it.
const COMMAND = `echo "start $VERSION" >> /runs/log; sleep 0.5; echo "end $VERSION" >> /runs/log; [[ $VERSION != *refused ]]`;
const PROCESS = '[[ $VERSION != *crashing ]] && sleep infinity';

const versionOf = ({ spec }) => spec.template.spec.containers[0].env[0].value;

/** One Application with a release command and a worker, which gets good and bad releases at random. */
export class ReleaseScenario {
  model = { version: '1-good', suspend: false, workers: 1 };
  ns;
  #acts;

  static async create(cluster, seed) {
    const scenario = new ReleaseScenario();
    scenario.#acts = await fc.sample(fc.constantFrom(...ACTS), { seed, numRuns: 100, unbiased: true });
    scenario.ns = await TestNamespace.create(cluster, { prefix: `releases-${seed}` });
    await scenario.ns.create({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'runs' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } },
    });
    await scenario.#apply();
    await scenario.ns.condition('application', 'shop', 'Ready');
    return scenario;
  }

  #apply() {
    const { version, suspend, workers } = this.model;
    const container = {
      name: 'web',
      image: 'nginx:1.27',
      command: ['sleep', 'infinity'],
      env: [{ name: 'VERSION', value: version }],
      volumeMounts: [{ name: 'runs', mountPath: '/runs' }],
    };
    const volumes = [{ name: 'runs', persistentVolumeClaim: { claimName: 'runs' } }];
    const spec = {
      suspend,
      minReadySeconds: 2,
      release: { command: ['bash', '-c', COMMAND], rollback: true },
      processes: { worker: { command: ['bash', '-c', PROCESS], replicas: workers } },
      template: { spec: { terminationGracePeriodSeconds: 0, containers: [container], volumes } },
    };
    const manifest = { apiVersion: 'delivion.io/alpha1', kind: 'Application', metadata: { name: 'shop' }, spec };
    return eventually(() => this.ns.apply(manifest));
  }

  #deploy(kind) {
    this.model.version = `${Number.parseInt(this.model.version, 10) + 1}-${kind}`;
    return this.#apply();
  }

  takeStep() {
    const act = this.#acts.shift();
    if (act === 'delete worker') return withRetries(() => this.ns.delete('deployment', 'shop-worker'));
    if (act === 'suspend') this.model.suspend = !this.model.suspend;
    else if (act === 'scale') this.model.workers = 3 - this.model.workers;
    else {
      this.model.suspend = false;
      return this.#deploy(act);
    }
    return this.#apply();
  }

  finish() {
    this.model.suspend = false;
    return this.#deploy('good');
  }

  /** Throws unless every process runs the last release, and no command has run twice, beside another, or too late. */
  async check() {
    const { ns, model } = this;
    await ns.condition('application', 'shop', 'Ready', { status: 'True' }, { timeout: 0 });
    const deployments = await ns.list('deployment');
    expect(deployments.map((each) => [versionOf(each), each.status.readyReplicas])).toEqual([
      [model.version, 1],
      [model.version, model.workers],
    ]);
    const lines = (await ns.exec('deployment/shop', 'cat', '/runs/log')).split('\n');
    const ran = [...new Set<string>(lines.map((line) => line.split(' ')[1]))].sort(
      (a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10),
    );
    expect(lines).toEqual(ran.flatMap((version) => [`start ${version}`, `end ${version}`]));
    const cleared = ran.filter((version) => !version.endsWith('refused'));
    expect(cleared).toEqual(expect.arrayContaining((await ns.list('replicaset')).map(versionOf)));
    const releases = readReleases(await ns.list('configmap'));
    expect(releases.length).toBeLessThanOrEqual(KEPT_RELEASES);
    for (const { content, state } of releases) {
      const version = versionOf({ spec: content });
      expect(
        version.endsWith('good') ? ['Succeeded', 'Superseded'] : ['Failed', 'RolledBack', 'Superseded'],
        version,
      ).toContain(state.phase);
    }
  }
}
