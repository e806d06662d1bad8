import type { Database } from './database/connection.ts';
import type { Entry } from './generated/sqlite/prisma/client.ts';
import { applicationKey } from './rows.ts';

/** When each namespace was created, in milliseconds. What is older belongs to an earlier one of the same name. */
export type NamespaceStarts = ReadonlyMap<string, number>;

/** Prisma sends SQLite at most 999 values in a query. */
const PER_QUERY = 200;

/** Those whose names have earlier entries. They are rare, and all others can be read together. */
export async function reusedNamespaces(db: Database, starts: NamespaceStarts = new Map()): Promise<NamespaceStarts> {
  const [all, reused] = [[...starts], new Set<string>()];
  for (let index = 0; index < all.length; index += PER_QUERY) {
    const OR = all.slice(index, index + PER_QUERY).map(([namespace, start]) => ({ namespace, at: { lt: start } }));
    for (const { namespace } of await db.entry.groupBy({ by: ['namespace'], where: { OR } })) reused.add(namespace);
  }
  return new Map(all.filter(([namespace]) => reused.has(namespace)));
}

/** A deletion that Berth found late has the time of that, which may be after the namespace's name was reused. */
export async function withoutEarlierDeletions<Row extends Pick<Entry, 'namespace' | 'name' | 'uid' | 'trigger'>>(
  db: Database,
  rows: Row[],
  starts: NamespaceStarts | undefined,
): Promise<Row[]> {
  const deletions = rows.filter(({ trigger }) => trigger === 'deleted');
  if (!starts || deletions.length === 0) return rows;
  const earlier = new Set<Row>();
  for (const row of deletions) {
    const where = { application: applicationKey(row), uid: row.uid, at: { lt: starts.get(row.namespace) ?? 0 } };
    if (await db.revision.findFirst({ where, select: { id: true } })) earlier.add(row);
  }
  return rows.filter((row) => !earlier.has(row));
}
