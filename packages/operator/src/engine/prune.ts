import type { ApplicationResource, ChildKindName } from '@berth/application';
import { type KubeObject, keyOf } from '@berth/kube';
import { applicationOwners, idOf, readStamp } from '@berth/plan';
import { CHILD_KINDS, childKindOf } from './child-kinds.ts';
import type { Cluster } from './reader.ts';

/**
 * The children that no plan has any more, except retained ones. A child that lost its labels is in no cache, and only
 * the inventory in the status still names it.
 */
export async function findUnplanned(
  { metadata, status }: ApplicationResource,
  planned: ReadonlySet<string>,
  { client, caches }: Cluster,
): Promise<KubeObject[]> {
  const cached = caches.childrenOf(keyOf(metadata));
  const inventory = status?.inventory ?? [];
  const uncached = inventory
    .filter((id) => !planned.has(id) && !cached.some((object) => idOf(object) === id))
    .flatMap((id) => {
      const [kind, name] = id.split('/') as [ChildKindName, string];
      return Object.hasOwn(CHILD_KINDS, kind) ? client.get(CHILD_KINDS[kind].kind, { ...metadata, name }) : [];
    });
  // Labels alone aren't enough: other controllers copy them to the objects that they create.
  const wasOwned = (object: KubeObject): boolean =>
    applicationOwners(object).length > 0 ||
    (readStamp(object) !== undefined && (!childKindOf(object).mayBeRetained || inventory.includes(idOf(object))));
  return [...cached, ...(await Promise.all(uncached))].flatMap((object) =>
    object && !planned.has(idOf(object)) && object.kind !== 'PersistentVolumeClaim' && wasOwned(object) ? object : [],
  );
}
