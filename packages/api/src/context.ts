import { type Catalog, loadCatalog } from '@berth/inspect';
import { LRUCache } from 'lru-cache';
import { NamespaceStarts } from './access/namespace-starts.ts';
import { Users } from './access/users.ts';
import { UsageSamples } from './application/usage-samples.ts';
import type { Batch } from './batch.ts';
import { type FiguresCache, figuresCache } from './database/figures-cache.ts';
import { HistorySearches } from './history-searches.ts';
import { ListPages } from './list/pages.ts';
import { Pace } from './live/pace.ts';
import type { Credential, Services } from './services.ts';

const CATALOG_TTL_MS = 60_000;

/** The services, and the state that all requests share. */
export interface Backend extends Services {
  users: Users;
  starts: NamespaceStarts;
  samples: UsageSamples;
  figures: FiguresCache;
  pages: ListPages;
  searches: HistorySearches;
  pace: Pace;
  catalog: () => Promise<Catalog>;
}

export interface Context extends Backend {
  credential: Credential | undefined;
  /** Shared by the calls of one HTTP request. */
  batch?: Batch;
}

export function createBackend(services: Services): Backend {
  const catalogs = new LRUCache<'catalog', Catalog>({
    max: 1,
    ttl: CATALOG_TTL_MS,
    fetchMethod: () => loadCatalog(services.client),
  });
  return {
    ...services,
    users: new Users(services.client, services.cacheTtlMs),
    starts: new NamespaceStarts(services),
    samples: new UsageSamples(),
    figures: figuresCache(services.client),
    pages: new ListPages(services.operator.applications),
    searches: new HistorySearches(),
    pace: new Pace(),
    catalog: () => catalogs.forceFetch('catalog'),
  };
}
