import type { Connection } from './database/connection.ts';
import { insertInto } from './database/insert.ts';
import { reusedNamespaces } from './earlier-namespaces.ts';
import type { EntryFilter } from './entries.ts';
import type { Activity, Prisma } from './generated/sqlite/prisma/client.ts';
import type { EntryRow } from './rows.ts';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const ALL_NAMESPACES = '';

export const RANGES = {
  '1h': { bucketMs: MINUTE_MS, buckets: 60 },
  '24h': { bucketMs: HOUR_MS, buckets: 24 },
  '7d': { bucketMs: 6 * HOUR_MS, buckets: 28 },
  '30d': { bucketMs: DAY_MS, buckets: 30 },
};

export type ChartRange = keyof typeof RANGES;
export type ChartFilter = Pick<EntryFilter, 'namespaces' | 'starts' | 'name' | 'trigger' | 'outcome'>;

export interface Chart {
  bucketMs: number;
  buckets: { at: string; changed: number; failed: number }[];
}

/** The statement that adds these entries to the counts. Prisma has no upsert of many rows. */
export function countActivity(builder: Connection['sql'], rows: EntryRow[]): Prisma.Sql {
  const counts = new Map<string, Activity>();
  for (const { namespace: own, at: time, trigger, outcome } of rows) {
    for (const { bucketMs: stepMs } of Object.values(RANGES)) {
      const at = time - (time % BigInt(stepMs));
      for (const namespace of [own, ALL_NAMESPACES]) {
        const key = `${stepMs} ${namespace} ${at} ${trigger} ${outcome}`;
        counts.set(key, { stepMs, namespace, at, trigger, outcome, count: (counts.get(key)?.count ?? 0) + 1 });
      }
    }
  }
  return builder.sql`${insertInto(builder, 'Activity', [...counts.values()])}
    ON CONFLICT ("stepMs", "namespace", "at", "trigger", "outcome")
    DO UPDATE SET "count" = "Activity"."count" + excluded."count"`;
}

export async function readChart(
  { db, sql: { sql, join } }: Connection,
  { namespaces: all, starts, name, trigger, outcome }: ChartFilter,
  range: ChartRange,
  now = Date.now(),
): Promise<Chart> {
  const { bucketMs, buckets: length } = RANGES[range];
  const first = Math.floor(now / bucketMs) - length + 1;
  const buckets = Array.from({ length }, (_, index) => ({
    at: new Date((first + index) * bucketMs).toISOString(),
    changed: 0,
    failed: 0,
  }));
  const reused = await reusedNamespaces(db, starts);
  const namespaces = all?.filter((each) => !reused.has(each));
  // One Application has few enough entries to count them directly.
  const entries = name ? sql`"Entry" WHERE "name" = ${name}` : sql`"Entry" WHERE 1 = 1`;
  const counts = sql`"Activity" WHERE "stepMs" = ${bucketMs}`;
  const sources = [...reused].flatMap(([namespace, start]) => {
    const since = (at: number): Prisma.Sql => sql`AND "namespace" = ${namespace} AND "at" >= ${BigInt(at)}`;
    // The counts of the bucket in which a namespace was made again include the earlier one's.
    const edge = Math.ceil(start / bucketMs) * bucketMs;
    return name
      ? [sql`${entries} ${since(start)}`]
      : [sql`${entries} ${since(start)} AND "at" < ${BigInt(edge)}`, sql`${counts} ${since(edge)}`];
  });
  if (!namespaces) sources.push(name ? entries : sql`${counts} AND "namespace" = ${ALL_NAMESPACES}`);
  else if (namespaces.length > 0)
    sources.push(sql`${name ? entries : counts} AND "namespace" IN (${join(namespaces)})`);

  const rows: { bucket: bigint; trigger: string; outcome: 'changed' | 'failed'; total: bigint }[] = [];
  for (const source of sources) {
    const found = await db.$queryRaw<typeof rows>`
      SELECT "at" / CAST(${bucketMs} AS BIGINT) AS "bucket", "trigger", "outcome", SUM("count") AS "total"
      FROM ${source} AND "at" >= ${BigInt(first * bucketMs)} GROUP BY 1, 2, 3`;
    rows.push(...found);
  }
  for (const row of rows) {
    const bucket = buckets[Number(row.bucket) - first];
    const wanted = row.trigger === (trigger ?? row.trigger) && row.outcome === (outcome ?? row.outcome);
    if (bucket && wanted) bucket[row.outcome] += Number(row.total);
  }
  return { bucketMs, buckets };
}
