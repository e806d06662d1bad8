import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeChanges, mergeSpecs } from './merge.ts';

const key = fc.constantFrom('a', 'b', 'c', '__proto__');
const { tree } = fc.letrec((tie) => ({
  tree: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.nat(2),
    fc.array(fc.nat(2), { maxLength: 2 }),
    fc.uniqueArray(fc.record({ name: key, value: fc.nat(2) }, { noNullPrototype: true }), {
      selector: (item) => item.name,
    }),
    tie('tree'),
  ),
}));

test('changes to different fields both survive, whatever they are', async () => {
  await fc.assert(
    fc.property(tree, tree, tree, tree, (left, right, myLeft, theirRight) => {
      const merged = mergeChanges({ left, right }, { left: myLeft, right }, { left, right: theirRight });
      expect(merged).toEqual({ left: myLeft, right: theirRight });
    }),
    { seed: 5 },
  );
});

test('the same change made twice is made once', async () => {
  await fc.assert(
    fc.property(tree, tree, (base, draft) => {
      expect(mergeChanges(base, draft, draft)).toEqual(draft);
    }),
    { seed: 5 },
  );
});

test('named list items merge one by one, and the user wins a clash', () => {
  const env = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
  expect(mergeChanges(env({ A: 1, B: 1, C: 1 }), env({ A: 2, C: 1, D: 1 }), env({ A: 3, B: 1, C: 3, E: 1 }))).toEqual(
    env({ A: 2, C: 3, D: 1, E: 1 }),
  );
});

const ports = (...numbers) => numbers.map((containerPort) => ({ containerPort }));

test.for([
  ['an edit and an addition', ports(80), ports(81), ports(80, 9090), ports(81, 9090)],
  ['an edit, and an addition before it', ports(80), ports(81), ports(9090, 80), ports(9090, 81)],
  ['two edits of one item', ports(80), ports(81), ports(82), ports(81)],
  ['the same addition', ports(80), ports(80, 443, 53), ports(443, 80), ports(80, 443, 53)],
  ['the removal of the last item, and an addition', ports(80), undefined, ports(80, 9090), ports(9090)],
  ['an addition, and the removal of the last item', ports(80), ports(80, 443), undefined, ports(443)],
  [
    'edits of two fields of one item',
    ports(80),
    ports(81),
    [...ports(9090), { containerPort: 80, name: 'http' }],
    [...ports(9090), { containerPort: 81, name: 'http' }],
  ],
  ['arguments that repeat a word', ['run'], ['run', '-a', '1'], ['run', '-b', '1'], ['run', '-a', '1', '-b', '1']],
])('a list without names merges %s', ([, base, draft, live, merged]) => {
  expect(mergeChanges(base, draft, live)).toEqual(merged);
});

test('whatever either side adds to a list is there once, and whatever either removes is gone', async () => {
  const side = fc.tuple(fc.subarray([1, 2, 3, 4]), fc.subarray([5, 6, 7])).map((parts) => parts.flat());
  await fc.assert(
    fc.property(side, side, (mine, theirs) => {
      const merged = mergeChanges(ports(1, 2, 3, 4), ports(...mine), ports(...theirs)) ?? [];
      const numbers = merged.map(({ containerPort }) => containerPort);
      expect(new Set(numbers).size).toBe(numbers.length);
      expect(numbers.filter((number) => number < 5)).toEqual(mine.filter((n) => n < 5 && theirs.includes(n)));
      expect(numbers).toEqual(expect.arrayContaining(mine.filter((number) => number >= 5)));
      // An item in the place of a removed one is an edit, and there the user's own change wins.
      if (theirs.includes(4)) expect(numbers).toEqual(expect.arrayContaining(theirs.filter((number) => number >= 5)));
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test('settings that both sides added to a short form both survive', () => {
  const database = (spec) => ({ database: { enable: true, spec } });
  expect(mergeSpecs({ database: true }, database({ clustersize: 3 }), database({ disksize: '5Gi' }))).toEqual(
    database({ clustersize: 3, disksize: '5Gi' }),
  );
  const source = (externalsecret) => ({ externalsecret });
  expect(mergeSpecs(source('http://a'), source('http://b'), source({ url: 'http://a', reload: false }))).toEqual(
    source({ url: 'http://b', reload: false }),
  );
});

const variable = (name, value) => ({ name, value });
const container = (name, image, rest = {}) => ({ name, image, ...rest });

test.for([
  [
    'a variable',
    [variable('TOKEN', 'old')],
    [variable('KEY', 'old')],
    [variable('TOKEN', 'new')],
    [variable('KEY', 'new')],
  ],
  [
    'a container, also one that got another image',
    [container('web', 'shop:1'), container('proxy', 'envoy:1')],
    [container('app', 'store:2'), container('mesh', 'envoy:2')],
    [container('web', 'shop:1', { args: ['a'] }), container('proxy', 'envoy:1', { args: ['b'] })],
    [container('app', 'store:2', { args: ['a'] }), container('mesh', 'envoy:2', { args: ['b'] })],
  ],
  [
    'what both gave one name',
    [variable('A', 'old')],
    [variable('B', 'old')],
    [variable('B', 'new')],
    [variable('B', 'new')],
  ],
])("one side's edit follows the other's rename of %s", ([, base, renamed, edited, merged]) => {
  expect(mergeChanges(base, renamed, edited)).toEqual(merged);
  expect(mergeChanges(base, edited, renamed)).toEqual(merged);
});

test('two flags of one value are not taken for a rename', () => {
  const merged = mergeChanges([variable('DEBUG', 'true')], [variable('TLS', 'true')], [variable('DEBUG', 'false')]);
  expect(merged).toEqual([variable('TLS', 'true')]);
});

test('a container that both renamed stays one, under the name of the winner', () => {
  const sides = ['web', 'mine', 'theirs'].map((name) => [container(name, 'shop:1')]);
  expect([mergeChanges(...sides, 'mine'), mergeChanges(...sides, 'theirs')]).toEqual(sides.slice(1));
});

test('whatever is renamed, no name is there twice', async () => {
  const item = fc.record({ name: fc.constantFrom('A', 'B', 'C', 'D'), value: fc.constantFrom('x', 'y', 'z') });
  const list = fc.uniqueArray(item, { selector: ({ name }) => name });
  await fc.assert(
    fc.property(list, list, list, (...sides) => {
      const names = (mergeChanges(...sides) ?? []).map(({ name }) => name);
      expect(names).toEqual([...new Set(names)]);
    }),
    { seed: 5, numRuns: 1000 },
  );
});
