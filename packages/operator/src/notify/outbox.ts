import { type ApplicationStatus, findCondition } from '@berth/application';
import { type Finding, soonest } from '@berth/plan';

export interface Notice extends Finding {
  event:
    | 'released'
    | 'release-failed'
    | 'rolled-back'
    | 'failover'
    | 'backup-failed'
    | 'stalled'
    | 'degraded'
    | 'recovered'
    | 'test';
  at: number;
}

/** A reason for which the Application is, or lately was, stalled or degraded. */
interface Cause {
  since: number;
  /** When it ended. */
  until?: number;
  /** It had only just ended when it came back. */
  isRepeat?: boolean;
  /** The webhook has been told of it, and not of its end. */
  isTold?: boolean;
}

/** It is kept in a ConfigMap, so that a restart of Berth neither repeats nor loses a notice. */
export interface Outbox {
  waiting: Notice[];
  causes: Record<string, Cause>;
  lastFailover?: number;
}

/** What one reconcile found. */
export interface Outcome {
  status: ApplicationStatus;
  degraded: Finding[];
  notes: Finding[];
}

export const EMPTY: Outbox = { waiting: [], causes: {} };
export const NOTIFY_FAILED = 'NotifyFailed';

const MINUTE = 60_000;
/** A cause that comes back within this is flapping. */
const FLAPS_WITHIN_MS = 60 * MINUTE;
/** A flapping cause is told once it has lasted this long, and a failover at most this often. */
const HOLD_MS = 10 * MINUTE;
const KEPT_MS = 24 * 60 * MINUTE;
const MOST_WAITING = 20;
const LONGEST_MESSAGE = 1500;

const EVENTS: Record<string, Notice['event']> = {
  Released: 'released',
  ReleaseFailed: 'release-failed',
  RolledBack: 'rolled-back',
  Failover: 'failover',
};

function presentCauses({ status, degraded }: Outcome): Omit<Notice, 'at'>[] {
  const stalled = findCondition(status, 'Stalled');
  const eventOf = (reason: string): Notice['event'] => (reason.endsWith('BackupFailed') ? 'backup-failed' : 'degraded');
  const all = [
    ...(stalled ? [{ event: 'stalled' as const, reason: stalled.reason, message: stalled.message }] : []),
    ...degraded.map(({ reason, message }) => ({ event: eventOf(reason), reason, message })),
  ];
  // A release tells of its own end.
  return all.filter(({ reason }) => reason !== NOTIFY_FAILED && !(reason in EVENTS));
}

/** `recheckMs` is when a cause that is held back will have lasted long enough. */
export function advance(before: Outbox, outcome: Outcome, now: number): { outbox: Outbox; recheckMs?: number } {
  const notices: Omit<Notice, 'at'>[] = [];
  let { lastFailover } = before;
  for (const { reason, message } of outcome.notes) {
    const event = EVENTS[reason];
    if (!event || (event === 'failover' && now - (lastFailover ?? -Infinity) < HOLD_MS)) continue;
    if (event === 'failover') lastFailover = now;
    notices.push({ event, reason, message });
  }

  const causes = new Map(Object.entries(before.causes).filter(([, { until = now }]) => now - until < FLAPS_WITHIN_MS));
  const present = presentCauses(outcome);
  const holds: number[] = [];
  for (const notice of present) {
    const known = causes.get(notice.reason);
    const cause = known && known.until === undefined ? known : { since: now, isRepeat: known && true };
    const wait = cause.isRepeat ? cause.since + HOLD_MS - now : 0;
    if (!cause.isTold && wait > 0) holds.push(wait);
    else if (!cause.isTold) notices.push(notice);
    causes.set(notice.reason, wait > 0 ? cause : { ...cause, isTold: true });
  }

  // While it isn't ready, a cause may only be hidden behind another.
  const isReady = findCondition(outcome.status, 'Ready')?.status === 'True';
  const ended = [...causes].filter(
    ([reason, { until, isTold }]) =>
      (isReady || !isTold) && until === undefined && !present.some((each) => each.reason === reason),
  );
  for (const [reason, { since }] of ended) causes.set(reason, { since, until: now });
  const over = ended.flatMap(([reason, { isTold }]) => (isTold ? reason : []));
  const rest =
    present.length > 0 ? `${[...new Set(present.map(({ reason }) => reason))].join(', ')} goes on.` : 'It is ready.';
  if (over[0])
    notices.push({ event: 'recovered', reason: over[0], message: `Recovered from ${over.join(', ')}. ${rest}` });

  const added = notices.map((notice) => ({ ...notice, message: notice.message.slice(0, LONGEST_MESSAGE), at: now }));
  const waiting = [...before.waiting.filter(({ at }) => now - at < KEPT_MS), ...added].slice(-MOST_WAITING);
  return {
    outbox: { waiting, causes: Object.fromEntries(causes), lastFailover },
    recheckMs: soonest(holds),
  };
}
