import { LRUCache } from 'lru-cache';
import type { User } from '../access/user.ts';
import type { ListPage, ListQuery } from './list.ts';
import { ApplicationIndex, type Source } from './row-index.ts';
import { Selection } from './selection.ts';

const MOST_SELECTIONS = 200;

/** Users who may list the same namespaces share the counts and the pages of each filter. */
export class ListPages {
  readonly #index: ApplicationIndex;
  readonly #selections = new LRUCache<string, Selection>({ max: MOST_SELECTIONS });

  constructor(source: Source) {
    this.#index = new ApplicationIndex(source, {
      counted: (entry, step) => this.#selections.forEach((selection) => selection.count(entry, step)),
      dropped: () => this.#selections.clear(),
    });
  }

  async read(user: Pick<User, 'namespacesAllowing'>, query: ListQuery): Promise<ListPage> {
    const allowed = await user.namespacesAllowing('list', this.#index.sizes().keys());
    // This also brings in what has changed during the access reviews.
    const sizes = this.#index.sizes();
    const key = JSON.stringify([query.search, query.namespace, query.database, ...allowed]);
    const selection = this.#selections.get(key) ?? new Selection(this.#index, allowed, query);
    this.#selections.set(key, selection);
    return {
      ...selection.page(query),
      visible: allowed.values().reduce((sum, name) => sum + (sizes.get(name) ?? 0), 0),
    };
  }
}
