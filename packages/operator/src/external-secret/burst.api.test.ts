import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { test } from '../../test/external-secret.ts';
import { application } from '../../test/operator.ts';

test("in a burst, each document is fetched once, and its Secret doesn't wait for the others' first reconciles", async ({
  ns,
  source,
  operator,
}) => {
  const count = 20;
  await operator.stop();
  // That leaves one worker for all that isn't urgent, so that a few Applications make a backlog.
  operator.options.concurrency = 9;
  const spec = { replicas: 0, externalsecret: source.url };
  const ports = [{ containerPort: 80 }];
  await Promise.all(
    Array.from({ length: count }, (_, index) => ns.create(application(`app-${index}`, spec, { ports }))),
  );
  await operator.start();
  const created = () =>
    operator.entries.flatMap(({ changes }) =>
      changes.filter(({ action }) => action === 'created').map(({ kind, name }) => `${kind} ${name}`),
    );
  const isConverted = (object) => /^Secret .*-externalsecret$/.test(object);
  await eventually(() => created().filter(isConverted).length === count);
  await operator.idle();

  expect(source.requests).toHaveLength(count);
  // A first reconcile creates the Service.
  const afterFirst = operator.writes.slice(operator.writes.findIndex((write) => /^POST .*secrets$/.test(write)));
  expect(afterFirst.filter((write) => /^POST .*services$/.test(write)).length).toBeGreaterThan(1);
  // Their first statuses wait, but for the queue's occasional turn at its lowest priority.
  const lastService = operator.writes.findLastIndex((write) => /^POST .*services$/.test(write));
  expect(operator.writes.slice(0, lastService).filter((write) => write.endsWith('/status')).length).toBeLessThan(4);
});

test('a new Deployment waits a moment for the first value, and is then made paused', async ({
  ns,
  shop,
  source,
  operator,
}) => {
  source.respond = () => {};
  await shop.create({}, {}, { ports: [{ containerPort: 80 }] });
  await eventually(async () => (await ns.get('deployment', 'shop')).spec.paused);
  const made = await eventually(() => {
    const kinds = operator.entries.map(({ changes }) => changes.map(({ kind }) => kind));
    return kinds.flat().includes('Deployment') && kinds;
  });
  expect(made.slice(0, 2)).toEqual([['Service'], ['Deployment']]);
  // The release's record waits with it.
  const created = operator.writes.flatMap((write) => /^POST .*\/(deployments|configmaps)$/.exec(write)?.[1] ?? []);
  expect(created).toEqual(['deployments', 'configmaps']);
});
