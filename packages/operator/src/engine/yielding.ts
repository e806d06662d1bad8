import { setImmediate } from 'node:timers/promises';

const LONG_MS = 15;

/**
 * Runs a step, and yields to the event loop if it blocked that for long. The steps for a very large spec would
 * otherwise run back to back, and delay every other Application.
 */
export async function yielding<T>(step: () => T | Promise<T>): Promise<T> {
  const started = performance.now();
  const result = step();
  // The result is awaited at once, since a promise that rejects meanwhile would count as unhandled.
  if (performance.now() - started > LONG_MS) await Promise.all([Promise.resolve(result), setImmediate()]);
  return result;
}
