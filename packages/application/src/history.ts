import type { FieldChange } from './diff.ts';
import type { Health } from './health.ts';
import type { ApplicationSpec } from './schema/application.ts';

export const TRIGGERS = [
  'created',
  'spec',
  'rollback',
  'config',
  'drift',
  'rotation',
  'action',
  'progress',
  'release',
  'database',
  'volume',
  'retry',
  'problem',
  'recovery',
  'deleted',
] as const;

/** Why a reconcile acted. `progress` is the next step of a change that takes several, such as a database roll. */
export type Trigger = (typeof TRIGGERS)[number];

export interface ObjectChange {
  kind: string;
  name: string;
  action: 'created' | 'configured' | 'deleted';
  /** Secret values are masked. */
  fields: FieldChange[];
  /** How many more fields changed than a record has room for. */
  omitted?: number;
}

interface Subject {
  namespace: string;
  name: string;
  uid: string;
  at: Date;
}

/** A reconcile that changed something or failed. */
export interface HistoryEntry extends Subject {
  trigger: Trigger;
  /** The dashboard user, or a field manager such as `kubectl-edit`. */
  actor?: string;
  generation: number;
  outcome: 'changed' | 'failed';
  message: string;
  durationMs: number;
  changes: ObjectChange[];
  /** The masked spec, on the first entry of each generation. */
  spec?: ApplicationSpec;
  fingerprints?: Fingerprints;
  /** It happened while no operator was running, so `at` is when it was found. */
  late?: boolean;
}

/** HMACs of the values that a masked spec hides. They show whether one has changed, and never leave the server. */
export interface Fingerprints {
  /** Identifies the HMAC key. Hashes made with different keys can't be compared. */
  keyId: string;
  /** By the path of each hidden value. */
  values: Record<string, string>;
}

export interface RevisionRef {
  namespace: string;
  name: string;
  uid: string;
  generation: number;
}

/** The newest revision of an Application whose deletion is not on record. */
export interface CurrentRevision extends RevisionRef {
  /** Whether it is known how its rollout ended. */
  hasSettledHealth: boolean;
  /** Whether it has fingerprints that were made with today's key. */
  isFingerprinted: boolean;
}

/** What became known of a revision after it was recorded. */
export interface RevisionUpdate extends RevisionRef {
  health?: Pick<Health, 'state' | 'reason'>;
  masked?: { spec: ApplicationSpec; fingerprints: Fingerprints };
}

/** Whether `actorOf` names someone who wrote through the dashboard, the API or the `berth` command. */
export const isBerthActor = (actor: string | null | undefined): actor is string =>
  !!actor && (/ \((dashboard|command line)\)$/.test(actor) || actor.startsWith('berth-cli'));

/** An edit from outside Berth that set fields back to what they were before someone changed them through Berth. */
export interface UndoneEdit {
  generation: number;
  at: string;
  /** Unknown if it only removed fields. */
  by?: string;
  /** Whose changes were undone, the latest first. */
  authors: string[];
  /** The first few, with secrets masked. */
  changes: FieldChange[];
}

export type UndoneListener = (application: Omit<RevisionRef, 'generation'>, undone: UndoneEdit) => void;

export interface FetchRecord extends Subject {
  outcome: 'changed' | 'unchanged' | 'failed';
  message?: string;
}

/**
 * Where the operator records history. Recording never throws or blocks, so reconciling goes on while the store is down.
 */
export interface HistoryRecorder {
  record(entry: HistoryEntry): void;
  recordFetch(fetch: FetchRecord): void;
  updateRevision(update: RevisionUpdate): void;
  fingerprint(
    application: Pick<RevisionRef, 'namespace' | 'name'>,
    spec: ApplicationSpec,
    masked: ApplicationSpec,
  ): Fingerprints;
  /** Tells of each such edit once it is recorded. Returns how to stop. */
  onUndone(listener: UndoneListener): () => void;
  /** Throws while the store is unavailable. */
  currentRevisions(): Promise<CurrentRevision[]>;
}
