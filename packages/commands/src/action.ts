import {
  ACTIONS,
  type Action,
  type ApplicationResource,
  findCondition,
  LONGEST_REQUEST,
  listedRequests,
  noDatabase,
  normalizeDatabase,
  type RequestStatus,
  subjectOf,
  whyBlocked,
} from '@berth/application';
import { type Asked, badInput, type Command, type Progress, UNSEEN } from './command.ts';

export interface ActionInput {
  /** What the action names, such as a process. With `#`, or for an action that names nothing, it is the whole value. */
  value?: string;
}

/** A command that sets an action's annotation. */
export interface ActionCommand extends Command<ActionInput> {
  /** What to give as the `value`, if it needs one. */
  needs?: string;
}

interface Definition extends Pick<ActionCommand, 'needs'>, Partial<Pick<ActionCommand, 'progress'>> {
  /** It only takes an earlier request back, and so may wait for a suspension to end. */
  withdraws?(value: string): boolean;
  /** `subject` is the value without its `#`. */
  whyNot?(live: ApplicationResource, subject: string | undefined, value?: string): ReturnType<ActionCommand['whyNot']>;
}

/** Two requests of one moment differ too. */
const newValue = (): string => `${new Date().toISOString()}-${Math.random().toString(36).slice(2, 6)}`;

export const requestOf = ({ status }: ApplicationResource, { request }: Asked): RequestStatus | undefined =>
  request && listedRequests(status, request.action).find(({ value }) => value === request.value);

/** What the ledger says of the request. */
export function requestProgress(live: ApplicationResource, asked: Asked): Progress {
  const own = requestOf(live, asked);
  if (own?.phase === 'Succeeded') return { state: 'done', message: own.message, result: own.result };
  if (own?.phase === 'Failed') return { state: 'failed', message: own.message };
  if (own?.phase === 'Refused') return { state: 'stopped', message: own.message };
  if (own) {
    const stalled = own.phase === 'Pending' && findCondition(live.status, 'Stalled')?.message;
    return { state: 'waiting', message: [own.message, stalled].filter(Boolean).join('\n'), result: own.result };
  }
  const action = asked.request?.action;
  const [now, before] = [live, asked.resource].map(({ status }) => action && listedRequests(status, action)[0]?.value);
  // Berth takes values in order. Without ours, it has taken a later one, as when it was down between the two.
  const isOvertaken = action && now !== before && now === live.metadata.annotations?.[ACTIONS[action]];
  return isOvertaken
    ? { state: 'stopped', message: `Someone else has changed ${ACTIONS[action]}, so this request never began.` }
    : UNSEEN;
}

export function actionCommand(action: Action, definition: Definition = {}): ActionCommand {
  const { needs, progress = requestProgress } = definition;
  return {
    needs,
    // While Berth acts on nothing, a request would take effect by surprise, whenever someone resumes the Application.
    whyNot: (live, { value }) =>
      badInput(
        'value',
        (value?.length ?? 0) > LONGEST_REQUEST ? `Use at most ${LONGEST_REQUEST} characters` : undefined,
      ) ??
      (value && definition.withdraws?.(value) ? undefined : whyBlocked(live)) ??
      definition.whyNot?.(live, value && subjectOf(value), value),
    write: (_, { value }) => ({
      request: {
        action,
        value: needs && value && !value.includes('#') ? `${value}#${newValue()}` : (value ?? newValue()),
      },
    }),
    progress,
  };
}

export function withoutDatabase({ metadata, spec }: ApplicationResource): string | undefined {
  const { enable, existingSecret } = normalizeDatabase(spec.database);
  return enable && !existingSecret ? undefined : noDatabase(metadata.name);
}
