import { eventually } from '@berth/testing';
import { expect } from 'vitest';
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
