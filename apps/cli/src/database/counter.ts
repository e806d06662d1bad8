import { formatBytes } from '@berth/application';
import type { Session } from '../commands/session.ts';
import { note } from '../terminal.ts';

const PROGRESS_MS = 2000;

/** Notes the count every two seconds in which it has grown. */
export function counter({ cleanUp }: Session, describe: (done: string) => string): { bytes: number } {
  const count = { bytes: 0, noted: 0 };
  const tell = (): void => {
    if (count.bytes > count.noted) note(describe(formatBytes(count.bytes)));
    count.noted = count.bytes;
  };
  cleanUp.adopt(setInterval(tell, PROGRESS_MS), clearInterval);
  return count;
}
