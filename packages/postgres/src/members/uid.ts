import type { Application } from '@berth/application';
import { refusesUid } from '@berth/plan';
import type { Observed } from '../observe.ts';

/** Naming a uid in the spec starts the choice again, so that it is the cure where the cluster assigns none. */
export function isUidAssigned({ database }: Application, { facts, createErrors }: Observed): true | undefined {
  if (database.pod?.securityContext?.runAsUser !== undefined) return undefined;
  return facts.assignedUid || [...createErrors.values()].some(refusesUid) || undefined;
}
