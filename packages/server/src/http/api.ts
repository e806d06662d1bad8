import { setTimeout as sleep } from 'node:timers/promises';
import { appRouter, type Backend, Batch } from '@berth/api';
import { TRPCError } from '@trpc/server';
import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import type { Config } from '../config.ts';
import type { Handlers } from '../handlers.ts';
import type { Sessions } from '../sign-in/sessions.ts';
import { refuseRequest } from './refusal.ts';

interface ApiOptions {
  config: Config;
  backend: Backend;
  sessions: Sessions;
  /** Resolves when the informer caches have synced. */
  synced: Promise<void>;
}

const MAX_BATCH_SIZE = 100;
const WAIT_FOR_CACHES_MS = 5000;

export function apiHandler({ config, backend, sessions, synced }: ApiOptions): Handlers['api'] {
  let isSynced = false;
  const syncing = synced.then(() => (isSynced = true));

  /** A partly synced cache would give incomplete results that look complete. */
  async function waitForCacheSync(): Promise<void> {
    if (isSynced || (await Promise.race([syncing, sleep(WAIT_FOR_CACHES_MS, false)]))) return;
    throw new TRPCError({ code: 'SERVICE_UNAVAILABLE', message: 'Berth is still reading the cluster.' });
  }

  return async (request) => {
    const refusal = refuseRequest(config, request);
    if (refusal) return refusal;
    const credential = await sessions.credentialOf(request);
    const response = await fetchRequestHandler({
      endpoint: '/api/trpc',
      req: request,
      router: appRouter,
      allowMethodOverride: true,
      maxBatchSize: MAX_BATCH_SIZE,
      async createContext() {
        await waitForCacheSync();
        return { ...backend, credential, batch: new Batch() };
      },
    });
    // An ingress that buffers or compresses would hold back a stream.
    response.headers.set('cache-control', 'no-store, no-transform');
    response.headers.set('x-accel-buffering', 'no');
    return response;
  };
}
