import { expect, test } from 'vitest';
import { reviewConfigRollback } from './config-review.ts';

const shop = { metadata: { namespace: 'team', name: 'shop' }, spec: { config: true } };

function review(secrets, lacks?) {
  const user = {
    require: ({ verb }) => (verb === lacks ? Promise.reject(new Error(`May not ${verb}`)) : Promise.resolve()),
    client: { get: (_, { name }) => Promise.resolve(secrets[name] && { data: secrets[name] }) },
  };
  return reviewConfigRollback(user, shop, { snapshot: 'kept', target: 'release 2' });
}

test('the review of a rollback names the variables that change, and no value', async () => {
  expect(
    await review({ 'shop-config': { SAME: 'YQ==', KEY: 'Yg==', NEW: '' }, kept: { SAME: 'YQ==', KEY: 'Yw==' } }),
  ).toBe(
    'The configuration goes back to that of release 2, which restarts every process. That sets KEY, and removes NEW.',
  );
  expect(await review({ 'shop-config': { A: '', B: '' }, kept: {} })).toContain('That removes A, B.');
});

test('a missing right or snapshot is refused in the review', async () => {
  await expect(review({ 'shop-config': {}, kept: {} }, 'patch')).rejects.toThrow('May not patch');
  await expect(review({ kept: {} }, 'create')).rejects.toThrow('May not create');
  await expect(review({ 'shop-config': {} })).rejects.toThrow('is gone');
});
