import { type Application, isTree, OPERATOR_MANAGER } from '@berth/application';
import type { Kind, KubeObject } from '@berth/kube';
import { componentOf, digest, isOurs, readStamp } from '@berth/plan';
import { trimManagers } from '../cache/trim.ts';
import type { DriftExceptions } from './drift.ts';
import type { Cluster } from './reader.ts';
import { stamped } from './write.ts';

/** Whether `live` has every field that `named` has. Its operator may have added any others. */
function hasFields(live: unknown, named: unknown): boolean {
  if (Array.isArray(named))
    return (
      Array.isArray(live) && live.length === named.length && named.every((item, index) => hasFields(live[index], item))
    );
  if (!isTree(named)) return (live ?? undefined) === (named ?? undefined);
  return isTree(live) && Object.entries(named).every(([key, value]) => hasFields(live[key], value));
}

export type Applied = { conflict: KubeObject } | { before?: KubeObject; after: KubeObject; isDrift?: boolean };

/** Writes only where a field that the manifest names differs. It takes such a field from whoever has changed it. */
export async function applyServerSide(
  { client, caches }: Cluster,
  { name }: Application,
  { object, kind }: { object: KubeObject; kind: Kind },
  exceptions: DriftExceptions,
): Promise<Applied> {
  // An apply would take over someone else's object, which no cache has.
  const cached = caches.dependencies.get(object, object.metadata);
  const fresh = cached ? undefined : await client.get(kind, object.metadata);
  const before = cached ?? (fresh && trimManagers(fresh));
  if (before && !isOurs(before, name, componentOf(object))) return { conflict: before };
  const [hash, { apiVersion: _, ...named }] = [digest(object), object];
  const isCurrent = before !== undefined && readStamp(before)?.hash === hash;
  if (
    before?.metadata.deletionTimestamp ||
    (isCurrent && (hasFields(before, named) || exceptions.isMutationAccepted(before)))
  )
    return { before, after: before };
  const options = { type: 'apply', force: true, fieldManager: OPERATOR_MANAGER, strict: true } as const;
  const after = trimManagers(await client.patch(kind, object.metadata, stamped(object, hash, 0), options));
  if (!hasFields(after, named)) exceptions.acceptMutation(after);
  caches.dependencies.record(after);
  return { before, after, isDrift: isCurrent };
}
