import { whyNotDiscardable } from '@berth/application';
import { requestAction } from '../commands/edit.ts';
import type { Session } from '../commands/session.ts';
import { type FollowFlags, follow } from './follow.ts';
import { discardProgress } from './progress.ts';

export async function discard(session: Session, name: string, flags: FollowFlags): Promise<void> {
  const problem = whyNotDiscardable(session.resource, name);
  if (problem) throw new Error(problem);
  await follow(session, flags, () => requestAction(session, 'discard', name), discardProgress);
}
