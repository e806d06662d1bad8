import { once } from 'node:events';
import { mkdir, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { LocalClusterError } from './driver.ts';
import { stateHome } from './paths.ts';

/**
 * Takes the kept cluster for this process, and gives a function that lets it go. A node that runs says nothing of an
 * owner, since Docker may have booted it. A listening socket does, and ends with its process.
 */
export async function lockKeptCluster(): Promise<() => void> {
  const path = join(stateHome(), 'owner');
  await mkdir(stateHome(), { recursive: true, mode: 0o700 });
  const server = createServer((socket) => socket.destroy()).unref();
  const succeeded = (work: Promise<unknown>): Promise<boolean> => work.then(Boolean, () => false);
  if (!(await succeeded(once(server.listen(path), 'listening')))) {
    if (await succeeded(once(connect(path).unref(), 'connect')))
      throw new LocalClusterError('The kept cluster is running. Stop the `berth --keep` that uses it first.');
    await rm(path, { force: true });
    await once(server.listen(path), 'listening');
  }
  return () => void server.close();
}
