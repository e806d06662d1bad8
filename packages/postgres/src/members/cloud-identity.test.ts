import { expect, test } from 'vitest';
import { preview } from '../../../operator/src/preview.ts';
import { application } from '../../../operator/test/operator.ts';
import { migrationSteps } from '../state/migrations/objects.ts';
import { readMembers } from './members.ts';

const withRole = (role) =>
  application('shop', { database: { spec: { pod: role && { serviceAccountAnnotations: { role } } } } });

function objectsOf(role) {
  const objects = preview(withRole(role)).filter(({ metadata }) => metadata.name === 'shop-db');
  const get = ({ kind }) => objects.find((each) => each.kind === kind);
  const statefulSet = get({ kind: 'StatefulSet' });
  statefulSet.metadata.uid = 'set';
  statefulSet.status = { updateRevision: 'newer' };
  return { get, statefulSet };
}

/** A member from when the spec had `role`, and Berth had other scripts. */
function memberOf(role) {
  const annotations = {
    ...objectsOf(role).statefulSet.spec.template.metadata.annotations,
    'delivion.io/scripts': 'old',
  };
  return { metadata: { name: 'shop-db-0', annotations, ownerReferences: [{ uid: 'set' }] } };
}

const outdated = (pod, role) => readMembers([pod], objectsOf(role).statefulSet, { synchronous: [] })[0].outdated;

test('a role that is added, corrected or removed replaces the members', () => {
  const changes = [
    [undefined, 'a'],
    ['a', 'b'],
    ['a', undefined],
    ['a', 'a'],
  ];
  expect(changes.map(([before, after]) => outdated(memberOf(before), after))).toEqual([
    'spec',
    'spec',
    'spec',
    'setup',
  ]);
});

test('a member of release 0.2 outlasts the upgrade, but not a correction during or after it', () => {
  function upgraded(role) {
    const pod = memberOf('a');
    delete pod.metadata.annotations['delivion.io/identity'];
    const read = { get: objectsOf('a').get, list: () => [], pods: () => [pod] };
    for (const { annotate, key, value } of migrationSteps(withRole(role), read))
      annotate.metadata.annotations[key] = value;
    return pod;
  }
  expect(outdated(upgraded('a'), 'a')).toBe('setup');
  expect([outdated(upgraded('a'), 'b'), outdated(upgraded('b'), 'b')]).toEqual(['spec', 'spec']);
});
