import { normalize } from '@berth/application';
import { expect, test } from 'vitest';
import { application } from '../../../operator/test/operator.ts';
import { NOTHING_OBSERVED } from '../../test/observed.ts';
import { readMembers } from './members.ts';
import { planStep } from './steps.ts';
import { formerPrimaryWrites } from './writes.ts';

const statefulSet = { metadata: { uid: 'set', generation: 1 }, status: { observedGeneration: 1 } };

/** Each member is its role label, its timeline, and whether it is being deleted or evicted. */
function observe(store, ...members) {
  const pods = members.map(([role, timeline, ending], ordinal) => ({
    metadata: {
      name: `shop-db-${ordinal}`,
      ownerReferences: [{ uid: 'set' }],
      deletionTimestamp: ending && '2026-01-01T00:00:00Z',
      labels: { role },
      annotations: { status: JSON.stringify({ state: 'running', role, timeline }) },
    },
    status: {
      conditions: ['Ready', ...(ending === 'evicted' ? ['DisruptionTarget'] : [])].map((type) => ({
        type,
        status: 'True',
      })),
    },
  }));
  const state = { ...NOTHING_OBSERVED.store, ...store };
  return { ...NOTHING_OBSERVED, statefulSet, store: state, members: readMembers(pods, statefulSet, state) };
}

test.for([
  ['a lost primary leaves the Service once another is promoted', 'shop-db-1', [1, 2], ['shop-db-0']],
  ['the new primary stays while the cached lock still names the lost one', 'shop-db-0', [1, 2], []],
  ['so does one that is still being promoted', 'shop-db-0', [1, 1], []],
  ['so does one that has reported no timeline yet', 'shop-db-0', [1, undefined], []],
  ['no label is removed while no one has the lock', undefined, [1, 2], []],
] as const)('%s', ([, leader, timelines, unlabelled]) => {
  const observed = observe({ leader }, ...timelines.map((timeline) => ['primary', timeline]), ['replica', 1]);
  expect(formerPrimaryWrites(observed).map(({ unlabel, key }) => [unlabel.metadata.name, key])).toEqual(
    unlabelled.map((name) => [name, 'role']),
  );
});

test.for([
  ['an evicted primary that hands over makes a switchover', 'evicted', { successor: 'shop-db-1' }],
  ['a promotion by hand after a primary was deleted stays a failover', 'deleted', {}],
] as const)('%s', ([, ending, step]) => {
  const store = { leader: 'shop-db-0', switchingTo: 'shop-db-1', known: { primary: 'shop-db-0' } };
  const observed = observe(store, ['primary', 1, ending], ['replica', 1]);
  const app = normalize(application('shop', { database: { spec: { clustersize: 2 } } }));
  expect(planStep(app, observed, 'digest')).toEqual(step);
});
