import { findCondition } from './health.ts';
import type { ApplicationResource } from './schema/application.ts';

export const SUSPENDED = 'The Application is suspended. Resume it first.';

/** Why Berth currently applies no change and no action to this Application; undefined if it does. */
export function whyBlocked({ metadata, spec, status }: ApplicationResource): string | undefined {
  if (spec.suspend) return SUSPENDED;
  const stalled = findCondition(status, 'Stalled');
  const isInvalid = stalled?.reason === 'InvalidSpec' && stalled.observedGeneration === metadata.generation;
  return isInvalid ? "The Application's spec is invalid. Fix it first." : undefined;
}
