import { KIND, type ObjectChange } from '@berth/application';
import { compareSpecs } from './compare.ts';
import type { Transaction } from './database/connection.ts';
import { insertInto } from './database/insert.ts';
import { isDeletionRequest } from './deletions.ts';
import type { Revision } from './generated/sqlite/prisma/client.ts';
import { STORED_SPEC, summarizeChanges } from './revisions.ts';
import {
  applicationKey,
  type EntryRow,
  type PendingEntry,
  type PendingUpdate,
  revisionKey,
  type SpecColumns,
  toChangesColumn,
  toStoredSpec,
  withActor,
} from './rows.ts';

type NewRevision = Omit<Revision, 'id' | 'reason' | 'wasReady'>;

const objectChanges = (row: EntryRow): ObjectChange[] => JSON.parse(row.changes) as ObjectChange[];

/** The operator never saw the spec before an edit that it found late, so the diff comes from the stored revision. */
function withLateDiff(row: EntryRow, previous: SpecColumns, spec: SpecColumns): EntryRow {
  const fields = compareSpecs(toStoredSpec(previous), toStoredSpec(spec)).changes;
  const edit: ObjectChange = { kind: KIND, name: row.name, action: 'configured', fields };
  // Removing a field leaves no trace in managedFields, so the newest manager may be that of an earlier edit.
  const isTraceable = row.trigger === 'rollback' || fields.some(({ after }) => after !== undefined);
  return { ...withActor(row, isTraceable ? row.actor : null), changes: toChangesColumn([edit, ...objectChanges(row)]) };
}

export const summaryBetween = (previous: SpecColumns, spec: SpecColumns): string =>
  JSON.stringify(summarizeChanges(compareSpecs(toStoredSpec(previous), toStoredSpec(spec)).changes));

function toRevision(row: EntryRow, spec: SpecColumns): NewRevision {
  const { uid, generation, at, actor } = row;
  const edit = row.trigger === 'created' ? undefined : objectChanges(row).find(({ kind }) => kind === KIND);
  const changed = edit ? JSON.stringify(summarizeChanges(edit.fields, edit.omitted)) : null;
  const application = applicationKey(row);
  return { application, uid, generation, at, actor, ...spec, changed, health: 'progressing', supersededAt: null };
}

/** An Application is created only once, though its first status may come from another leader. */
const reportedAgain = (row: EntryRow): EntryRow => ({
  ...(row.trigger === 'created' ? { ...withActor(row, null), trigger: 'progress' } : row),
  late: null,
});

/** Stores each new generation once, though a new leader may report it again. Gives the entries' rows, completed. */
export async function writeRevisions({ db, sql }: Transaction, entries: PendingEntry[]): Promise<EntryRow[]> {
  const isDeletion = (row: EntryRow): boolean => row.trigger === 'deleted' && !isDeletionRequest(row);
  const relevant = entries.filter(({ row, spec }) => spec || isDeletion(row)).map(({ row }) => row);
  if (relevant.length === 0) return entries.map(({ row }) => row);
  const uid = { in: relevant.map((row) => row.uid) };
  const generations = [...new Set(relevant.map((row) => row.generation))];
  const known = await db.revision.findMany({
    // With an OR, SQLite would go through every Application's current revision, by the index on `supersededAt`.
    where: { uid, NOT: { supersededAt: { not: null }, generation: { notIn: generations } } },
    select: { id: true, uid: true, generation: true, supersededAt: true },
  });
  const seen = new Set(known.map(revisionKey));
  const added: NewRevision[] = [];
  const superseded = new Map<string, bigint>();

  const supersede = (row: EntryRow): void => {
    superseded.set(row.uid, row.at);
    for (const earlier of added) if (earlier.uid === row.uid) earlier.supersededAt ??= row.at;
  };
  const previousOf = async (row: EntryRow): Promise<SpecColumns | null> =>
    added.findLast((earlier) => earlier.uid === row.uid) ??
    db.revision.findFirst({ where: { uid: row.uid }, orderBy: { generation: 'desc' }, select: STORED_SPEC });

  const rows: EntryRow[] = [];
  for (const { row, spec } of entries) {
    if (isDeletion(row)) supersede(row);
    if (!spec || seen.has(revisionKey(row))) {
      rows.push(spec ? reportedAgain(row) : row);
      continue;
    }
    const previous = row.late && (await previousOf(row));
    const completed = previous ? withLateDiff(row, previous, spec) : row;
    const revision = toRevision(completed, spec);
    // An entry lacks the edit if the operator never saw the spec before it.
    const before = !revision.changed && row.generation > 1 && (await previousOf(row));
    if (before) revision.changed = summaryBetween(before, spec);
    supersede(row);
    seen.add(revisionKey(row));
    added.push(revision);
    rows.push(completed);
  }
  const outdated = known.filter((each) => each.supersededAt === null && superseded.has(each.uid)).map(({ id }) => id);
  if (outdated.length > 0) {
    const supersededAt = Math.max(...superseded.values().map(Number));
    await db.revision.updateMany({ where: { id: { in: outdated } }, data: { supersededAt } });
  }
  if (added.length > 0) await db.$executeRaw(insertInto(sql, 'Revision', added));
  return rows;
}

/** In a burst most updates say the same, such as that generation 1 is ready, and share a statement. */
export async function updateRevisions({ db }: Transaction, updates: PendingUpdate[]): Promise<void> {
  const alike = Map.groupBy(updates, ({ generation, data }) => JSON.stringify([generation, data]));
  for (const [first, ...others] of alike.values()) {
    if (!first) continue;
    const where = { generation: first.generation, uid: { in: [first, ...others].map(({ uid }) => uid) } };
    await db.revision.updateMany({ where, data: first.data });
  }
}
