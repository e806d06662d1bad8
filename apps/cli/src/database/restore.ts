import { type ApplicationResource, parseRestoreRequest, type RestoreOptions, restoreRequest } from '@berth/application';
import { ACTION_COMMANDS, type Progress, Refused, refusalOf, restoreConsequences, undoTarget } from '@berth/commands';
import type { ObjectRef } from '@berth/kube';
import { type FollowFlags, followAction, printLines } from '../commands/follow.ts';
import type { Session } from '../commands/session.ts';
import { note } from '../terminal.ts';

export interface ReplaceFlags {
  hold?: boolean;
  /** False for --no-undo. */
  undo?: boolean;
}

export const optionsOf = ({ hold, undo }: ReplaceFlags): RestoreOptions => ({ holds: hold, skipsUndo: undo === false });

/** Refuses a request that can't work, and says what any other will do. */
export function announce(resource: ApplicationResource, value: string): void {
  const refusal = refusalOf(ACTION_COMMANDS.restore, resource, { value });
  if (refusal) throw new Refused(refusal);
  for (const sentence of restoreConsequences(resource, value, 'To stop it instead, use --hold.')) note(sentence);
}

export function printRestored({ name, namespace }: ObjectRef, done: Progress | undefined): void {
  printLines(done?.message);
  if (done?.result?.startsWith('before-')) printLines(`Undo: berth db restore ${name} ${done.result} -n ${namespace}`);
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
  const { suspend } = resource.spec;
  printRestored(ref, await followAction(session, suspend ? { wait: false } : flags, 'restore', value));
  if (suspend) note(`${ref.name} is suspended. The cancel takes effect as soon as you resume it.`);
}
