import { type Action, type ApplicationResource, applicationKind } from '@berth/application';
import { ACTION_COMMANDS, type Asked, type Progress, UNSEEN } from '@berth/commands';
import { noteChanges, printable } from '../terminal.ts';
import { ask } from './ask.ts';
import type { Session } from './session.ts';
import { until, watch } from './watch.ts';

export interface FollowFlags {
  timeout?: number;
  /** False for --no-wait. */
  wait?: boolean;
}

export interface Following {
  write(): Promise<Asked>;
  progress(live: ApplicationResource, asked: Asked): Progress;
  /** Shows what may explain a failure, or a wait that was given up. */
  explain?(live: ApplicationResource): Promise<void>;
}

const DEFAULT_TIMEOUT_MS = 12 * 3_600_000;
/** A cure that changes no spec, such as a new Secret, takes a moment to show in the status. */
const STALLED_FOR_MS = 15_000;
/** A running Berth updates the status well within this. */
const OUTDATED_FOR_MS = 15_000;

const withAdvice = ({ state, message }: Progress): string =>
  state === 'outdated' ? `${message} Check that Berth is running, and serves this namespace.` : message;

/**
 * Writes, and shows the progress until it has ended. It throws unless that is a success, and gives nothing for --no-wait.
 * Watching starts before the write, to miss nothing.
 */
export async function follow(
  session: Session,
  { timeout = DEFAULT_TIMEOUT_MS, wait = true }: FollowFlags,
  following: Following,
): Promise<(Progress & { live: ApplicationResource }) | undefined> {
  if (!wait) return following.write().then(() => undefined);
  const { ref } = session;
  const applications = await watch(session, applicationKind, { fieldSelector: `metadata.name=${ref.name}` });
  const asked = await following.write();
  if (asked.request ?? asked.spec) applications.record(asked.resource);
  const show = noteChanges();
  let [progress, since, live] = [UNSEEN, performance.now(), asked.resource];
  const check = (): Progress | undefined => {
    const [before, now] = [progress.state, applications.get(ref)];
    if (!now || now.metadata.uid !== live.metadata.uid || now.metadata.deletionTimestamp)
      throw new Error(`${ref.name} was deleted.`);
    progress = following.progress((live = now), asked);
    const { state, message } = progress;
    if (state !== before) since = performance.now();
    const forMs = performance.now() - since;
    if (state !== 'waiting' && state !== 'outdated' && (state !== 'stalled' || forMs >= STALLED_FOR_MS))
      return progress;
    // Berth usually answers within moments.
    if (state !== 'outdated' || forMs >= 1000) show(forMs > OUTDATED_FOR_MS ? withAdvice(progress) : message);
    return undefined;
  };
  const final = await until(applications, check, timeout);
  if (final?.state === 'done') return { ...final, live };
  if (final?.state !== 'stopped') await following.explain?.(live);
  throw new Error(
    final?.message ?? `Gave up waiting after ${timeout / 1000} s, which stops nothing. ${withAdvice(progress)}`,
  );
}

export function printLines(text: string | undefined): void {
  for (const line of text?.split('\n') ?? []) console.log(printable(line));
}

/** Asks for an action, and follows it to its end. */
export function followAction(
  session: Session,
  flags: FollowFlags,
  action: Action,
  value?: string,
): ReturnType<typeof follow> {
  const command = ACTION_COMMANDS[action];
  return follow(session, flags, { write: () => ask(session, command, { value }), progress: command.progress });
}

/** Also prints its outcome. */
export const act = async (...args: Parameters<typeof followAction>): Promise<void> =>
  printLines((await followAction(...args))?.message);
