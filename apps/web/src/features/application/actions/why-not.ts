import type { Action } from '@berth/application';
import { ACTION_COMMANDS, type Command, refusalOf } from '@berth/commands';
import type { CurrentApplication } from '../context.ts';

type Shown = Pick<CurrentApplication, 'resource' | 'denials'>;

/** Why a control is disabled. */
export const whyNot = <Input>(
  { resource, denials }: Shown,
  command: Command<Input>,
  input?: Partial<Input>,
): string | undefined => denials.edit ?? refusalOf(command, resource, input)?.message;

export const whyNoAction = (shown: Shown, action: Action, value?: string): string | undefined =>
  whyNot(shown, ACTION_COMMANDS[action], { value });
