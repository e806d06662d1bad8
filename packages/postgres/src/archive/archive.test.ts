import { normalize } from '@berth/application';
import { expect, test } from 'vitest';
import { planArchive } from './archive.ts';
import { renderOrders } from './orders.ts';

const shop = (uid, writer?: string) =>
  normalize({
    metadata: {
      name: 'shop',
      namespace: 'prod',
      uid,
      annotations: writer ? { 'delivion.io/archive-writer': writer } : {},
    },
    spec: { template: { spec: { containers: [] } }, database: { spec: { archive: { url: 's3://bucket' } } } },
  });

const degraded = (app, archive) =>
  planArchive(
    app,
    { members: [{ ready: true, role: 'primary', report: { recovery: { archive } } }], facts: {} },
    undefined,
  ).degraded;

const claimOf = (app) => {
  const { values } = renderOrders(app, { archives: { own: { location: { bucket: 'b' } } }, disksize: '1Gi', salt: '' });
  return JSON.parse(values['recovery.json']).claim;
};

test('a gap names its start only if a window has ended', () => {
  const gap = (windows) => degraded(shop('1'), { gap: true, windows })[0].message;
  expect(gap([{ from: 'A', to: 'B' }])).toContain('has a gap after B, since');
  expect(gap([])).toContain('has a gap, since');
});

test("a copy's problem gives a claim that is new each time, and means nothing to another Application", () => {
  const [{ value }] = degraded(shop('11111111-a'), { isCopy: true })[0].commands;
  const [first, second] = [`${value}#1`, `${value}#2`];
  const claims = [first, second].map((value) => claimOf(shop('11111111-a', value)));
  expect(new Set([undefined, ...claims]).size).toBe(3);
  expect(claimOf(shop('22222222-a', first))).toBeUndefined();
});
