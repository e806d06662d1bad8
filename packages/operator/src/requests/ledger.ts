import {
  ACTIONS,
  type Action,
  ALL_ACTIONS,
  type Application,
  type ApplicationStatus,
  isOpen,
  LONGEST_REQUEST,
  listedRequests,
  type Request,
  requestKey,
  requestSchema,
  subjectOf,
} from '@berth/application';
import { ALREADY_USED, digest, type Note, type Outcome, request, together } from '@berth/plan';
import { z } from 'zod';

const action = z.enum(ALL_ACTIONS);

export const ledgerSchema = z.object({
  version: z.literal(1),
  /** The open ones and the last few that have ended, oldest first. */
  requests: z.array(
    requestSchema.extend({
      action,
      /** Its value was found on an Application that had no ledger yet, so it may be long done. */
      isFound: z.literal(true).optional(),
    }),
  ),
  /** Digests of each annotation's values. The one that it had last is last. */
  seen: z.partialRecord(action, z.array(z.string())),
});

/** All that an Application has been asked for. It alone decides whether a value is a new request. */
export type Ledger = z.infer<typeof ledgerSchema>;

type Entry = Ledger['requests'][number];

/** A value that an annotation has had. */
export type Asked = Pick<Entry, 'action' | 'value' | 'isFound'>;

export const REMEMBERED_VALUES = 500;
const MOST_OPEN = 20;
const KEPT_ENDED = 5;
const LONGEST_MESSAGE = 1000;

/** Without its ConfigMap, the status still has the newest requests. One that hasn't begun is taken anew. */
export function ledgerFromStatus(status: ApplicationStatus | undefined): Ledger {
  const requests = ALL_ACTIONS.flatMap((each) =>
    listedRequests(status, each)
      .filter(({ phase }) => phase !== 'Pending')
      .toReversed()
      .map((listed) => ({ ...listed, action: each })),
  );
  const byAction = [...Map.groupBy(requests, (each) => each.action)];
  const seen = byAction.map(([each, all]) => [each, all.map(({ value }) => digest(value))] as const);
  return { version: 1, requests, seen: Object.fromEntries(seen) };
}

/** Problems name this value as the way out, so it must work every time. It can only stop something. */
const isRepeatable = ({ action: name, value }: Asked): boolean => name === 'restore' && subjectOf(value) === 'cancel';

function noteOf({ action: name, phase, message }: Request): Note {
  const isWarning = phase !== 'Succeeded';
  const how = phase === 'Refused' ? 'was refused' : phase.toLowerCase();
  return { trigger: 'action', isWarning, reason: `Request${phase}`, message: `${ACTIONS[name]} ${how}: ${message}` };
}

function opening(ledger: Ledger, asked: Asked): Entry {
  const open = ledger.requests.filter((each) => each.action === asked.action && isOpen(each));
  const verdict =
    asked.value.length > LONGEST_REQUEST
      ? request.refused(`Its value is longer than ${LONGEST_REQUEST} characters.`)
      : open.length >= MOST_OPEN
        ? request.refused(`${MOST_OPEN} earlier requests are still open.`)
        : request.pending('Berth has taken it.');
  return { ...asked, value: asked.value.slice(0, LONGEST_REQUEST), ...verdict };
}

/** Opens a request for each value that is new. */
export function admit(before: Ledger, values: Asked[]): { ledger: Ledger; notes: Note[]; opened: Request[] } {
  let ledger = before;
  const [notes, opened] = [[] as Note[], [] as Request[]];
  for (const asked of values) {
    const [mark, seen = []] = [digest(asked.value), ledger.seen[asked.action]];
    if (seen.at(-1) === mark) continue;
    // A value that keeps coming back stays young. The first may be that of a manifest that is seldom applied.
    const marks = [...seen.filter((each, index) => each !== mark || index === 0), mark];
    const isNew = !seen.includes(mark) || isRepeatable(asked);
    const added = isNew ? [opening(ledger, asked)] : [];
    const isSame = (each: Request): boolean => isNew && each.action === asked.action && each.value === asked.value;
    ledger = {
      ...ledger,
      requests: [...ledger.requests.filter((each) => !isSame(each)), ...added],
      seen: { ...ledger.seen, [asked.action]: marks.length > REMEMBERED_VALUES ? marks.toSpliced(1, 1) : marks },
    };
    opened.push(...added);
    notes.push(...added.filter((each) => !isOpen(each)).map(noteOf));
    const message = `${ACTIONS[asked.action]} has had this value before, so it asks for nothing.`;
    if (!isNew) notes.push({ trigger: 'action', reason: 'RequestRepeated', message });
  }
  return { ledger, notes, opened };
}

/** The Application as the parts see it. */
export function withRequests(app: Application, { requests }: Ledger): Application {
  const isNewest = ([name, value]: [string, string]): boolean =>
    requests.findLast((each) => each.action === name)?.value === value;
  const actions = Object.fromEntries(Object.entries(app.actions).filter(isNewest));
  return { ...app, actions, requests: requests.filter(isOpen) };
}

const WITHDRAWN = request.refused('Its annotation was removed before it began.');

/** Takes in what the parts have reported. `annotations` are the present values. */
export function settle(
  before: Ledger,
  outcomes: Outcome[],
  annotations: Application['actions'],
): { ledger: Ledger; notes: Note[] } {
  const notes: Note[] = [];
  const requests = before.requests.flatMap((was): Entry | [] => {
    if (!isOpen(was)) return was;
    const reported = {
      ...was,
      ...together(outcomes.filter((each) => each.action === was.action && each.value === was.value)),
    };
    if (was.isFound && reported.message === ALREADY_USED.message) return [];
    const isWithdrawn = reported.phase === 'Pending' && annotations[was.action] === undefined;
    const now = { ...reported, message: reported.message.slice(0, LONGEST_MESSAGE), ...(isWithdrawn && WITHDRAWN) };
    // One that succeeds at once has had nothing to do.
    if (!isOpen(now) && (now.phase !== 'Succeeded' || was.phase === 'Running')) notes.push(noteOf(now));
    return now;
  });
  const isKept = (each: Request, index: number): boolean =>
    isOpen(each) ||
    requests.slice(index).filter((other) => other.action === each.action && !isOpen(other)).length <= KEPT_ENDED;
  return { ledger: { ...before, requests: requests.filter(isKept) }, notes };
}

/** `waits` says why Berth begins nothing now. */
export function requestsStatus({ requests }: Ledger, waits?: string): ApplicationStatus['requests'] {
  const byAction = Map.groupBy(requests.toReversed(), (each): Action => each.action);
  const entries = [...byAction].flatMap(([name, all]) => {
    const [newest, ...earlier] = all.map(({ action: _, isFound: __, ...each }) => ({
      ...each,
      message: (isOpen(each) && waits) || each.message,
    }));
    return newest ? [[requestKey(name), { ...newest, ...(earlier.length > 0 && { earlier }) }] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
