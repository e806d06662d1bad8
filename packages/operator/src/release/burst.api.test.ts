import { readReleases } from '@berth/application';
import { KubeClient } from '@berth/kube';
import { eventually } from '@berth/testing';
import { expect, vi } from 'vitest';
import { application, test } from '../../test/operator.ts';

test('in a burst the Deployments go first, and each Application still gets its release and its history', async ({
  ns,
  operator,
}) => {
  const names = Array.from({ length: 20 }, (_, index) => `app-${index}`);
  await operator.stop();
  // That leaves one worker for all that isn't urgent, so that a few Applications make a backlog.
  operator.options.concurrency = 9;
  await Promise.all(names.map((name) => ns.create(application(name, { replicas: 0 }))));
  await operator.start();
  for (const name of names) await operator.settled(ns, name);

  const created = operator.writes.flatMap((write) => /^POST .*\/(deployments|configmaps)$/.exec(write)?.[1] ?? []);
  expect(created.toSorted()).toEqual([...names.map(() => 'configmaps'), ...names.map(() => 'deployments')]);
  expect(created.slice(0, names.length).filter((kind) => kind === 'deployments').length).toBeGreaterThan(12);
  await eventually(async () => {
    const releases = (await ns.list('application')).map(({ status }) => status.release);
    expect(releases).toMatchObject(names.map(() => ({ current: 1, latest: 1, phase: 'Succeeded' })));
  });
});

test('an edit in the midst of a burst leaves the first release on record, with its own author', async ({
  ns,
  operator,
}) => {
  const names = Array.from({ length: 20 }, (_, index) => `app-${index}`);
  await operator.stop();
  operator.options.concurrency = 9;
  await Promise.all(names.map((name) => ns.create(application(name, { replicas: 0 }))));
  // The one worker for the backlog is held at the fifth Deployment.
  const [held, gate] = [Promise.withResolvers(), Promise.withResolvers()];
  const create = Reflect.get(KubeClient.prototype, 'create');
  const created = [];
  using _spy = vi.spyOn(KubeClient.prototype, 'create').mockImplementation(async function (kind, object, ...rest) {
    if (kind.kind === 'Deployment' && created.push(object.metadata.name) === 5) {
      held.resolve();
      await gate.promise;
    }
    return create.call(this, kind, object, ...rest);
  });
  await operator.start();
  await held.promise;
  const [name] = created;
  const records = async () => readReleases(await ns.list('configmap', `delivion.io/application=${name}`));
  expect(await records()).toEqual([]);

  const patch = [{ op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'busybox' }];
  await ns.kubectl('patch', `application/${name}`, '--type=json', '--field-manager=bob', '-p', JSON.stringify(patch));
  await eventually(async () => (await records()).some(({ number }) => number === 2)).finally(gate.resolve);
  const isBobs = Object.fromEntries((await records()).map(({ number, state }) => [number, state.author === 'bob']));
  expect(isBobs).toEqual({ 1: false, 2: true });
});
