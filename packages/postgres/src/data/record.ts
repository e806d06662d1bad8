import type { RestoreStatus } from '@berth/application';
import type { Which } from '../messages/archive.ts';

/** The generation of data that no restore has replaced. */
export const FIRST_GENERATION = 'first';

/** What scripts/jobs/locate.py found, and replay.py restores. */
export interface Found {
  archive: Which;
  folder: string;
  backup: string;
  bytes: number;
  /** How far the archive reached. */
  until: string;
}

/** Each step's phase in the status, and what it does. */
export const STEPS = {
  hold: ['Holding', "The app's pods are stopping."],
  save: ['Saving', 'The present data is being saved, so that the restore can be undone.'],
  stop: ['Restoring', 'Postgres is stopping.'],
  replay: ['Restoring', 'The base backup is being fetched, and the WAL replayed.'],
  switch: ['Starting', 'The members are about to change to the restored data.'],
  start: ['Starting', 'Postgres is starting on the restored data.'],
  fill: ['Restoring', 'The dump is being loaded.'],
  abandon: ['Reverting', 'Postgres is stopping, to go back to the earlier data.'],
  switchBack: ['Reverting', 'The members are about to change back to the earlier data.'],
  return: ['Reverting', 'Postgres is starting on the earlier data.'],
  succeeded: ['Succeeded', ''],
  failed: ['Failed', ''],
} as const satisfies Record<string, [RestoreStatus['phase'], string]>;

export type RestoreStep = keyof typeof STEPS;

/** What Patroni needs in order to start on a generation. */
export interface Election {
  initialize?: string;
  /** The members that may become the primary. */
  leader?: string;
  synchronous?: string[];
}

/** A restore, as the facts keep it. Each step is recorded before it is taken, and can be repeated. */
export interface Restore {
  step: RestoreStep;
  /** When the step began. */
  since: string;
  startedAt: string;
  /** The annotation's value, if that asked for it. */
  request?: string;
  /** A digest of what it was asked, where the spec asked. */
  purpose?: string;
  /** Such as "the dump 20260102T030000Z". */
  what: string;
  found?: Found;
  dump?: { application: string; backup?: string };
  /** It takes what `restoreFrom` names, or makes that moot. */
  settlesRestoreFrom?: boolean;
  generation: string;
  systemIdentifier?: string;
  /** What to go back to. Absent for a database that had no volumes. */
  previous?: Election & { generation: string };
  saves?: boolean;
  undo?: string;
  /** Why it failed, or a warning. */
  message?: string;
}

export const isActive = (restore: Restore | undefined): boolean =>
  restore !== undefined && restore.step !== 'succeeded' && restore.step !== 'failed';

export function describeRestore({ step, what, message, undo, previous }: Restore): string {
  const sentences = {
    succeeded: [`Restored ${what}.`, message, undo && `To undo that, restore to ${undo}.`],
    failed: [`Restoring ${what} failed${previous ? ', and the data is as it was' : ''}.`, message],
  }[step as string] ?? [`Restoring ${what}.`, message && `That failed: ${message}`, STEPS[step][1]];
  return sentences.filter(Boolean).join(' ');
}

export const restoreStatus = (restore: Restore): RestoreStatus => ({
  // Phases never go back, and a dump is loaded only once Postgres has started.
  phase: restore.dump && restore.step === 'stop' ? 'Starting' : STEPS[restore.step][0],
  request: restore.request,
  message: describeRestore(restore),
  startedAt: restore.startedAt,
  endedAt: isActive(restore) ? undefined : restore.since,
  undo: restore.step === 'succeeded' ? restore.undo : undefined,
});
