import { processesSchema, processPod } from '@berth/application';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { importManifests } from './import.ts';
import { toYaml } from './yaml.ts';

const template = (container, pod) => ({
  spec: { containers: [{ name: 'app', image: 'shop:1', ...container }], ...pod },
});

const deployment = (name, container = {}, spec = {}, pod = {}) => ({
  kind: 'Deployment',
  metadata: { name },
  spec: { template: template(container, pod), ...spec },
});

const cronJob = (name, container = {}, spec = {}) => ({
  kind: 'CronJob',
  metadata: { name },
  spec: {
    schedule: '0 2 * * *',
    concurrencyPolicy: 'Forbid',
    jobTemplate: { spec: { backoffLimit: 0, template: template(container, { restartPolicy: 'Never' }) } },
    ...spec,
  },
});

const imported = (...documents) => importManifests(documents.map(toYaml).join('---\n'));

const MODE = { name: 'MODE', value: 'production' };
const QUEUE = { name: 'QUEUE', value: 'mail' };
const web = deployment('shop-web', {
  ports: [{ containerPort: 80 }],
  env: [MODE],
  readinessProbe: { tcpSocket: { port: 80 } },
});

test('Deployments and CronJobs of one image are offered as processes first, and each Deployment alone after', () => {
  const [all, ...alone] = imported(
    deployment('shop-worker', { command: ['work'], env: [MODE, QUEUE] }, { replicas: 2 }),
    web,
    cronJob('shop-nightly', { args: ['tidy'], env: [MODE] }, { timeZone: 'Europe/Berlin', suspend: true }),
  );
  expect(all.source).toBe('Deployment shop-web, with worker, nightly as processes');
  expect(all.manifest.spec).toEqual({
    template: web.spec.template,
    processes: {
      worker: { command: ['work'], replicas: 2, env: [QUEUE] },
      nightly: { args: ['tidy'], schedule: '0 2 * * *', timeZone: 'Europe/Berlin', replicas: 0 },
    },
  });
  expect(all.notes).toEqual([
    'Converted from a Deployment.',
    'Deployment shop-worker became the process worker.',
    'CronJob shop-nightly became the process nightly.',
    expect.stringContaining('The processes run beside the old ones'),
  ]);
  expect(alone.map(({ source }) => source)).toEqual(['Deployment shop-worker', 'Deployment shop-web']);
  expect(alone[1].notes).toContain('Not imported: Deployment shop-worker, CronJob shop-nightly.');
});

test('all that a process loses or gains is named', () => {
  const [{ notes }] = imported(
    web,
    deployment('worker', { workingDir: '/srv' }, { strategy: { type: 'Recreate' } }, { serviceAccountName: 'mail' }),
  );
  expect(notes[1]).toMatch(/these differ from before: strategy, serviceAccountName, workingDir, env\.$/);
});

const withPodMetadata = (document, metadata) => {
  const copy = structuredClone(document);
  (copy.spec.jobTemplate ?? copy).spec.template.metadata = metadata;
  return copy;
};

test("no selector takes in a process that didn't take in its document's pods", async () => {
  const labels = fc.dictionary(fc.constantFrom('app', 'tier', 'team'), fc.constantFrom('a', 'b'));
  await fc.assert(
    fc.property(labels, labels, labels, (ofWeb, ofWorker, ofJob) => {
      const [{ manifest, notes }] = imported(
        withPodMetadata(web, { labels: ofWeb }),
        withPodMetadata(deployment('worker'), { labels: ofWorker }),
        withPodMetadata(cronJob('job'), { labels: ofJob }),
      );
      const kept = manifest.spec.template.metadata?.labels ?? {};
      for (const own of [ofWeb, ofWorker, ofJob]) expect(own).toMatchObject(kept);
      const note = notes.find((each) => each.includes('were left out')) ?? '';
      for (const key of Object.keys(ofWeb)) expect(note.includes(key)).toBe(!Object.hasOwn(kept, key));
    }),
    { seed: 4, numRuns: 30 },
  );
});

test("a job's labels, annotations and retries, and a worker of another image, are named", () => {
  const job = withPodMetadata(cronJob('job', { env: [MODE] }), {
    labels: { tier: 'batch' },
    annotations: { mesh: 'off' },
  });
  job.metadata.annotations = { owner: 'billing' };
  job.spec.jobTemplate.spec.template.spec.restartPolicy = 'OnFailure';
  delete job.spec.jobTemplate.spec.backoffLimit;
  const [{ notes }] = imported(web, job, deployment('mailer', { image: 'mailer:1' }));
  expect(notes[1]).toContain(
    "backoffLimit, restartPolicy, its annotations (owner), its pods' labels (tier), its pods' annotations (mesh).",
  );
  expect(notes).toContain("A process runs the app's image, and these have another: Deployment mailer.");
});

test('another image or namespace makes no process, and is named as left out', () => {
  const elsewhere = { ...cronJob('elsewhere'), metadata: { name: 'elsewhere', namespace: 'other' } };
  const found = imported(web, cronJob('dump', { image: 'postgres' }), elsewhere);
  expect(found.map(({ manifest }) => manifest.spec.processes)).toEqual([undefined]);
  expect(found[0].notes).toContain('Not imported: CronJob dump, CronJob elsewhere.');
});

test('a process runs the very command that its document ran, or is left out with the reason', async () => {
  const words = fc.option(fc.subarray(['serve', 'work', '-v'], { minLength: 1 }), { nil: undefined });
  const start = fc.record({ command: words, args: words });
  await fc.assert(
    fc.property(start, start, (ofWeb, own) => {
      const [{ manifest, notes }] = imported(
        deployment('shop', ofWeb),
        cronJob('job', own),
        cronJob('x', { command: ['x'] }),
      );
      const { job } = manifest.spec.processes;
      if (ofWeb.command && !own.command) {
        expect([job, notes[1]]).toEqual([undefined, expect.stringContaining('CronJob job needs a command')]);
        return;
      }
      const [{ command, args }] = processPod(manifest.spec.template.spec, job).containers;
      expect([command, args ?? []]).toEqual([own.command, own.args ?? []]);
    }),
    { seed: 4, numRuns: 100 },
  );
});

test('whatever the documents are called, each becomes a process with a valid name of its own', async () => {
  const name = fc.oneof(
    fc.constantFrom('shop', 'shop-web', 'web', 'shop-release', '2fa', '', 'a'.repeat(23).concat('-b')),
    fc.stringMatching(/^[a-z0-9.-]{1,40}$/),
  );
  await fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 6 }), (names) => {
      const { processes } = imported(web, ...names.map((each) => cronJob(each)))[0].manifest.spec;
      expect(Object.keys(processesSchema.parse(processes))).toHaveLength(names.length);
    }),
    { seed: 5, numRuns: 100 },
  );
});
