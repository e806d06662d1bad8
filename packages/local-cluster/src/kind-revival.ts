import { execa } from 'execa';
import { pollUntil } from './poll.ts';
import type { Report } from './progress.ts';

/** Boots a node again whenever it stops. The result ends that, and resolves once no boot is under way. */
export function reviveNode(container: string, report?: Report): () => Promise<void> {
  const ending = new AbortController();
  // Detached, since a Ctrl-C would end the wait as if the node had stopped.
  const options = { detached: true, reject: false };
  const boots = async (): Promise<boolean> => !(await execa('docker', ['start', container], options)).failed;
  async function revive(): Promise<void> {
    for (;;) {
      await execa('docker', ['wait', container], { ...options, cancelSignal: ending.signal });
      ending.signal.throwIfAborted();
      report?.('The local cluster has stopped, as when Docker restarts. It is started again once Docker answers.');
      await pollUntil('Docker', boots, Infinity, ending.signal);
    }
  }
  const ended = revive().catch(() => {});
  return () => {
    ending.abort();
    return ended;
  };
}
