import { setImmediate } from 'node:timers/promises';
import type { HistoryEntry, Trigger } from '@berth/application';
import type { Connection, Database } from './database/connection.ts';
import { type NamespaceStarts, reusedNamespaces, withoutEarlierDeletions } from './earlier-namespaces.ts';
import type { Entry, Prisma } from './generated/sqlite/prisma/client.ts';
import { foldForSearch, type StoredEntry, toStoredEntry } from './rows.ts';

export interface EntryFilter {
  /** Absent for all namespaces. */
  namespaces?: string[];
  /** With `namespaces`: leaves out the history of earlier namespaces that had these names. */
  starts?: NamespaceStarts;
  name?: string;
  trigger?: Trigger;
  outcome?: HistoryEntry['outcome'];
  /** Part of the name, actor or message, in any letter case. */
  search?: string;
  from?: Date;
  to?: Date;
}

export interface EntryPage {
  items: StoredEntry[];
  /** A search may return a cursor with few or no items, since each page scans a limited number of entries. */
  nextCursor?: string;
}

type Row = Omit<Entry, 'words'>;

/** The time and id of the last entry seen. With the id 0, the time from which to go on. */
export const CURSOR = /^(\d{1,15})-(\d{1,15})$/;

const NEWEST_FIRST: Prisma.EntryOrderByWithRelationInput[] = [{ at: 'desc' }, { id: 'desc' }];
const SEARCH_WINDOW = 10_000;
const WINDOWS_PER_PAGE = 5;
/** Prisma sends SQLite at most 999 values in a query. */
const NAMESPACES_PER_QUERY = 900;

const find = (db: Database, where: Prisma.EntryWhereInput, take: number): Promise<Row[]> =>
  db.entry.findMany({ where, orderBy: NEWEST_FIRST, take, omit: { words: true } });

interface Span {
  gte: number;
  lte: number;
}

interface Found {
  rows: Row[];
  /** The search stopped early, and has not scanned entries at or before this time. */
  unreadFrom?: number;
}

/**
 * No index supports substring search, and SQLite reads on the main thread. So it scans in slices, and yields between.
 */
async function search(db: Database, where: Prisma.EntryWhereInput, span: Span, take: number): Promise<Found> {
  const rows: Row[] = [];
  let lte = span.lte;
  for (let windows = 0; rows.length < take && lte >= span.gte; windows++) {
    if (windows === WINDOWS_PER_PAGE) return { rows, unreadFrom: lte };
    const edge = await db.entry.findFirst({
      where: { namespace: where.namespace, name: where.name, at: { gte: span.gte, lte } },
      orderBy: { at: 'desc' },
      skip: SEARCH_WINDOW,
      select: { at: true },
    });
    const gte = edge ? Number(edge.at) : span.gte;
    rows.push(...(await find(db, { ...where, at: { gte, lte } }, take - rows.length)));
    lte = gte - 1;
    await setImmediate();
  }
  return { rows };
}

function toPage(found: Found[], limit: number): EntryPage {
  const unreadFrom = Math.max(-1, ...found.flatMap((each) => each.unreadFrom ?? []));
  const rows = found
    .flatMap((each) => each.rows)
    .filter(({ at }) => at > unreadFrom)
    .sort((a, b) => Number(b.at - a.at) || b.id - a.id);
  const items = rows.slice(0, limit).map(toStoredEntry);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  if (last) return { items, nextCursor: `${last.at}-${last.id}` };
  return { items, nextCursor: unreadFrom < 0 ? undefined : `${unreadFrom}-0` };
}

function inGroups(namespaces: string[] | undefined): (Prisma.StringFilter | undefined)[] {
  if (!namespaces) return [undefined];
  return Array.from({ length: Math.ceil(namespaces.length / NAMESPACES_PER_QUERY) }, (_, index) => ({
    in: namespaces.slice(index * NAMESPACES_PER_QUERY, (index + 1) * NAMESPACES_PER_QUERY),
  }));
}

export async function listEntries(
  { db }: Connection,
  filter: EntryFilter,
  { cursor = '', limit }: { cursor?: string; limit: number },
): Promise<EntryPage> {
  const [, lastAt = Number.MAX_SAFE_INTEGER, lastId] = CURSOR.exec(cursor)?.map(Number) ?? [];
  const span = { gte: filter.from?.getTime() ?? 0, lte: Math.min(lastAt, filter.to?.getTime() ?? lastAt) };
  const { name, trigger, outcome } = filter;
  const found: Found[] = [];
  const reused = await reusedNamespaces(db, filter.starts);
  const scopes = [
    ...inGroups(filter.namespaces?.filter((each) => !reused.has(each))).map((namespace) => ({ namespace, at: span })),
    ...[...reused].map(([namespace, start]) => ({ namespace, at: { ...span, gte: Math.max(span.gte, start) } })),
  ];
  for (const { namespace, at } of scopes) {
    const where = { namespace, name, trigger, outcome, at, NOT: lastId ? { at: lastAt, id: { gte: lastId } } : {} };
    found.push(
      filter.search
        ? await search(db, { ...where, words: { contains: foldForSearch(filter.search) } }, at, limit + 1)
        : { rows: await find(db, where, limit + 1) },
    );
  }
  const page = toPage(found, limit);
  return { ...page, items: await withoutEarlierDeletions(db, page.items, filter.starts) };
}

/**
 * Every namespace with history, deleted ones too. It is a skip scan of the index, where DISTINCT would read all of it.
 */
export async function listNamespaces({ db }: Connection): Promise<string[]> {
  const rows = await db.$queryRaw<{ name: string }[]>`
    WITH RECURSIVE hop(name) AS (
      SELECT MIN("namespace") FROM "Entry"
      UNION ALL
      SELECT (SELECT MIN("namespace") FROM "Entry" WHERE "namespace" > hop.name) FROM hop WHERE hop.name IS NOT NULL
    )
    SELECT name FROM hop WHERE name IS NOT NULL`;
  return rows.map((row) => row.name);
}
