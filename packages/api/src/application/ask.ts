import { dashboardManager, whyBlocked } from '@berth/application';
import type { Asked, Command } from '@berth/commands';
import { type Asker, perform, readAsWriter } from '@berth/commands/perform';
import { isKubeError } from '@berth/kube';
import type { User } from '../access/user.ts';
import { noSuchApplication } from '../errors.ts';
import type { ApplicationRef } from '../trpc.ts';

export async function askerOf(user: User): Promise<Asker> {
  const manager = dashboardManager((await user.identity()).username);
  return { client: user.client, fieldManager: manager, author: () => Promise.resolve(manager) };
}

export async function ask<Input>(
  user: User,
  ref: ApplicationRef,
  command: Command<Input>,
  input: Input,
): Promise<Asked> {
  const asker = await askerOf(user);
  const live = await readAsWriter(asker, ref).catch((error: unknown) => {
    throw isKubeError(error, 404) ? noSuchApplication(ref) : error;
  });
  return perform(asker, live, command, input);
}

/** `value` finds the request in `status.requests`. `waits` says why Berth won't act on the change yet. */
export const answerOf = ({ request, resource }: Asked): { value?: string; waits?: string } => ({
  value: request?.value,
  waits: whyBlocked(resource),
});
