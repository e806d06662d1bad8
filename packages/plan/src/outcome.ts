import { type Action, type Application, isOpen, type Request, type RequestStatus } from '@berth/application';

/** A part's answer to a request. */
export type Verdict = Omit<RequestStatus, 'value'>;
export type Outcome = Request;

const verdict =
  (phase: Verdict['phase']) =>
  (message: string, result?: string): Verdict => ({ phase, message, result });

export const request = {
  pending: verdict('Pending'),
  running: verdict('Running'),
  succeeded: verdict('Succeeded'),
  failed: verdict('Failed'),
  refused: verdict('Refused'),
};

/**
 * A part marks its work with the request's value, in the write that begins it. So a request whose mark is there
 * already, and whose work isn't, is from before the ledger.
 */
export const ALREADY_USED = request.refused(
  'This value has been acted on before, or was there before there was anything to act on. Give it a new one.',
);

/** Oldest first. */
export const openRequests = ({ requests }: Pick<Application, 'requests'>, action: Action): Request[] =>
  requests.filter((each) => each.action === action);

/** For an action that takes its requests in turn. */
export const nextRequest = (app: Pick<Application, 'requests'>, action: Action): Request | undefined =>
  openRequests(app, action)[0];

/** For an action whose newest request also serves those before it. */
export const newestRequest = (app: Pick<Application, 'requests'>, action: Action): Request | undefined =>
  openRequests(app, action).at(-1);

/** The outcomes of an action's open requests. `judge` gets each with its place in the line. */
export const outcomesOf = (
  app: Pick<Application, 'requests'>,
  action: Action,
  judge: (request: Request, index: number) => Verdict | undefined,
): Outcome[] =>
  openRequests(app, action).flatMap((each, index) => {
    const answer = judge(each, index);
    return answer ? { ...each, ...answer, result: answer.result ?? each.result } : [];
  });

export const IN_LINE = request.pending('It waits for an earlier request.');

/** One verdict for work that several share. It ends once all have, and is refused only if none takes it on. */
export function together(verdicts: Verdict[]): Verdict | undefined {
  const taken = verdicts.filter(({ phase }) => phase !== 'Refused');
  const [first] = taken;
  if (!first || taken.length === 1) return first ?? verdicts[0];
  const open = taken.filter(isOpen);
  const hasFailed = taken.some(({ phase }) => phase === 'Failed');
  const isBegun = taken.some(({ phase }) => phase !== 'Pending');
  return {
    phase: open.length > 0 ? (isBegun ? 'Running' : 'Pending') : hasFailed ? 'Failed' : 'Succeeded',
    message: (open.length > 0 ? open : taken).map(({ message }) => message).join(' '),
    result: taken.find(({ result }) => result)?.result,
  };
}
