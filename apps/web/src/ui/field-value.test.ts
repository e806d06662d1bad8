import { diffFields } from '@berth/application';
import { expect, test } from 'vitest';
import { showValue } from './field-value.ts';

function shown(added) {
  const [{ path, after }] = diffFields({}, added, undefined, 'spec');
  return showValue(path, after);
}

test('an added object is shown as YAML, also one that is cut short', () => {
  expect(shown({ worker: { command: ['work', 'a, b'], replicas: 2 } })).toBe(
    'command:\n  - work\n  - a, b\nreplicas: 2',
  );
  expect(shown({ worker: { env: [{ name: 'A', value: 'x,]}'.repeat(200) }] } })).toBe('env:\n  - name: A\n…');
});

test("a user's text stays as it was typed", () => {
  expect(shown({ value: '{"a":1}' })).toBe('{"a":1}');
  expect(shown({ other: '{ "a": 1 }' })).toBe('{ "a": 1 }');
  expect(shown({ other: '[draft' })).toBe('[draft');
});
