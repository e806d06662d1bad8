import { setImmediate } from 'node:timers/promises';
import type { Connection } from '../database/connection.ts';
import { STORED_SPEC } from '../revisions.ts';
import { summaryBetween } from '../write-revisions.ts';

const NAME = 'revision-summaries';
const ROWS_PER_STEP = 100;

/**
 * Release 0.1 stored no summary with a revision. SQL can't work one out, so this runs once, after the tables'
 * migrations. An interrupted run goes on at the next start, and two replicas write the same.
 */
export async function addSummaries({ db }: Connection): Promise<void> {
  if ((await db.$queryRaw<unknown[]>`SELECT 1 FROM "_migrations" WHERE "name" = ${NAME}`).length > 0) return;
  for (let lastId: number | undefined = 0; lastId !== undefined; ) {
    const where = { id: { gt: lastId }, changed: null, generation: { gt: 1 } } as const;
    const rows: { id: number; uid: string; generation: number }[] = await db.revision.findMany({
      where,
      select: { id: true, uid: true, generation: true },
      orderBy: { id: 'asc' },
      take: ROWS_PER_STEP,
    });
    for (const { id, uid, generation } of rows) {
      const [own, previous] = await db.revision.findMany({
        where: { uid, generation: { lte: generation } },
        select: STORED_SPEC,
        orderBy: { generation: 'desc' },
        take: 2,
      });
      if (own && previous)
        await db.revision.updateMany({ where: { id }, data: { changed: summaryBetween(previous, own) } });
      await setImmediate();
    }
    lastId = rows.at(-1)?.id;
  }
  await db.$executeRaw`INSERT INTO "_migrations" VALUES (${NAME}) ON CONFLICT DO NOTHING`;
}
