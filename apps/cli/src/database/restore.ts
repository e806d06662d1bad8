import {
  type ApplicationResource,
  parseRestoreRequest,
  type RestoreOptions,
  restoreConsequences,
  restoreRequest,
  undoTarget,
  whyNotRestorable,
} from '@berth/application';
import { requestAction } from '../commands/edit.ts';
import type { Session } from '../commands/session.ts';
import { note } from '../terminal.ts';
import { type FollowFlags, follow } from './follow.ts';
import { cancelProgress, restoreJudge } from './progress.ts';

export interface ReplaceFlags {
  hold?: boolean;
  /** False for --no-undo. */
  undo?: boolean;
}

export const optionsOf = ({ hold, undo }: ReplaceFlags): RestoreOptions => ({ holds: hold, skipsUndo: undo === false });

/** Refuses a request that can't work, and says what any other will do. */
export function announce(resource: ApplicationResource, value: string): void {
  const problem = whyNotRestorable(resource, value);
  if (problem) throw new Error(problem);
  for (const sentence of restoreConsequences(resource, value, 'To stop it instead, use --hold.')) note(sentence);
}

export async function restore(session: Session, target: string, flags: FollowFlags & ReplaceFlags): Promise<void> {
  const { resource, ref } = session;
  const named = target === 'undo' ? undoTarget(resource) : target;
  if (named === undefined)
    throw new Error(
      `The data from before the last restore of ${ref.name} isn't kept. For any that is, see: berth status ${ref.name}`,
    );
  const value = restoreRequest(named, optionsOf(flags));
  const { kind } = parseRestoreRequest(value);
  if (kind === 'import') throw new Error(`An import needs its dump. Run: berth db import ${ref.name} FILE`);
  announce(resource, value);
  const judge = kind === 'cancel' ? (live: ApplicationResource) => cancelProgress(live, resource) : restoreJudge();
  await follow(session, flags, () => requestAction(session, 'restore', value), judge);
}
