import { normalize } from '@berth/application';
import { createLogger } from '@berth/kube';
import { Registry } from 'prom-client';
import { expect, test } from 'vitest';
import { operatorMetrics } from './metrics.ts';
import { report } from './reporter.ts';

const resource = { metadata: { name: 'shop', generation: 3 }, spec: { template: { spec: { containers: [] } } } };
const problem = { state: 'stalled', reason: 'Refused', message: 'It is refused.' };

/** What is recorded of a reconcile that wrote nothing, because of a problem that was known before. */
function recordsOf(cause, { failed }) {
  const entries = [];
  const recorder = { record: (entry) => entries.push(entry), fingerprint: () => undefined };
  report(
    { recorder, events: { add() {} }, metrics: operatorMetrics(new Registry()), log: createLogger('error') },
    {
      resource,
      app: normalize(resource),
      result: { changes: [], failed, problem, stalled: [problem], degraded: [], notes: [] },
      cause: { isComplete: false, ...cause },
      durationMs: 1,
      before: { problems: problem.message, active: {} },
    },
  );
  return entries.map(({ outcome, message }) => `${outcome}: ${message}`);
}

test.for([
  ['a failed write', true],
  ['an invalid spec', false],
])('what %s holds up is not recorded as done', ([, failed]) => {
  expect(recordsOf({ revision: 'spec' }, { failed })).toEqual(['failed: It is refused.']);
  expect(recordsOf({ revision: 'spec', rolledBackTo: 'generation 1' }, { failed })).toEqual([
    'failed: The spec was rolled back to generation 1. It is refused.',
  ]);
  expect(recordsOf({ asked: [{ action: 'restart', value: '1' }] }, { failed })).toEqual([
    'failed: A restart was requested. It is refused.',
  ]);
});

test('a known problem is not recorded again when nothing was asked or tried', () => {
  expect(recordsOf({}, { failed: false })).toEqual([]);
});
