import { expect, onTestFinished, test, vi } from 'vitest';
import { followLog } from './follow.ts';

const line = (text, fraction) => ({ at: `2026-01-01T00:00:01.${fraction}00000000Z`, text });
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Each stream sends its lines, lasts for `ms`, and then breaks or ends. Later ones can't be opened. */
async function follow(streams, ms) {
  vi.useFakeTimers();
  const leaving = new AbortController();
  onTestFinished(() => void (leaving.abort(), vi.useRealTimers()));
  const [log, states, opened] = [{}, new Set(), []];
  async function* read({ lines, lasts, breaks }) {
    yield lines;
    await wait(lasts);
    if (breaks) throw new Error('cut');
  }
  void followLog({
    async open(since) {
      const stream = streams[opened.push(since) - 1];
      if (!stream) throw new Error('unreachable');
      return read(stream);
    },
    tail: 5,
    isLive: true,
    isFinal: () => false,
    report: (change) => states.add(Object.assign(log, change).state),
    signal: leaving.signal,
  });
  await vi.advanceTimersByTimeAsync(ms);
  return { log, states: [...states], opened };
}

test('a stream that a load balancer cuts or ends goes on unseen, with every line once', async () => {
  const all = [line('a', 1), line('same', 2), line('same', 2), line('same', 2), line('b', 3), line('c', 4)];
  const streams = [
    { lines: all.slice(0, 3), lasts: 30_000, breaks: true },
    { lines: all.slice(0, 5), lasts: 30_000 },
    { lines: all, lasts: 30_000 },
  ];
  const { log, states, opened } = await follow(streams, 61_000);
  expect(log.lines).toEqual(all.map((each, id) => ({ ...each, id })));
  expect(log.hasEarlier).toBe(true);
  expect([states, opened]).toEqual([['following'], [undefined, all[2].at, all[4].at]]);
});

test('a log that cannot be opened again says so, keeps its lines, and is retried after a pause', async () => {
  const { log, opened } = await follow([{ lines: [line('a', 1)], lasts: 30_000, breaks: true }], 34_000);
  expect(log).toMatchObject({ state: 'failed', hasEarlier: false, error: 'unreachable', lines: [{ text: 'a' }] });
  expect(opened).toHaveLength(3);
});
