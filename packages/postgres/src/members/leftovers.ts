import type { Application } from '@berth/application';
import type { KubeObject } from '@berth/kube';
import { SCOPE_LABEL } from '../layout.ts';
import type { Observed } from '../observe.ts';

/**
 * Objects of an earlier database of this name that hold no data, and would keep Postgres from ever starting. Undefined
 * when there are none, and empty while Kubernetes is still deleting something.
 */
export function findLeftovers(app: Application, observed: Observed): KubeObject[] | undefined {
  const { statefulSet, claims, backupClaim, store, hasData } = observed;
  const patroniState = observed.configMaps.filter(({ metadata }) => metadata.labels?.[SCOPE_LABEL]);
  const allClaims = [...claims, ...(backupClaim ? [backupClaim] : [])];
  if (!statefulSet && claims.some(({ metadata }) => metadata.deletionTimestamp)) return [];
  // With Patroni's old state, members on new volumes wait forever for a leader. So do those whose initdb was
  // interrupted.
  const isStateStale = store.initialize === '' || (store.initialize !== undefined && claims.length === 0);
  if (!statefulSet && isStateStale) return patroniState;
  // A misspelt storage class can be corrected for as long as no claim is bound.
  const { storageClassName } = app.database;
  const isCorrected = claims[0] && storageClassName && storageClassName !== claims[0].spec?.storageClassName;
  const isUnused = !hasData && allClaims.every(({ spec }) => !spec?.volumeName);
  return isCorrected && isUnused ? [...(statefulSet ? [statefulSet] : []), ...allClaims] : undefined;
}
