import type { ApplicationResource } from '@berth/application';
import { type DatabaseFigures, readDatabaseFigures } from '@berth/inspect';
import type { KubeClient } from '@berth/kube';
import { LRUCache } from 'lru-cache';

export type FiguresCache = LRUCache<string, DatabaseFigures, { resource: ApplicationResource; details: boolean }>;

/** However many dashboards are open, a database is asked once in this time. */
const FRESH_MS = 3000;

export const figuresCache = (client: KubeClient): FiguresCache =>
  new LRUCache({
    max: 100,
    ttl: FRESH_MS,
    ttlAutopurge: true,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: { resource, details } }) =>
      readDatabaseFigures(client, resource, { details }),
  });
