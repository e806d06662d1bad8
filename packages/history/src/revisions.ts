import { setImmediate } from 'node:timers/promises';
import type { CurrentRevision, FieldChange, HealthState } from '@berth/application';
import type { Connection } from './database/connection.ts';
import { type ApplicationRef, applicationKey, isoTime, type StoredSpec, toStoredSpec } from './rows.ts';

export interface RevisionSummary {
  id: number;
  uid: string;
  generation: number;
  at: string;
  actor?: string;
  /** The first few fields that differ from the revision before. Absent when none is on record. */
  changed?: ChangeSummary;
  /**
   * Its last settled health while in use: `progressing` if it never settled. Absent if an earlier release stored it.
   */
  health?: { state: HealthState; reason?: string; wasReady: boolean };
}

export interface ChangeSummary {
  fields: FieldChange[];
  total: number;
}

export const REVISIONS_KEPT = 100;
const FIELDS_SUMMARIZED = 5;
const ROWS_PER_STEP = 1000;

export const STORED_SPEC = { spec: true, keyId: true, fingerprints: true } as const;

export const summarizeChanges = (fields: FieldChange[], omitted = 0): ChangeSummary => ({
  fields: fields.slice(0, FIELDS_SUMMARIZED),
  total: fields.length + omitted,
});

/** Naming the Application keeps a guessed id from reaching another one's revision. */
export async function readRevision(
  { db }: Connection,
  ref: ApplicationRef,
  id: number,
): Promise<(StoredSpec & { uid: string; generation: number }) | undefined> {
  const row = await db.revision.findFirst({
    where: { id, application: applicationKey(ref), at: { gte: ref.since } },
    select: { ...STORED_SPEC, uid: true, generation: true },
  });
  return row ? { ...toStoredSpec(row), uid: row.uid, generation: row.generation } : undefined;
}

export async function listRevisions(connection: Connection, ref: ApplicationRef): Promise<RevisionSummary[]> {
  const rows = await connection.db.revision.findMany({
    where: { application: applicationKey(ref), at: { gte: ref.since } },
    omit: STORED_SPEC,
    orderBy: { id: 'desc' },
    take: REVISIONS_KEPT,
  });
  return rows.map(({ id, uid, generation, at, actor, changed, health, reason, wasReady }) => ({
    id,
    uid,
    generation,
    at: isoTime(at),
    actor: actor ?? undefined,
    changed: changed ? (JSON.parse(changed) as ChangeSummary) : undefined,
    health: health ? { state: health as HealthState, reason: reason ?? undefined, wasReady: !!wasReady } : undefined,
  }));
}

export async function listCurrentRevisions(
  connection: Connection,
  currentKeyId: string,
  afterId = 0,
): Promise<CurrentRevision[]> {
  const rows = await connection.db.revision.findMany({
    where: { supersededAt: null, id: { gt: afterId } },
    select: { id: true, application: true, uid: true, generation: true, keyId: true, health: true },
    orderBy: { id: 'asc' },
    take: ROWS_PER_STEP,
  });
  const open = rows.map(({ application, uid, generation, keyId, health }) => {
    const [namespace = '', name = ''] = application.split('/');
    const hasSettledHealth = health !== null && health !== 'progressing';
    return { namespace, name, uid, generation, hasSettledHealth, isFingerprinted: keyId === currentKeyId };
  });
  const last = rows[ROWS_PER_STEP - 1];
  if (!last) return open;
  await setImmediate();
  return [...open, ...(await listCurrentRevisions(connection, currentKeyId, last.id))];
}
