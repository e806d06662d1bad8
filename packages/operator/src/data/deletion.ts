import { type Application, type ApplicationResource, normalize } from '@berth/application';
import { type KubeObject, keyOf, kinds, messageOf } from '@berth/kube';
import { applicationOwners } from '@berth/plan';
import { FACTS, readStored } from '@berth/postgres';
import type { Cluster } from '../engine/reader.ts';
import { remove } from '../engine/write.ts';
import { dataClaims, listDatabaseObjects } from './retained.ts';

/** An Application's deletion, until its `deletionPolicy` has been applied. */
export interface Deletion {
  cached: ApplicationResource;
  /** The last state, from the DELETED watch event. Without it, the spec may have changed unseen before the deletion. */
  final?: ApplicationResource;
  /** The UIDs of what was removed. */
  removed?: Set<string | undefined>;
  hadData?: boolean;
  removedDependencies?: Set<string>;
  removedClaims?: Set<string>;
  reported?: string;
}

export interface DataOutcome {
  finished: boolean;
  failed?: boolean;
  /** Empty when there was no data. */
  message: string;
}

const KEPT = "Its database's data is kept";

/** For a deletion that no operator saw, so that no policy was applied. */
export function outcomeOfUnseenDeletion(caches: Cluster['caches'], key: string): DataOutcome {
  const isKept = dataClaims(caches, key).some((claim) => applicationOwners(claim).length === 0);
  return { finished: true, message: isKept ? `${KEPT}.` : '' };
}

function reasonToKeep({ cached, final }: Deletion): string | undefined {
  if (normalize(final ?? cached).database.deletionPolicy !== 'Delete') return `${KEPT}.`;
  if (!final) return `${KEPT}: Berth missed the moment, so it can't be sure of the last deletionPolicy.`;
  const isOrphaning = [cached, final].some(({ metadata }) => metadata.finalizers?.includes('orphan'));
  return isOrphaning ? `${KEPT}, as --cascade=orphan asks.` : undefined;
}

/** A new leader may see a deletion long after its predecessor handled it, when a later Application uses the data. */
function whyUsedByLater({ uid, createdAt }: Application, objects: KubeObject[]): string | undefined {
  const { value, damage } = readStored(
    FACTS,
    objects.filter(({ kind }) => kind === kinds.claim.kind),
  );
  if (damage) return "its record is damaged, so Berth can't tell whether a later Application uses it";
  const isLater = value && value.application.uid !== uid && value.application.createdAt >= createdAt;
  return isLater ? 'a later Application uses it' : undefined;
}

/**
 * Removes the data if the last spec asks for that. Owner references can't do this job: they would still hold an earlier
 * policy when Berth was down, or could not write, at the time of the change.
 */
export async function applyDeletionPolicy({ client, caches }: Cluster, deletion: Deletion): Promise<DataOutcome> {
  const app = normalize(deletion.cached);
  const kept = reasonToKeep(deletion);
  if (kept) return { finished: true, message: dataClaims(caches, keyOf(app)).length > 0 ? kept : '' };
  const removed = (deletion.removed ??= new Set());
  try {
    const objects = await listDatabaseObjects(client, app, [kinds.statefulSet]);
    deletion.hadData ||= objects.some(({ kind }) => kind === kinds.claim.kind);
    const why = whyUsedByLater(app, objects);
    if (why) return { finished: true, message: `${KEPT}: ${why}.` };
    for (const object of objects) {
      await remove(client, object);
      removed.add(object.metadata.uid);
    }
  } catch (error) {
    const message = `Its database's data could not be removed yet, and Berth tries again: ${messageOf(error)}`;
    return { finished: false, failed: true, message };
  }
  const isCached = ({ metadata }: KubeObject): boolean => removed.has(metadata.uid) && !metadata.deletionTimestamp;
  return {
    finished: !caches.childrenOf(keyOf(app)).some(isCached),
    message: deletion.hadData ? "Its database's data and backups were removed, as deletionPolicy: Delete asks." : '',
  };
}
