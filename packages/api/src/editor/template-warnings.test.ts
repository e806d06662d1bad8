import { expect, test } from 'vitest';
import { templateWarnings } from './template-warnings.ts';

const specOf = (container, rest = {}) => ({
  template: { spec: { containers: [{ name: 'web', image: 'shop:1', ...container }] } },
  ...rest,
});

test('$$ is pointed out wherever Kubernetes halves it, once, and without the value', () => {
  const env = [{ name: 'PASSWORD', value: 'pa$$word' }];
  const spec = specOf({ env }, { processes: { mail: { args: ['a$$'] } }, release: { command: ['b$$$c'] } });
  const halved = 'has $$, which Kubernetes passes on as a single $. For two, write $$$$.';
  expect(templateWarnings(spec)).toEqual([
    `The variable PASSWORD of the container web ${halved}`,
    `The command of the process mail ${halved}`,
    `The command of the release ${halved}`,
  ]);
  expect(templateWarnings(spec, spec)).toEqual([]);
  expect(templateWarnings(specOf({ args: ['$1', '$(PORT)', '$$(date)'] }))).toEqual([]);
});

test('a variable that is set twice is named, and one that a process overrides is not', () => {
  const mode = { name: 'MODE', value: 'a' };
  expect(templateWarnings(specOf({ env: [mode] }, { processes: { mail: { env: [mode, mode] } } }))).toEqual([
    'The variable MODE of the process mail is set more than once. Only the last value counts.',
  ]);
});

const probed = (port, ports) => specOf({ ports, livenessProbe: { httpGet: { port } } });

test.for([
  ['an old number', probed(80, [{ containerPort: 8080 }]), undefined, 1],
  ['an old name', probed('http', [{ containerPort: 80, name: 'web' }]), undefined, 1],
  ['a port that was just removed', probed(80), probed(80, [{ containerPort: 80 }]), 1],
  ['a declared name', probed('web', [{ containerPort: 80, name: 'web' }]), undefined, 0],
  ['a declared number', probed(80, [{ containerPort: 80 }]), undefined, 0],
  ['a container that declares none', probed(80), undefined, 0],
])('a probe on %s', ([, spec, before, warnings]) => {
  expect(templateWarnings(spec, before)).toHaveLength(warnings);
});
