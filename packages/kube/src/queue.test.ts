import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PRIORITIES, WorkQueue } from './queue.ts';

const backoff = { firstMs: 100, longestMs: 1000 };
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a key never runs twice at a time, concurrency is bounded, and every add is followed by a run', async () => {
  const add = fc.record({
    key: fc.constantFrom('a', 'b', 'c', 'd', 'e'),
    priority: fc.constantFrom(...PRIORITIES),
    wait: fc.nat(12),
  });
  const property = fc.asyncProperty(fc.array(add, { maxLength: 40 }), async (adds) => {
    const [running, owed, faults] = [new Set(), new Set(), []];
    const queue = new WorkQueue({
      concurrency: 3,
      backoff,
      async work(key) {
        if (running.has(key) || running.size === 3 || !owed.delete(key)) faults.push(key);
        running.add(key);
        await pause(10);
        running.delete(key);
        return 'done';
      },
    });
    for (const { key, priority, wait } of adds) {
      owed.add(key);
      queue.add(key, priority);
      await vi.advanceTimersByTimeAsync(wait);
    }
    await vi.runAllTimersAsync();
    expect({ faults, owed: [...owed] }).toEqual({ faults: [], owed: [] });
  });
  await fc.assert(property, { seed: 1 });
});

test('an urgent key overtakes a backlog, and a backlog does not starve an idle one', async () => {
  const order = [];
  const queue = new WorkQueue({
    concurrency: 1,
    backoff,
    async work(key) {
      order.push(key);
      return 'done';
    },
  });
  queue.add('idle', 'idle');
  for (let index = 0; index < 100; index++) queue.add(String(index));
  queue.add('99', 'urgent');
  await vi.runAllTimersAsync();
  expect(order).toHaveLength(101);
  expect(order[0]).toBe('99');
  expect(order.indexOf('idle')).toBeLessThan(50);
});

test('an urgent key starts while a backlog holds every other worker', async () => {
  const started = [];
  const work = (key) => new Promise(() => started.push(key));
  const queue = new WorkQueue({ concurrency: 3, urgentReserve: 1, backoff, work });
  for (const key of ['a', 'b', 'c']) queue.add(key);
  await vi.runAllTimersAsync();
  for (const key of ['urgent', 'too many']) queue.add(key, 'urgent');
  await vi.runAllTimersAsync();
  expect(started).toEqual(['a', 'b', 'urgent']);
});

test('failures come back ever later, up to a limit, and a success resets that', async () => {
  const starts = [];
  const queue = new WorkQueue({
    concurrency: 1,
    backoff,
    async work() {
      return [7, 9].includes(starts.push(Date.now())) ? 'done' : 'retry';
    },
  });
  for (let round = 0; round < 2; round++) {
    queue.add('a');
    await vi.runAllTimersAsync();
  }
  const gaps = starts
    .slice(1)
    .map((start, index) => start - starts[index])
    .toSpliced(6, 1);
  for (const [index, most] of [100, 200, 400, 800, 1000, 1000, 100].entries()) {
    expect(gaps[index]).toBeGreaterThanOrEqual(most * 0.75 - 1);
    expect(gaps[index]).toBeLessThanOrEqual(most);
  }
});

test('a run takes the place of a delayed add from before it, but not of its own', async () => {
  const [began, starts] = [Date.now(), []];
  const queue = new WorkQueue({
    concurrency: 1,
    backoff,
    async work(key) {
      if (starts.push(Math.round((Date.now() - began) / 100)) === 1) queue.addAfter(key, 900);
      return 'done';
    },
  });
  queue.addAfter('a', 500);
  queue.add('a');
  await vi.runAllTimersAsync();
  expect(starts).toEqual([0, 9]);
});

test('a backlog that needs no I/O lets the event loop turn after each round of workers', async () => {
  vi.useRealTimers();
  let done = 0;
  const queue = new WorkQueue({ concurrency: 4, backoff, work: () => Promise.resolve(++done && 'done') });
  for (let key = 0; key < 500; key++) queue.add(String(key));
  for (let before = 0; before < 500; before = done) {
    await new Promise(setImmediate);
    expect(done - before).toBeLessThanOrEqual(4);
  }
});

test('a backlog takes its workers a few at a time, until it has them all', async () => {
  vi.useRealTimers();
  let started = 0;
  const queue = new WorkQueue({ concurrency: 30, backoff, work: () => new Promise(() => started++) });
  for (let key = 0; key < 500; key++) queue.add(String(key));
  for (let before = 0; before < 30; before = started) {
    await new Promise(setImmediate);
    expect(started - before).toBeOneOf([1, 2, 3, 4]);
  }
  await new Promise(setImmediate);
  expect(started).toBe(30);
});
