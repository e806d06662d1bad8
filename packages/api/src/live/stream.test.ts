import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL } from '../services.ts';
import { Pace } from './pace.ts';
import { liveEvents } from './stream.ts';

function setUp() {
  const listeners = new Set<(key: string) => void>();
  const operator = {
    health: { ok: true },
    subscribe: (listener) => listeners.add(listener) && (() => listeners.delete(listener)),
  };
  const history = Object.assign(new EventEmitter(), { health: { ok: true, dropped: 0 } });
  const user = { authenticate: async () => {}, namespacesAllowing: async (_, namespaces) => new Set(namespaces) };
  async function open(pace = new Pace()) {
    const leaving = new AbortController();
    onTestFinished(() => leaving.abort());
    const stream = liveEvents({ operator, history, pace, user, credential: { token: LOCAL } }, leaving.signal);
    await stream.next();
    async function nextChange() {
      const { value } = await stream.next();
      return value.type === 'changed' ? value.applications : nextChange();
    }
    return { stream, nextChange, leave: () => leaving.abort() };
  }
  return { open, listeners, history, change: (key) => listeners.forEach((listener) => listener(key)) };
}

test('a reader who has stopped reading delays no other, and gets one event for all that was missed', async () => {
  const { open, change } = setUp();
  const [stalled, quick] = [await open(), await open()];
  for (let round = 0; round < 3; round++) {
    const keys = Array.from({ length: 50 }, (_, index) => `team/app-${round}-${index}`);
    keys.forEach(change);
    expect(await quick.nextChange()).toEqual(keys);
  }
  expect(await stalled.nextChange()).toBe('all');
  change('team/later');
  expect(await stalled.nextChange()).toEqual(['team/later']);
});

test('a reader who leaves without reading on leaves no listener behind', async () => {
  const { open, listeners, history } = setUp();
  const subscriber = await open();
  expect([listeners.size, history.listenerCount('change')]).toEqual([1, 1]);
  subscriber.leave();
  expect([listeners.size, history.listenerCount('change')]).toEqual([0, 0]);
});

test('a heartbeat that would fall in a pause comes before it', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { open, change } = setUp();
  const { stream, nextChange } = await open(Object.assign(new Pace(), { pauseMs: () => 3000 }));
  vi.advanceTimersByTime(3000);
  change('team/first');
  await nextChange();
  change('team/second');
  expect((await stream.next()).value.type).toBe('health');
});

test('streams pause for different times, and longer the more of them are open', () => {
  const pace = new Pace();
  const leaves = Array.from({ length: 100 }, () => pace.join());
  expect([pace.pauseMs(false, 0), pace.pauseMs(true, 1)]).toEqual([500, 3000]);
  for (const leave of leaves.slice(1)) leave();
  expect([pace.pauseMs(false, 0.5), pace.pauseMs(true, 0.5)]).toEqual([20, 500]);
});
