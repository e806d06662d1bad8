import { setTimeout } from 'node:timers/promises';
import { LocalClusterError } from './driver.ts';

export async function pollUntil(
  what: string,
  holds: () => boolean | Promise<boolean>,
  seconds = 180,
  signal?: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new LocalClusterError(`Gave up waiting for ${what} after ${seconds} s.`);
    await setTimeout(200, undefined, { signal });
  }
}
