import { applicationKind } from '@berth/application';
import { groupOf, type Kind, type KubeClient, type KubeObject, kinds, type Logger, refOf } from '@berth/kube';
import { applicationOwners } from '@berth/plan';
import { backgroundQueue } from './background.ts';
import type { Caches } from './cache/caches.ts';
import { childKindOf } from './engine/child-kinds.ts';

/** How long to leave it to Kubernetes' garbage collector. */
const CLEANUP_AFTER_MS = 15_000;

interface CleanupContext {
  client: KubeClient;
  caches: Caches;
  log: Logger;
  orphanCleanupMs?: number;
}

interface Orphan {
  object: KubeObject;
  owner: { kind: Kind; namespace?: string; name: string; uid: string };
}

/** Berth creates these again under the same name, and their controllers create pods and Jobs. */
const CONTROLLERS: Kind[] = [kinds.statefulSet, kinds.job, kinds.cronJob];

function asOrphan(caches: Caches, key: string, object: KubeObject): Orphan | undefined {
  const { ownerReferences: [reference, other] = [], namespace, deletionTimestamp } = object.metadata;
  if (!reference || other || deletionTimestamp) return undefined;
  const { name, uid } = reference;
  const isOfApplication = applicationOwners(object).length > 0 && name === refOf(key).name;
  const kind = isOfApplication
    ? applicationKind
    : CONTROLLERS.find((each) => each.kind === reference.kind && reference.apiVersion.startsWith(`${groupOf(each)}/`));
  if (!kind) return undefined;
  const cached = (isOfApplication ? caches.applications : caches.of<KubeObject>(kind)).get({ namespace, name });
  // A controller that isn't in the cache may be someone else's.
  if (cached ? cached.metadata.uid === uid : !isOfApplication) return undefined;
  return { object, owner: { kind, namespace, name, uid } };
}

/** Cached children and pods whose only owner is gone. */
const orphans = (caches: Caches, key: string): Orphan[] =>
  [...caches.childrenOf(key), ...caches.pods.indexed(key)].flatMap((object) => asOrphan(caches, key, object) ?? []);

async function clean({ client, caches }: CleanupContext, key: string): Promise<void> {
  for (const [ownerUid, owned] of Map.groupBy(orphans(caches, key), ({ owner }) => owner.uid)) {
    const owner = owned[0]?.owner;
    // The cache may be behind, and some of these hold data.
    if (!owner || (await client.get(owner.kind, owner))?.metadata.uid === ownerUid) continue;
    for (const { object } of owned) {
      const { uid, resourceVersion } = object.metadata;
      const kind = object.kind === 'Pod' ? kinds.pod : childKindOf(object).kind;
      await client.delete(kind, object.metadata, { preconditions: { uid, resourceVersion } });
    }
  }
}

/**
 * Deletes the orphans that the garbage collector has missed. It never learns of an owner's deletion if a new one of the
 * same name was created while its watch was down, as after a restart of the API server. An earlier StatefulSet's pod
 * would then keep its name from the new one's for good.
 */
export function startOrphanCleanup(context: CleanupContext): { stop(): Promise<void> } {
  const { caches, log, orphanCleanupMs = CLEANUP_AFTER_MS } = context;
  const queue = backgroundQueue(log, 'could not remove what a deleted Application left', (key) => clean(context, key));
  const consider = (key: string): void => {
    if (orphans(caches, key).length > 0) queue.addAfter(key, orphanCleanupMs);
  };
  const unsubscribe = caches.subscribe((key, { before, after }) => {
    if (before?.metadata.uid !== after?.metadata.uid) consider(key);
  });
  for (const key of caches.parentKeys()) consider(key);
  return {
    stop() {
      unsubscribe();
      return queue.stop();
    },
  };
}
