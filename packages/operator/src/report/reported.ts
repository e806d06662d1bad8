import { type ApplicationResource, findCondition, type Health, health } from '@berth/application';
import type { ReconcileResult } from '../reconcile.ts';

/** What has been reported of one Application, so that each thing is reported once. */
export interface Reported {
  generation: number;
  failed?: boolean;
  /** The messages of all problems, joined. */
  problems: string;
  /** The last health other than `progressing`, with its generation. */
  settled?: string;
  /** The reasons of the problem and of `Degraded`, until the recovery from each is reported. */
  active: { problem?: string; degraded?: string };
}

/** From the status that an earlier operator left, or with the `result` of a reconcile on top of `before`. */
export function reportedOf(
  resource: ApplicationResource,
  result?: ReconcileResult,
  before?: Reported,
): Reported & { health: Health } {
  const status = result?.status ?? resource.status;
  const [problem, degraded] = [
    result ? result.problem : findCondition(status, 'Stalled'),
    findCondition(status, 'Degraded'),
  ];
  const now = health({ ...resource, status });
  const generation = status?.observedGeneration ?? 0;
  return {
    generation,
    health: now,
    failed: result?.failed,
    problems: [problem, degraded, ...(result?.stalled ?? status?.conditions ?? [])]
      .map((each) => each?.message)
      .join(' '),
    settled: now.state === 'progressing' ? before?.settled : `${generation}/${now.state}/${now.reason}`,
    active: {
      problem: ['ready', 'degraded'].includes(now.state) ? undefined : (problem?.reason ?? before?.active.problem),
      degraded: now.state === 'ready' ? undefined : (degraded?.reason ?? before?.active.degraded),
    },
  };
}
