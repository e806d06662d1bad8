import { expect, test } from 'vitest';
import { route } from './route.ts';

function deployment(generation, observedGeneration, reason) {
  const status = { observedGeneration, conditions: reason && [{ type: 'Progressing', reason }] };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'shop', generation }, status };
}

test.for([
  ["the controller's interim status", deployment(2, 1, 'NewReplicaSetCreated'), []],
  ['the status that follows it', deployment(2, 2, 'NewReplicaSetCreated'), ['idle']],
  ['a refused ReplicaSet', deployment(2, 1, 'ReplicaSetCreateError'), ['idle']],
  ['an edit under an interim status', deployment(3, 1, 'NewReplicaSetCreated'), ['urgent']],
  ['a deletion', undefined, ['normal']],
])('the reconciles that %s of a Deployment asks for', ([, after, expected]) => {
  const asked = [];
  const queue = { add: (_, priority) => asked.push(priority) };
  route('a/shop', { before: deployment(2, 1, 'NewReplicaSetAvailable'), after }, { queue });
  expect(asked).toEqual(expected);
});
