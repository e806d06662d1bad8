import { type ApplicationStatus, findCondition } from '@berth/application';
import type { Readiness } from '@berth/plan';

/** Turns one Application's `progressing` into `stalled` when it outlasts its deadline, so that `Reconciling` always ends. */
export class Deadlines {
  readonly #since = new Map<string, { reason: string; at: number }>();

  /** `recheckMs` is the time left. */
  apply(
    status: ApplicationStatus | undefined,
    part: string,
    readiness?: Readiness,
  ): { readiness?: Readiness; recheckMs?: number } {
    if (!readiness?.deadline) {
      this.#since.delete(part);
      return { readiness };
    }
    const { reason, message, deadline } = readiness;
    const known = this.#since.get(part);
    // After a restart, only the status shows that the deadline had passed.
    const hadPassed = findCondition(status, 'Stalled')?.reason === reason;
    const at = known?.reason === reason ? known.at : Date.now() - (hadPassed ? deadline.ms : 0);
    this.#since.set(part, { reason, at });
    const recheckMs = at + deadline.ms - Date.now();
    if (recheckMs > 0) return { readiness, recheckMs };
    return { readiness: { state: 'stalled', reason, message: `${message} ${deadline.advice}` } };
  }
}
