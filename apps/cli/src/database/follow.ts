import { type ApplicationResource, applicationKind, whyBlocked } from '@berth/application';
import type { Session } from '../commands/session.ts';
import { until, watch } from '../commands/watch.ts';
import { noteChanges, printable } from '../terminal.ts';

/** `undefined`: the status doesn't show the request yet. */
export type Progress = { waiting: string } | { done: string } | { failed: string } | undefined;

export type Judge = (live: ApplicationResource, asked: ApplicationResource) => Progress;

export interface FollowFlags {
  timeout?: number;
  /** False for --no-wait. */
  wait?: boolean;
}

const DEFAULT_TIMEOUT_MS = 12 * 3_600_000;
/** A running Berth updates the status well within this. */
const UNSEEN_FOR_MS = 15_000;
const UNSEEN = 'Waiting for Berth to act. Check that it is running, and serves this namespace.';

/** Makes a request, and shows what `judge` says of it until it has ended. Watching starts first, to miss nothing. */
export async function follow(
  session: Session,
  { timeout = DEFAULT_TIMEOUT_MS, wait = true }: FollowFlags,
  request: () => Promise<ApplicationResource>,
  judge: Judge,
): Promise<void> {
  if (!wait) {
    await request();
    return;
  }
  const { ref } = session;
  const applications = await watch(session, applicationKind, { fieldSelector: `metadata.name=${ref.name}` });
  const asked = await request();
  applications.record(asked);
  const [show, askedAt] = [noteChanges(), performance.now()];
  let last = UNSEEN;
  const check = (): string | undefined => {
    const live = applications.get(ref);
    if (!live || live.metadata.uid !== asked.metadata.uid) throw new Error(`${ref.name} was deleted.`);
    const progress = judge(live, asked);
    if (progress && 'failed' in progress) throw new Error(progress.failed);
    if (progress && 'done' in progress) return progress.done;
    last = whyBlocked(live) ?? progress?.waiting ?? UNSEEN;
    if (last !== UNSEEN || performance.now() - askedAt > UNSEEN_FOR_MS) show(last);
    return undefined;
  };
  const done = await until(applications, check, timeout);
  if (done === undefined) throw new Error(`Gave up waiting after ${timeout / 1000} s, which stops nothing. ${last}`);
  for (const line of done.split('\n')) console.log(printable(line));
}
