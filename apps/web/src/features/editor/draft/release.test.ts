import { expect, test } from 'vitest';
import { cleanManifest } from '../../manifest/clean.ts';
import { port } from './container.ts';
import { findProblems, locate, readValues, writeValues } from './draft.ts';
import { newRow } from './lens.ts';
import { process } from './release.ts';

const HTTP = [{ containerPort: 80 }];

const shop = (spec = {}, ports?) =>
  cleanManifest({
    metadata: { name: 'shop', namespace: 'team' },
    spec: { template: { spec: { containers: [{ name: 'web', image: 'shop:1', ...(ports && { ports }) }] } }, ...spec },
  });

function edit(origin, change, options = {}) {
  const values = readValues(origin, options);
  change(values);
  return writeValues(origin, values);
}

const row = (values) => ({ ...newRow(process), ...values });
const addPort = (protocol) => (values) => values.containers[0].ports.push({ ...newRow(port), number: '80', protocol });

test('processes and the release are typed, and clearing them leaves nothing behind', () => {
  const typed = edit(shop(), (values) => {
    values.release = { command: 'python manage.py migrate', timeout: '5m', watch: '30s', rollback: true };
    values.minReadySeconds = '0';
    values.processes = [
      row({ name: ' worker ', command: `sh -c 'work --all'`, replicas: '2' }),
      row({ name: 'nightly', schedule: '0 2 * * *', timeZone: 'Europe/Berlin' }),
      row({ name: 'same' }),
    ];
  });
  expect(findProblems(typed)).toEqual([]);
  expect(typed.manifest).toEqual(
    shop({
      release: { command: ['python', 'manage.py', 'migrate'], timeout: '5m', watch: '30s', rollback: true },
      minReadySeconds: 0,
      processes: {
        worker: { command: ['sh', '-c', 'work --all'], replicas: 2 },
        nightly: { schedule: '0 2 * * *', timeZone: 'Europe/Berlin' },
        same: {},
      },
    }),
  );
  const blank = {
    release: { command: '', timeout: '', watch: '', rollback: false },
    minReadySeconds: '',
    processes: [],
  };
  expect(edit(typed.manifest, (values) => Object.assign(values, blank)).manifest).toEqual(shop());
});

test("what the form doesn't show of a process follows it through a rename, and the removal of another", () => {
  const worker = { args: [], resources: { limits: { 'nvidia.com/gpu': 1 } } };
  const draft = edit(shop({ processes: { mail: { replicas: 3 }, worker } }), ({ processes }) => {
    processes.shift();
    processes[0].name = 'gpu';
  });
  expect(draft.manifest.spec.processes).toEqual({ gpu: worker });
});

test('each mistake in a process or the release is placed at its field', () => {
  const draft = edit(shop(), (values) => {
    values.release.timeout = '10';
    values.healthCheck = { kind: 'http', path: 'healthz' };
    addPort('TCP')(values);
    values.processes = [
      row({ name: 'web' }),
      row({ name: 'nightly', schedule: '@daily', replicas: '2' }),
      row({ name: 'nightly' }),
      row({ name: '' }),
      row({ name: 'mail', timeZone: 'Europe/Berlin' }),
    ];
  });
  expect(Object.fromEntries(findProblems(draft).map(({ field, message }) => [field, message]))).toEqual({
    'release.timeout': expect.stringContaining('such as 90s'),
    'healthCheck.path': expect.stringContaining('/healthz'),
    'processes.0.name': expect.stringContaining('neither web nor release'),
    'processes.1.replicas': expect.stringContaining('0 to pause it'),
    'processes.2.name': 'This name is used twice',
    'processes.3.name': 'Required',
    'processes.4.timeZone': 'timeZone needs a schedule',
  });
  expect(locate(draft, { path: 'spec.processes.mail.resources.limits.cpu', message: '' }).field).toBe(
    'processes.4.resources.cpuLimit',
  );
});

test.for([
  ['a new Application gets one with its first TCP port', shop(), true, addPort('TCP'), true],
  ['a new one without a port gets none', shop(), true, () => {}, undefined],
  ['a UDP port brings none', shop(), true, addPort('UDP'), undefined],
  ['a stored Application gets none unasked', shop(), false, addPort('TCP'), undefined],
  ['an imported manifest gets none unasked', shop({}, HTTP), true, () => {}, undefined],
  ['one that was declined stays so', shop({ healthCheck: false }), true, addPort('TCP'), false],
  [
    'it goes with the last port',
    shop({ healthCheck: '/up' }, HTTP),
    false,
    (v) => v.containers[0].ports.pop(),
    undefined,
  ],
  ['an empty path asks /', shop({ healthCheck: true }, HTTP), false, (v) => (v.healthCheck.kind = 'http'), '/'],
  ['a path gives way to TCP', shop({ healthCheck: '/up' }, HTTP), false, (v) => (v.healthCheck.kind = 'tcp'), true],
  ['None removes it', shop({ healthCheck: '/up' }, HTTP), false, (v) => (v.healthCheck.kind = ''), undefined],
])('the health check: %s', ([, origin, isNew, change, healthCheck]) => {
  expect(edit(origin, change, { isNew }).manifest.spec.healthCheck).toBe(healthCheck);
});
