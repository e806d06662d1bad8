import { expect, test } from 'vitest';
import { exitCodeOf } from './exec.ts';
import { podFailure } from './lifecycle.ts';
import { oneOffPod } from './pod.ts';
import { pastPooler, withCommand } from './run.ts';

test("a one-off pod has the app's environment, and nothing by which it gets traffic or a controller counts it", () => {
  const web = { name: 'web', image: 'shop:1', args: ['serve'], envFrom: [{ secretRef: { name: 'shop-db' } }] };
  const serving = { ports: [{ containerPort: 80 }], livenessProbe: {}, lifecycle: { preStop: { sleep: {} } } };
  const template = {
    metadata: { labels: { team: 'a', 'delivion.io/component': 'app', 'job-name': 'shop-release-1' } },
    spec: { containers: [{ ...web, ...serving }, { name: 'proxy' }] },
  };
  const resource = { metadata: { name: 's'.repeat(52), namespace: 'a', uid: 'u' }, spec: {} };
  const { metadata, spec } = oneOffPod(resource, withCommand(template, ['echo', '$(HOME)'], undefined), 60_000);

  expect(metadata.name.length).toBeLessThanOrEqual(63);
  expect(metadata.labels).toEqual({
    team: 'a',
    'delivion.io/application': resource.metadata.name,
    'delivion.io/component': 'run',
  });
  expect(metadata.ownerReferences).toMatchObject([{ uid: 'u' }]);
  expect(spec).toMatchObject({
    restartPolicy: 'Never',
    activeDeadlineSeconds: 60,
    readinessGates: [expect.anything()],
  });
  expect(spec.containers).toEqual([{ ...web, args: undefined, command: ['echo', '$$(HOME)'], lifecycle: {} }]);
});

test('a one-off command connects past the pooler, unless the container names a host itself', () => {
  const database = { secretName: 'shop-db', host: 'shop-db.a.svc', poolerHost: 'shop-db-pooler.a.svc' };
  const envOf = (env, status) =>
    pastPooler({ spec: { containers: [{ name: 'web', env }] } }, status).spec.containers[0].env;
  const url = { name: 'DATABASE_URL', valueFrom: { secretKeyRef: { name: 'shop-db', key: 'DIRECT_DATABASE_URL' } } };
  const [derived, own] = [
    { name: 'DB_HOST', value: '$(PGHOST)' },
    { name: 'PGHOST', value: 'elsewhere' },
  ];
  expect(envOf([derived], database)).toMatchObject([url, { name: 'PGHOST', value: 'shop-db.a.svc' }, derived]);
  expect(envOf([own], database)).toMatchObject([url, own]);
  expect(envOf(undefined, { ...database, poolerHost: undefined })).toBeUndefined();
});

test("only what isn't the command's own doing is a failure of its pod", () => {
  const failure = (state, status) =>
    podFailure({ status: { containerStatuses: [{ name: 'web', state }], ...status } }, 'web');
  const init = { phase: 'Failed', initContainerStatuses: [{ name: 'setup', state: { terminated: { exitCode: 2 } } }] };
  expect(failure({ terminated: { exitCode: 3 } }, { phase: 'Failed' })).toBeUndefined();
  expect(failure({ waiting: { reason: 'ContainerCreating' } })).toBeUndefined();
  expect(failure({ waiting: { reason: 'ErrImagePull', message: 'not found' } })).toBe(
    "Container web can't start: not found",
  );
  expect(failure({ waiting: { reason: 'PodInitializing' } }, init)).toContain('setup ended with exit code 2');
  expect(failure({ terminated: { exitCode: 0 } }, { reason: 'DeadlineExceeded' })).toContain('Raise --timeout');
});

test("an exec that didn't run has no exit code", () => {
  expect(exitCodeOf({ details: { causes: [{ reason: 'ExitCode', message: '7' }] } })).toBe(7);
  expect(() => exitCodeOf({ status: 'Failure', message: 'not found' })).toThrow("The command didn't run: not found");
});
