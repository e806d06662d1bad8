import { labelsFor } from '@berth/application';
import { createAccount, eventually, VIEWER } from '@berth/testing';
import { test } from '@berth/testing/vitest';
import { expect } from 'vitest';
import { manifest, refusalOf, startApi } from '../test/harness.ts';

const archive = { url: 's3://bucket', credentialsSecretRef: { name: 'absent' } };
const applications = (...verbs) => ({ apiGroups: ['delivion.io'], resources: ['applications'], verbs });

test('a copy takes the right to read its source and to write its target, and replaces data only when confirmed', async ({
  ns,
}) => {
  const { as, admin } = await startApi(ns);
  const ref = { namespace: ns.name, name: 'shop' };
  const request = { ...ref, to: { ...ref, name: 'staging' } };
  await ns.create(manifest(ns, 'shop', { database: { spec: { archive } } }));

  for (const rules of [VIEWER, [applications('create')]]) {
    const user = as(await createAccount(ns, rules));
    expect(await refusalOf(user.database.copy(request))).toMatchObject({ code: 'FORBIDDEN' });
  }
  await as(await createAccount(ns, [applications('get', 'create')])).database.copy(request);
  expect((await ns.get('application', 'staging')).spec.database).toEqual({
    spec: { restoreFrom: { application: 'shop', time: 'latest' } },
  });

  expect(await refusalOf(admin.database.copy(request))).toMatchObject({ code: 'CONFLICT' });
  await admin.database.copy({ ...request, replace: 'staging', holds: true });
  expect((await ns.get('application', 'staging')).metadata.annotations['delivion.io/restore']).toMatch(
    /^source#\w+ hold$/,
  );
});

test("a copy to a deleted copy's name replaces its retained data, only when confirmed, and once that is back", async ({
  ns,
}) => {
  const { admin, whileDown } = await startApi(ns);
  const to = { namespace: ns.name, name: 'staging' };
  const request = { ...to, name: 'shop', to };
  await ns.create(manifest(ns, 'shop', { suspend: true, database: { spec: { archive } } }));
  expect(await admin.database.copyTarget(to)).toBe('nothing');
  await ns.create({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data-staging-db-0', labels: labelsFor('staging', 'database') },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });
  await eventually(async () => (await admin.database.copyTarget(to)) === 'retained');
  expect((await refusalOf(admin.database.copy(request))).message).toContain('retained data');
  expect(await ns.find('application', 'staging')).toBeUndefined();

  await whileDown(async () => {
    const copying = admin.database.copy({ ...request, replace: 'staging' });
    const { annotations } = (await eventually(() => ns.get('application', 'staging'))).metadata;
    expect(annotations['delivion.io/restore']).toBeUndefined();
    const ready = { type: 'DatabaseReady', status: 'True', reason: 'Ready', message: '', observedGeneration: 1 };
    const status = JSON.stringify({
      status: { conditions: [{ ...ready, lastTransitionTime: '2026-01-01T00:00:00Z' }] },
    });
    await ns.kubectl('patch', 'application', 'staging', '--subresource=status', '--type=merge', '-p', status);
    await copying;
  });
  expect((await ns.get('application', 'staging')).metadata.annotations['delivion.io/restore']).toMatch(/^source#/);
});

test("a restore that can't work is refused at once, and a viewer can ask for none", async ({ ns }) => {
  const { as, admin } = await startApi(ns);
  const request = { namespace: ns.name, name: 'shop', action: 'restore' };
  await ns.create(manifest(ns, 'shop', { database: { spec: { archive } } }));

  const viewer = as(await createAccount(ns, VIEWER));
  expect(await refusalOf(viewer.application.act({ ...request, value: 'latest' }))).toMatchObject({ code: 'FORBIDDEN' });
  for (const [value, cause] of [
    ['2026-01-02T03:00:00', 'has no zone'],
    ['2026-01-02T03:00:00Z', 'no backup yet'],
    ['cancel', 'No restore is running'],
  ])
    expect((await refusalOf(admin.application.act({ ...request, value }))).message).toContain(cause);
  expect(await refusalOf(admin.application.act({ ...request, action: 'discard', value: 'other' }))).toMatchObject({
    code: 'CONFLICT',
    message: 'shop has no dump or kept data of that name. It has none.',
  });
  await ns.patch('application', 'shop', { spec: { suspend: true } });
  expect((await refusalOf(admin.application.act({ ...request, value: 'latest' }))).message).toContain('suspended');
  expect((await ns.get('application', 'shop')).metadata.annotations).toBeUndefined();
});

test('the review of a new database names its nightly dump, unless that is turned off', async ({ ns }) => {
  const { admin } = await startApi(ns);
  const effects = async (database) =>
    (await admin.application.review({ draft: manifest(ns, 'shop', { database }) })).effects.join('\n');
  expect(await effects(true)).toMatch(/Backups run on the schedule \d+ [1-4] \* \* \* \(UTC\)/);
  expect(await effects({ spec: { backup: { schedule: 'never' } } })).toContain('No backups are scheduled');
});
