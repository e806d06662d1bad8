import { createAccount, VIEWER } from '@berth/testing';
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
  await admin.database.copy({ ...request, replace: 'staging' });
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
