import { ACTION_COMMANDS } from '@berth/commands';
import { ask } from '../commands/ask.ts';
import { act, follow } from '../commands/follow.ts';
import type { Session } from '../commands/session.ts';

export interface RunNowFlags {
  timeout?: number;
  toEnd?: boolean;
}

const START_MS = 60_000;

/** By default it waits only for the Job, since a run may take hours. */
export async function runNow(session: Session, process: string, { timeout, toEnd }: RunNowFlags): Promise<void> {
  if (toEnd) return act(session, { timeout }, 'run', process);
  const [{ name, namespace }, command] = [session.ref, ACTION_COMMANDS.run];
  const started = await follow(
    session,
    { timeout: timeout ?? START_MS },
    {
      write: () => ask(session, command, { value: process }),
      progress(live, asked) {
        const progress = command.progress(live, asked);
        return progress.state === 'waiting' && progress.result ? { ...progress, state: 'done' } : progress;
      },
    },
  );
  console.log(
    `Started the Job ${started?.result}. See its output with: berth logs ${name} -n ${namespace} -p ${process} -f`,
  );
}
