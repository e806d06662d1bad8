import { HEALTH_STATES } from '@berth/application';
import { LRUCache } from 'lru-cache';
import type { ListPage, ListQuery } from './list.ts';
import { Prefix } from './prefix.ts';
import type { ApplicationIndex, Entry } from './row-index.ts';

export type Filter = Pick<ListQuery, 'search' | 'namespace' | 'database'>;

const MOST_ORDERS = 10;

/** The Applications that pass one filter. Its counts and its pages follow each change. */
export class Selection {
  readonly #index: ApplicationIndex;
  readonly #has: (entry: Entry) => boolean;
  readonly #counts: ListPage['counts'] = { failing: 0, degraded: 0, progressing: 0, suspended: 0, ready: 0 };
  readonly #prefixes = new LRUCache<string, Prefix>({ max: MOST_ORDERS });

  constructor(index: ApplicationIndex, allowed: ReadonlySet<string>, { search, namespace, database }: Filter) {
    const words = search?.toLowerCase().match(/\S+/g) ?? [];
    this.#index = index;
    this.#has = ({ row, text }) =>
      words.every((word) => text.includes(word)) &&
      allowed.has(row.namespace) &&
      (!namespace || row.namespace === namespace) &&
      (database === undefined || database === (row.database !== undefined));
    for (const entry of index.entries()) this.count(entry, 1);
  }

  /** For an entry that has entered the index, or with -1 left it. */
  count(entry: Entry, step: 1 | -1): void {
    if (!this.#has(entry)) return;
    this.#counts[entry.row.health.state] += step;
    if (this.#prefixes.size > 0) this.#prefixes.forEach((prefix) => prefix.follow(entry, step));
  }

  page({ health, sort, order, cursor, limit }: ListQuery): Omit<ListPage, 'visible'> {
    const states = HEALTH_STATES.filter((state) => !health?.length || health.includes(state));
    const total = states.reduce((sum, state) => sum + this.#counts[state], 0);
    const start = cursor ?? 0;
    const end = Math.min(start + limit, total);
    const key = JSON.stringify([states, sort, order]);
    const matches = (entry: Entry): boolean => states.includes(entry.row.health.state) && this.#has(entry);
    const prefix = this.#prefixes.get(key) ?? new Prefix(this.#index.order(sort, order), matches);
    this.#prefixes.set(key, prefix);
    const items = prefix.page(start, end);
    return { items, total, counts: { ...this.#counts }, nextCursor: end < total ? end : undefined };
  }
}
