import { whyBlocked } from '@berth/application';
import { type Counts, scale as command } from '@berth/commands';
import { ask } from '../commands/ask.ts';
import type { Session } from '../commands/session.ts';
import { note } from '../terminal.ts';

export async function scale(session: Session, counts: Counts): Promise<void> {
  const { resource } = await ask(session, command, { counts });
  for (const [name, replicas] of new Map(counts)) console.log(`${name} is set to ${replicas}.`);
  const waits = whyBlocked(resource);
  if (waits) note(`No pod changes yet. ${waits}`);
}
