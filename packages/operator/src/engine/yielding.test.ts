import { expect, onTestFinished, test, vi } from 'vitest';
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

test('a long step that rejects is no unhandled rejection', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const failing = yielding(() => {
    vi.advanceTimersByTime(100);
    return Promise.reject(new Error('Refused'));
  });
  await expect(failing).rejects.toThrow('Refused');
});
