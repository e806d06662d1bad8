import { MASK, maskSpec } from '@berth/application';
import { expect, test } from 'vitest';
import { FingerprintKey } from './fingerprints.ts';
import { findUndone } from './undone.ts';

const [ANN, CLI, KUBECTL] = ['ann (dashboard)', 'bob (command line)', 'kubectl-edit'];
const key = new FingerprintKey('key');

/** Oldest first, each an author and a container. */
function undoneBy(...edits) {
  const revisions = edits.map(([actor, container], index) => {
    const spec = { template: { spec: { containers: [{ name: 'web', image: 'shop:1', ...container }] } } };
    const fingerprints = key.fingerprint({ namespace: 'team', name: 'shop' }, spec);
    return { actor, generation: index + 1, at: '', spec: maskSpec(spec), fingerprints };
  });
  return findUndone(revisions.toReversed());
}

const image = (tag) => ({ image: `shop:${tag}` });
const env = (values) => ({ env: Object.entries(values).map(([name, value]) => ({ name, value })) });
const WEB = 'spec.template.spec.containers[web]';

test('an older file undoes every edit since, and what else it changes is left out', async () => {
  const undone = await undoneBy([KUBECTL, {}], [ANN, image(2)], [CLI, image(3)], [KUBECTL, { args: ['new'] }]);
  expect(undone).toMatchObject({ by: KUBECTL, authors: [CLI, ANN], generation: 4 });
  expect(undone.changes).toEqual([{ path: `${WEB}.image`, before: 'shop:3', after: 'shop:1' }]);
});

test('a token that goes back is named without its values', async () => {
  const undone = await undoneBy(
    [KUBECTL, env({ TOKEN: 'old' })],
    [ANN, env({ TOKEN: 'new' })],
    [KUBECTL, env({ TOKEN: 'old' })],
  );
  expect(undone.changes).toEqual([{ path: `${WEB}.env[TOKEN].value`, before: MASK, after: MASK }]);
});

test('an added variable that is dropped counts, also where no one is known to have done it', async () => {
  const undone = await undoneBy([KUBECTL, {}], [ANN, env({ A: '1' })], [undefined, env({ B: '2' })]);
  expect(undone).toMatchObject({ authors: [ANN], changes: [{ path: `${WEB}.env[A]` }] });
});

test.for([
  ['a new value', [KUBECTL, {}], [ANN, image(2)], [KUBECTL, image(3)]],
  ['a new token', [KUBECTL, env({ TOKEN: 'a' })], [ANN, env({ TOKEN: 'b' })], [KUBECTL, env({ TOKEN: 'c' })]],
  ['going back through Berth', [KUBECTL, {}], [ANN, image(2)], [CLI, {}]],
  ["going back on kubectl's own edit", [ANN, {}], [ANN, image(2)], [KUBECTL, image(3)], [KUBECTL, {}]],
  ['an autoscaler', [KUBECTL, {}], [ANN, image(2)], ['kube-controller-manager', {}]],
])('%s undoes nothing', async ([, ...edits]) => {
  expect(await undoneBy(...edits)).toBeUndefined();
});
