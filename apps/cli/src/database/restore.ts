import { parseRestoreRequest, restoreRequest, whyNotRestorable } from '@berth/application';
import { requestAction } from '../commands/edit.ts';
import type { Session } from '../commands/session.ts';
import { type FollowFlags, follow } from './follow.ts';
import { cancelProgress, restoreProgress } from './progress.ts';

export interface RestoreFlags extends FollowFlags {
  /** False for --no-undo. */
  undo?: boolean;
}

export async function restore(session: Session, target: string, flags: RestoreFlags): Promise<void> {
  const value = restoreRequest(target, { skipsUndo: flags.undo === false });
  const problem = whyNotRestorable(session.resource, value);
  if (problem) throw new Error(problem);
  const judge = parseRestoreRequest(value).kind === 'cancel' ? cancelProgress : restoreProgress;
  await follow(session, flags, () => requestAction(session, 'restore', value), judge);
}
