import type {
  ApplicationSpec,
  FetchRecord,
  FieldChange,
  Fingerprints,
  HistoryEntry,
  ObjectChange,
  RevisionUpdate,
  Trigger,
} from '@berth/application';
import type { Entry, Fetch, Revision } from './generated/sqlite/prisma/client.ts';

export interface ApplicationRef {
  namespace: string;
  name: string;
  /** For revisions: leaves out those from before this time, which belong to an earlier namespace of the name. */
  since?: number;
}

export type EntryRow = Omit<Entry, 'id'>;
export type FetchRow = Omit<Fetch, 'id'>;
export type SpecColumns = Pick<Revision, 'spec' | 'keyId' | 'fingerprints'>;

/** A masked spec. An earlier release stored it without fingerprints. */
export interface StoredSpec {
  spec: ApplicationSpec;
  fingerprints?: Fingerprints;
}

/** An entry that waits to be written. It holds only text, so it keeps no cached object alive. */
export interface PendingEntry {
  row: EntryRow;
  spec?: SpecColumns;
}

export interface PendingUpdate extends Pick<Revision, 'uid' | 'generation'> {
  data: Partial<SpecColumns & Pick<Revision, 'health' | 'reason' | 'wasReady'>>;
}

export interface StoredEntry extends Omit<HistoryEntry, 'at' | 'spec' | 'fingerprints'> {
  id: number;
  at: string;
  /** Differs from `at` for a failure that was repeated `count` times. */
  firstAt: string;
  count: number;
}

const LONGEST_MESSAGE = 2000;
const LARGEST_DIFF_BYTES = 64 * 1024;

export const applicationKey = ({ namespace, name }: ApplicationRef): string => `${namespace}/${name}`;
export const isoTime = (at: bigint): string => new Date(Number(at)).toISOString();
export const revisionKey = ({ uid, generation }: Pick<Revision, 'uid' | 'generation'>): string =>
  `${uid}/${generation}`;

/** PostgreSQL refuses NUL, and one refused row would hold up all behind it. */
const storable = (text: string): string => text.slice(0, LONGEST_MESSAGE).replaceAll('\0', '\uFFFD').toWellFormed();

/** Lower case, with the characters that LIKE treats specially swapped for their full-width twins. */
export function foldForSearch(text: string): string {
  return storable(text).toLowerCase().replaceAll('%', '％').replaceAll('_', '＿').replaceAll('\\', '＼');
}

const wordsOf = (name: string, actor: string | null | undefined, message: string): string =>
  foldForSearch([name, actor, message].join('\n'));

export const withActor = (row: EntryRow, actor: string | null): EntryRow => ({
  ...row,
  actor,
  words: wordsOf(row.name, actor, row.message),
});

/** Every object is kept, and their fields in order until there is no more room. */
export function toChangesColumn(changes: ObjectChange[]): string {
  let room = LARGEST_DIFF_BYTES;
  const fits = (field: FieldChange): boolean => room > 0 && (room -= Buffer.byteLength(JSON.stringify(field))) >= 0;
  return JSON.stringify(
    changes.map((change) => {
      const fields = change.fields.filter(fits);
      const omitted = (change.omitted ?? 0) + change.fields.length - fields.length;
      return { ...change, fields, omitted: omitted || undefined };
    }),
  );
}

function toSpecColumns({ spec, fingerprints }: StoredSpec): SpecColumns {
  return {
    spec: JSON.stringify(spec),
    keyId: fingerprints?.keyId ?? null,
    fingerprints: fingerprints ? JSON.stringify(fingerprints.values) : null,
  };
}

export function toStoredSpec({ spec, keyId, fingerprints }: SpecColumns): StoredSpec {
  return {
    spec: JSON.parse(spec) as ApplicationSpec,
    fingerprints:
      keyId && fingerprints ? { keyId, values: JSON.parse(fingerprints) as Fingerprints['values'] } : undefined,
  };
}

export function toPendingUpdate({ uid, generation, health, masked }: RevisionUpdate): PendingUpdate {
  const data = {
    ...(masked && toSpecColumns(masked)),
    ...(health && { health: health.state, reason: storable(health.reason) }),
    ...((health?.state === 'ready' || health?.state === 'degraded') && { wasReady: true }),
  };
  return { uid, generation, data };
}

export function toPendingEntry(entry: HistoryEntry): PendingEntry {
  const { namespace, name, uid, trigger, actor, generation, outcome, message, spec, fingerprints } = entry;
  const at = BigInt(entry.at.getTime());
  return {
    row: {
      namespace,
      name,
      uid,
      at,
      firstAt: at,
      count: 1,
      trigger,
      actor: actor ? storable(actor) : null,
      generation,
      outcome,
      message: storable(message),
      durationMs: Math.round(entry.durationMs),
      words: wordsOf(name, actor, message),
      changes: toChangesColumn(entry.changes),
      late: entry.late || null,
    },
    spec: spec && toSpecColumns({ spec, fingerprints }),
  };
}

export function toFetchRow(fetch: FetchRecord): FetchRow {
  return {
    application: applicationKey(fetch),
    uid: fetch.uid,
    at: BigInt(fetch.at.getTime()),
    outcome: fetch.outcome,
    message: fetch.message ? storable(fetch.message) : null,
  };
}

export function toStoredEntry(row: Omit<Entry, 'words'>): StoredEntry {
  return {
    ...row,
    at: isoTime(row.at),
    firstAt: isoTime(row.firstAt),
    trigger: row.trigger as Trigger,
    actor: row.actor ?? undefined,
    outcome: row.outcome as StoredEntry['outcome'],
    changes: JSON.parse(row.changes) as ObjectChange[],
    late: row.late ?? undefined,
  };
}
