import type { Application, RestoreStatus } from '@berth/application';
import type { ConditionFinding } from '@berth/plan';
import { isActive, type Kept, type Operation } from '../state/operation.ts';
import { ruleOf } from './steps.ts';

export const CANCELLED = 'It was cancelled.';

export function describe(operation: Operation): string {
  const { step, what, message, undo, previous, leftOut, source } = operation;
  const verb = source.upload ? 'Import' : 'Restor';
  const count = leftOut?.length === 1 ? 'One thing was' : `${leftOut?.length} things were`;
  const sentences = {
    succeeded: [
      `${verb}ed ${what}.`,
      message,
      leftOut && `${count} left out or changed, as status.database.restore.leftOut lists.`,
      undo && `To undo that, restore to ${undo}.`,
    ],
    failed:
      message === CANCELLED
        ? [`${verb}ing ${what} was cancelled${previous ? ', and the data is as it was' : ''}.`]
        : [`${verb}ing ${what} failed${previous ? ', and the data is as it was' : ''}.`, message],
  }[step as string];
  const rule = ruleOf(operation);
  const why = rule?.phase === 'Reverting' && (message === CANCELLED ? message : `That failed: ${message}`);
  return (sentences ?? [`${verb}ing ${what}.`, why, rule?.says]).filter(Boolean).join(' ');
}

export function restoreStatus(operation: Operation, kept: Kept[] = [], uploadPod?: string): RestoreStatus {
  const { step, request, startedAt, since, leftOut } = operation;
  // Only kept data can be gone. A migrated operation's undo is a time or a dump.
  const isGone = operation.undo?.startsWith('before-') && !kept.some(({ name }) => name === operation.undo);
  const undo = isGone ? undefined : operation.undo;
  return {
    phase: ruleOf(operation)?.phase ?? (step === 'succeeded' ? 'Succeeded' : 'Failed'),
    request,
    message: describe({ ...operation, undo }),
    cancelled: operation.message === CANCELLED || undefined,
    startedAt: startedAt || undefined,
    endedAt: isActive(operation) ? undefined : since || undefined,
    undo,
    uploadPod,
    leftOut: step === 'succeeded' ? leftOut : undefined,
  };
}

/** It stands for as long as the annotation has the value that failed. */
export function failedRequest(
  { actions }: Application,
  operation: Operation | undefined,
): ConditionFinding | undefined {
  if (operation?.step !== 'failed' || !operation.request || actions.restore !== operation.request) return undefined;
  const cure = 'Restore again, or to leave it at that, remove the annotation delivion.io/restore.';
  return { reason: 'RestoreFailed', message: `${describe(operation)} ${cure}` };
}
