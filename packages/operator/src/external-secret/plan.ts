import { type Application, type ExternalSecret, type ExternalSecretStatus, names } from '@berth/application';
import { desired, newestRequest, outcomesOf, type Plan, request } from '@berth/plan';
import { FETCHING, failing, SUSPENDED, synced } from './readiness.ts';
import { renderBinding, renderKeySecret, renderTargets } from './render.ts';
import type { LastFetch, LastGoodValues } from './subscription.ts';

export interface Observed {
  hashKey: string;
  lastGood?: LastGoodValues;
  last: LastFetch;
  /** The last fetch was for the source that the spec has now. */
  isCurrent: boolean;
  /** The state that was last written. */
  stored: ExternalSecretStatus;
  /** The keys of the target that `stored` describes, if it is still there. */
  targetKeys?: string[];
  /** For how long the very first fetch has been running, while it does. */
  firstFetchMs?: number;
}

/** Most sources answer within this. */
const BRIEF_MS = 2000;

/** Writes the last good values, and then records their state in the key Secret. */
export function planExternalSecret(app: Application, source: ExternalSecret, observed: Observed): Plan {
  const { lastGood, last, stored, isCurrent, targetKeys } = observed;
  const { values = {}, ...details } = lastGood ?? {};
  const target = { target: source.target, name: names(app.name).externalSecret };
  const state: ExternalSecretStatus = { ...(lastGood ? { ...target, ...details } : stored), ...last, keys: undefined };
  const targets = lastGood ? renderTargets(app, source, values, lastGood.fileOnlyKeys ?? []) : [];
  const key = last.source === undefined ? undefined : renderKeySecret(app, observed.hashKey, state);
  return {
    sequences: [desired([...targets, key])],
    prune: lastGood ? undefined : 'never',
    report(results) {
      const isWritten = lastGood !== undefined && targets.every((each) => results(each).applied);
      const status = isWritten
        ? { ...state, keys: Object.keys(values).sort() }
        : { ...stored, ...last, keys: targetKeys };
      const isUsable = isWritten || targetKeys !== undefined;
      let readiness = lastGood && isCurrent && isUsable ? synced(source, status) : app.suspend ? SUSPENDED : FETCHING;
      if (isCurrent && last.failure) {
        const kept = lastGood ? 'The last good value stays in use.' : 'The edited target stays in use.';
        readiness = failing(last.failure, isUsable ? kept : 'New pods wait for a value.');
      }
      const briefMs = BRIEF_MS - (observed.firstFetchMs ?? BRIEF_MS);
      const isBrief = !isUsable && briefMs > 0;
      const binding = isUsable
        ? { ...renderBinding(app, source, status), unready: isCurrent ? undefined : 'the external secret' }
        : { waitingFor: "the external secret's value", isBrief };
      const outcomes = outcomesOf(app, 'refresh', () => {
        if (last.refresh !== newestRequest(app, 'refresh')?.value) return request.running('It is being fetched.');
        if (last.failure) return request.failed(last.failure.message);
        return isWritten ? request.succeeded('The external secret is up to date.') : undefined;
      });
      return {
        readiness,
        binding,
        outcomes,
        recheckMs: isBrief ? briefMs : undefined,
        status: { externalsecret: status },
      };
    },
  };
}
