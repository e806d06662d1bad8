import { rollback as command, refusalOf, rollbackTarget } from '@berth/commands';
import { ask } from '../commands/ask.ts';
import type { Session } from '../commands/session.ts';
import { note } from '../terminal.ts';
import { imageOf, listReleases } from './records.ts';
import { type WaitFlags, waitForRelease } from './wait.ts';

export async function rollback(session: Session, number: number | undefined, flags: WaitFlags): Promise<void> {
  const { resource, ref } = session;
  const choice = { releases: await listReleases(session), number };
  const [target, refusal] = [rollbackTarget(resource, choice), refusalOf(command, resource, choice)];
  // A CI job that is run again has nothing to write, and still waits.
  if (refusal?.kind === 'moot') {
    note(refusal.message);
    return waitForRelease(session, flags);
  }
  await waitForRelease(session, flags, async () => {
    const asked = await ask(session, command, choice);
    note(
      `Rolling ${ref.name} back to ${asked.rolledBackTo}, with ${target && imageOf(target)}. No migration is undone.`,
    );
    if (target?.state.phase !== 'Succeeded') note(`warning: ${asked.rolledBackTo} has not succeeded.`);
    return asked;
  });
}
