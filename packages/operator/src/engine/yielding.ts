import { setImmediate } from 'node:timers/promises';

const LONG_MS = 15;

/**
 * Yields to the event loop after a step that took long. The steps for a very large spec would otherwise run back to
 * back, and delay every other Application.
 */
export async function yieldAfter(stepMs: number): Promise<void> {
  if (stepMs > LONG_MS) await setImmediate();
}

export async function yielding<T>(step: () => T): Promise<T> {
  const started = performance.now();
  const result = step();
  await yieldAfter(performance.now() - started);
  return result;
}
