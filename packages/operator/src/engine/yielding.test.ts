import { expect, onTestFinished, test, vi } from 'vitest';
import { MemoryCluster } from '../../test/memory-cluster.ts';
import { application } from '../../test/operator.ts';
import { workloadPart } from '../workload/part.ts';
import { yielding } from './yielding.ts';

test.for([
  [1, ['step', 'next step']],
  [100, ['step', 'other work', 'next step']],
])('after a step of %i ms, the order is %j', async ([ms, expected]) => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const order = [];
  setImmediate(() => order.push('other work'));
  await yielding(() => {
    order.push('step');
    vi.advanceTimersByTime(ms);
  });
  expect([...order, 'next step']).toEqual(expected);
});

test('after a long plan, other work runs once the plan is applied, and not before', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  let writtenBeforeOtherWork;
  const plan = (...args) => {
    vi.advanceTimersByTime(100);
    setImmediate(() => (writtenBeforeOtherWork = [...cluster.writes]));
    return workloadPart.plan(...args);
  };
  const cluster = new MemoryCluster([{ ...workloadPart, plan }]);
  await cluster.reconcile(application('shop'));
  expect(writtenBeforeOtherWork).toEqual(['create Deployment/shop']);
});
