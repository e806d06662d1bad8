import { isDeepStrictEqual } from 'node:util';
import type { ListPage } from '../list/list.ts';
import type { Row } from '../list/row.ts';

/** How a page of the list differs from the one that the same stream last sent. The first has every row. */
export interface ListEvent {
  type: 'list';
  /** Its place among the stream's `lists`. */
  list: number;
  totals: Omit<ListPage, 'items'>;
  /** The UIDs of the page's rows. Absent while they are the same, in the same order. */
  order?: string[];
  /** The rows that are new on the page, or have changed. */
  rows: Row[];
}

export function listChanges(list: number, before: ListPage | undefined, after: ListPage): ListEvent | undefined {
  const { items: oldItems = [], ...oldTotals } = before ?? {};
  const { items, ...totals } = after;
  if (items === oldItems && isDeepStrictEqual(oldTotals, totals)) return undefined;
  const known = new Map(oldItems.map((row) => [row.uid, row]));
  const rows = items.filter((row) => !isDeepStrictEqual(known.get(row.uid), row));
  const isSameOrder =
    before && items.length === oldItems.length && items.every(({ uid }, index) => uid === oldItems[index]?.uid);
  if (isSameOrder && rows.length === 0 && isDeepStrictEqual(oldTotals, totals)) return undefined;
  return { type: 'list', list, totals, order: isSameOrder ? undefined : items.map(({ uid }) => uid), rows };
}
