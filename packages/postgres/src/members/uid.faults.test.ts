import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { startWebhook } from '../../../operator/test/webhook.ts';
import { test } from '../../test/database.ts';

const FIRST_UID = 1000650000;

/** As OpenShift's restricted-v2 does: it refuses ids outside the namespace's range, and fills in those left out. */
function assignIds({ object: { kind, metadata, spec } }) {
  if (kind !== 'Pod' || metadata.labels['delivion.io/component'] === 'app') return [];
  return ['runAsUser', 'fsGroup'].map((field) => {
    const value = spec.securityContext[field] ?? FIRST_UID;
    if (value < FIRST_UID)
      throw new Error(`.spec.securityContext.${field}: Invalid value: ${value}: must be in the ranges`);
    return { op: 'add', path: `/spec/securityContext/${field}`, value };
  });
}

test('where the cluster assigns the uid the database needs no setting, and its data follows a new uid', async ({
  ns,
  shop,
  onTestFinished,
}) => {
  onTestFinished(await startWebhook(ns, ['CREATE'], assignIds));
  await shop.create({ parameters: { work_mem: '8MB' } });
  await shop.ready();
  expect(await ns.exec('shop-db-0', 'id', '-u')).toBe(String(FIRST_UID));
  await shop.write('a');
  const dump = await shop.backUp();

  await shop.edit({ pod: { securityContext: { runAsUser: FIRST_UID + 1 } } });
  await eventually(async () => (await ns.exec('shop-db-0', 'id', '-u')) === String(FIRST_UID + 1));
  await shop.ready();
  await shop.write('b');
  expect(await shop.notes()).toEqual(['a', 'b']);
  const next = await shop.backUp();
  expect((await shop.status()).backups.available).toEqual([next, dump]);
});
