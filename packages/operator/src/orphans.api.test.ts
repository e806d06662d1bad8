import { randomUUID } from 'node:crypto';
import { labelsFor } from '@berth/application';
import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { NGINX, test } from '../test/operator.ts';

test('what the garbage collector missed is removed, and what has no owner or another one stays', async ({
  ns,
  operator,
}) => {
  operator.options.orphanCleanupMs = 100;
  await operator.restart();
  // The collector can't look up a version that isn't served, so it leaves these alone.
  const gone = { apiVersion: 'delivion.io/unserved', kind: 'Application', name: 'shop', uid: randomUUID() };
  const other = { apiVersion: 'berth.test/v1', kind: 'Other', name: 'other', uid: randomUUID() };
  for (const [name, ownerReferences] of [
    ['retained', []],
    ['shared', [gone, other]],
    ['missed', [gone]],
  ] as const) {
    await ns.create({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, labels: labelsFor('shop', 'database'), ownerReferences },
    });
  }
  await eventually(async () => !(await ns.find('configmap', 'missed')));
  expect((await ns.list('configmap', 'delivion.io/application')).map(({ metadata }) => metadata.name)).toEqual([
    'retained',
    'shared',
  ]);
});

test("an earlier StatefulSet's pod that the garbage collector missed is removed, and no other pod", async ({
  ns,
  operator,
}) => {
  const labels = labelsFor('shop', 'database');
  // Nothing schedules it, so it goes at once when it is deleted.
  const spec = { schedulerName: 'none', containers: [NGINX] };
  const selected = { metadata: { labels: { set: 'shop-db' } }, spec };
  const { metadata } = await ns.create({
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name: 'shop-db', labels },
    spec: { replicas: 0, selector: { matchLabels: selected.metadata.labels }, template: selected },
  });
  for (const [name, owner, uid] of [
    ['current', 'shop-db', metadata.uid],
    ['foreign', 'other', randomUUID()],
    ['missed', 'shop-db', randomUUID()],
  ]) {
    const ownerReferences = [{ apiVersion: 'apps/unserved', kind: 'StatefulSet', name: owner, uid }];
    await ns.create({ apiVersion: 'v1', kind: 'Pod', metadata: { name, labels, ownerReferences }, spec });
  }
  operator.options.orphanCleanupMs = 100;
  await operator.restart();
  await eventually(async () => !(await ns.find('pod', 'missed')));
  expect((await ns.list('pod')).map((pod) => pod.metadata.name)).toEqual(['current', 'foreign']);
});

test("so are an earlier CronJob's Job and an earlier Job's pod", async ({ ns, operator }) => {
  const labels = labelsFor('shop', 'database');
  const template = { spec: { schedulerName: 'none', restartPolicy: 'Never', containers: [NGINX] } };
  const spec = { suspend: true, template };
  const ownedBy = (kind, name, uid) => [{ apiVersion: 'batch/unserved', kind, name, uid }];
  const job = (name, uid) => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, labels, ownerReferences: ownedBy('CronJob', 'nightly', uid) },
    spec,
  });
  const pod = (name, uid) => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels, ownerReferences: ownedBy('Job', 'current', uid) },
    ...template,
  });
  const cronJob = await ns.create({
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { name: 'nightly', labels },
    spec: { schedule: '@daily', suspend: true, jobTemplate: { spec } },
  });
  const current = await ns.create(job('current', cronJob.metadata.uid));
  for (const object of [job('missed', randomUUID()), pod('current', current.metadata.uid), pod('missed', randomUUID())])
    await ns.create(object);
  operator.options.orphanCleanupMs = 100;
  await operator.restart();
  await eventually(async () => !(await ns.find('job', 'missed')) && !(await ns.find('pod', 'missed')));
  for (const kind of ['job', 'pod'])
    expect((await ns.list(kind)).map(({ metadata }) => metadata.name)).toEqual(['current']);
});
