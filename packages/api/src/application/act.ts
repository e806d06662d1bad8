import {
  ACTIONS,
  type Action,
  type ApplicationResource,
  LONGEST_RESTORE_REQUEST,
  restoreRequest,
  whyNotDiscardable,
  whyNotRestorable,
} from '@berth/application';
import { z } from 'zod';
import { rightTo } from '../access/rights.ts';
import type { User } from '../access/user.ts';
import { patchApplication } from '../editor/write.ts';
import { ApiError, invalidFields } from '../errors.ts';
import type { ApplicationRef } from '../trpc.ts';
import { readApplication } from './read.ts';

/** Without these, the operator would ignore the request. */
const REQUIRED_VALUES: Partial<Record<Action, string>> = {
  startEmpty: 'Give status.database.startEmpty',
  archiveWriter: 'Give the value that the ArchiveInUse condition names',
  run: 'Name a scheduled process',
  restore: 'Give a time or the name of a dump',
  discard: 'Name a dump, or kept data',
};

export const actionRequest = z
  .object({
    action: z.enum(Object.keys(ACTIONS) as Action[]),
    value: z.string().min(1).max(LONGEST_RESTORE_REQUEST).optional(),
  })
  .superRefine(({ action, value }, context) => {
    const message = REQUIRED_VALUES[action];
    if (message && !value) context.addIssue({ code: 'custom', path: ['value'], message });
  });

function assertRunnable({ status }: ApplicationResource, value: string): void {
  const process = value.replace(/#.*/s, '');
  const scheduled = Object.entries(status?.processes ?? {}).flatMap(([name, { schedule }]) => (schedule ? name : []));
  if (!scheduled.includes(process)) {
    const message = `Name a scheduled process of the current release, which has ${scheduled.join(', ') || 'none'}`;
    throw invalidFields([{ path: 'value', message }]);
  }
  if (status?.processes?.[process]?.lastRun?.outcome === 'Running') {
    throw new ApiError('CONFLICT', `The process ${process} is already running. Wait until that run has ended.`);
  }
}

function assertFailed({ metadata, status }: ApplicationResource): void {
  const phase = status?.release?.phase;
  if (phase === 'Failed' || phase === 'RolledBack') return;
  throw new ApiError(
    'CONFLICT',
    `The newest release of ${metadata.name} has not failed, so there is nothing to retry.`,
  );
}

function refuse(problem: string | undefined): void {
  if (problem) throw new ApiError('CONFLICT', problem);
}

/** For the actions that the status can rule out. */
const CHECKS: Partial<Record<Action, (live: ApplicationResource, value: string) => void>> = {
  run: assertRunnable,
  retryRelease: assertFailed,
  restore: (live, value) => refuse(whyNotRestorable(live, value)),
  discard: (live, value) => refuse(whyNotDiscardable(live, value)),
};

/** Sets the action's annotation to a new value. */
export async function requestAction(
  user: User,
  { action, value, ...ref }: ApplicationRef & z.infer<typeof actionRequest>,
): Promise<ApplicationResource> {
  const now = new Date().toISOString();
  let text = value ?? now;
  if (action === 'restore' && !text.includes('#')) text = restoreRequest(text);
  const check = CHECKS[action];
  if (check) {
    await user.require(rightTo('edit', ref));
    check(await readApplication(user, ref), text);
  }
  if (action === 'run' && !text.includes('#')) text += `#${now}`;
  return patchApplication(user, ref, { metadata: { annotations: { [ACTIONS[action]]: text } } });
}
