import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { GROUP } from '@berth/application';
import { isKubeError, type KubeClient, kinds, type Lease, pathOf } from '@berth/kube';
import type { SignOutStore } from './sign-outs.ts';

const ANNOTATION = `${GROUP}/sign-outs`;
const ATTEMPTS = 5;
/** Every request waits for this read, including those that would report that the cluster is unreachable. */
const TIMEOUT_MS = 3000;

/**
 * For several replicas: an annotation on their Lease, which all may update, and which doesn't need the history's
 * database.
 */
export function leaseStore(client: KubeClient, ref: { namespace: string; name: string }): SignOutStore {
  const send = (method: 'GET' | 'PUT', body?: Lease): Promise<Lease> =>
    client.request({ method, path: pathOf(kinds.lease, ref), body, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return {
    async update(change) {
      for (let attempt = 1; ; attempt++) {
        const lease = await send('GET').catch((error: unknown) => {
          if (!isKubeError(error, 404)) throw error;
        });
        const text = change(lease?.metadata.annotations?.[ANNOTATION]);
        if (text === undefined) return;
        if (!lease) throw new Error('The Lease does not exist yet');
        lease.metadata.annotations = { ...lease.metadata.annotations, [ANNOTATION]: text };
        try {
          await send('PUT', lease);
          return;
        } catch (error) {
          if (!isKubeError(error, 409) || attempt === ATTEMPTS) throw error;
        }
      }
    },
  };
}

export function readIfThere(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return undefined;
  }
}

/** For a single process. Synchronous, so that no two updates interleave. */
export function fileStore(dataDir: string): SignOutStore {
  const file = path.join(dataDir, 'sign-outs.json');
  return {
    async update(change) {
      const text = change(readIfThere(file));
      if (text === undefined) return;
      mkdirSync(dataDir, { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.${process.pid}`, text, { flush: true });
      renameSync(`${file}.${process.pid}`, file);
    },
  };
}
