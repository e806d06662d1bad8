import { eventually } from '@berth/testing';
import { expect } from 'vitest';
import { application, NGINX, test } from '../../test/operator.ts';

const bash = (script) => ({ command: ['bash', '-c', script] });

const CAUSES = [
  ['pull', { image: 'localhost/no-such-image:1' }, 'ImagePullFailed', 'localhost/no-such-image:1'],
  ['crash', bash('exit 7'), 'CrashLoop', 'exit code 7'],
  [
    'memory',
    { ...bash('x=x; while :; do x=$x$x; done'), resources: { limits: { memory: '24Mi' } } },
    'OutOfMemory',
    'memory limit',
  ],
  ['schedule', { resources: { requests: { cpu: '1000' } } }, 'Unschedulable', 'Insufficient cpu'],
  ['config', { envFrom: [{ secretRef: { name: 'absent' } }] }, 'CannotStart', 'secret "absent" not found'],
  ['refused', { volumeMounts: [{ name: 'absent', mountPath: '/a' }] }, 'Refused', 'volumeMounts[0].name: Not found'],
] as const;
/** These stall only after minutes, which status/problems.test.ts shows. */
const MAY_PASS = ['pull', 'schedule', 'config'];

test('Ready gives the real cause, and recovers when that is mended', async ({ ns }) => {
  for (const [name, container] of CAUSES) await ns.create(application(name, {}, container));
  for (const [name, , reason, cause] of CAUSES) {
    expect((await ns.condition('application', name, 'Ready', { status: 'False', reason })).message).toContain(cause);
    if (!MAY_PASS.includes(name)) await ns.condition('application', name, 'Stalled', { status: 'True', reason });
  }
  await ns.patch('application', 'crash', { spec: { template: { spec: { containers: [NGINX] } } } });
  await ns.condition('application', 'crash', 'Ready');
  const { conditions } = (await ns.get('application', 'crash')).status;
  expect(conditions.map(({ type }) => type)).toEqual(['Ready', 'DeploymentReady', 'Released']);
});

test('Ready is about the current generation, and turns false when pods fail', async ({ ns, operator }) => {
  const readinessProbe = { exec: { command: ['test', '!', '-e', '/tmp/sick'] }, periodSeconds: 1, failureThreshold: 1 };
  await ns.create(application('shop', {}, { readinessProbe }));
  await ns.condition('application', 'shop', 'Ready');
  // Kubernetes' times are whole seconds.
  const [{ status }] = await ns.list('pod');
  await eventually(() => Date.now() > Date.parse(status.containerStatuses[0].state.running.startedAt) + 1000);
  await ns.exec('deployment/shop', 'touch', '/tmp/sick');
  const { message } = await ns.condition('application', 'shop', 'Stalled', { reason: 'ProbeFailing' });
  expect(message).toContain('readiness probe of container web');
  await ns.condition('application', 'shop', 'Ready', { status: 'False' });
  await ns.exec('deployment/shop', 'rm', '/tmp/sick');
  await ns.condition('application', 'shop', 'Ready');

  await operator.stop();
  await ns.patch('application', 'shop', { spec: { replicas: 2 } });
  await expect(ns.kubectl('wait', '--for=condition=Ready', 'application/shop', '--timeout=0')).rejects.toThrow(
    'condition not met',
  );
});
