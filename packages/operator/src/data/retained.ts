import {
  type ApplicationResource,
  applicationKind,
  LABELS,
  names,
  normalizeDatabase,
  selectorLabels,
  selectorString,
} from '@berth/application';
import {
  type Kind,
  type KubeClient,
  KubeError,
  type KubeObject,
  keyOf,
  kinds,
  type ObjectRef,
  type PersistentVolumeClaim,
  refOf,
} from '@berth/kube';
import { applicationOwners } from '@berth/plan';
import { requestedSize, runsPostgres } from '@berth/postgres';
import type { Caches } from '../cache/caches.ts';
import { CHILD_KINDS } from '../engine/child-kinds.ts';
import { remove } from '../engine/write.ts';

export interface RetainedDatabase {
  namespace: string;
  /** The Application's. */
  name: string;
  claims: { name: string; size: string }[];
  createdAt?: string;
  /** When its Postgres last ran, if Patroni's ConfigMaps are still there. */
  lastUsedAt?: string;
  applicationExists: boolean;
}

const RETAINED_KINDS = Object.values(CHILD_KINDS).flatMap(({ kind, mayBeRetained }) => (mayBeRetained ? kind : []));

const holdsData = ({ metadata }: KubeObject): boolean =>
  metadata.labels?.[LABELS.component] === 'database' && !metadata.deletionTimestamp;

/** The database's PersistentVolumeClaims, by the key of its Application, which may have been deleted. */
export const dataClaims = (caches: Pick<Caches, 'of'>, key: string): PersistentVolumeClaim[] =>
  caches.of(kinds.claim).indexed(key).filter(holdsData);

/** The spec alone isn't enough: Postgres keeps running while Berth is suspended, down or unable to write. */
function whyInUse(application?: ApplicationResource, statefulSet?: KubeObject): string | undefined {
  if (application && runsPostgres(normalizeDatabase(application.spec.database))) {
    return `The Application ${application.metadata.name} runs this database. Turn the database off, or delete the Application.`;
  }
  return statefulSet && `Postgres still runs on this data, in the StatefulSet ${statefulSet.metadata.name}.`;
}

const statefulSetOf = ({ namespace, name }: ObjectRef): ObjectRef => ({ namespace, name: names(name).database });

/** Patroni renews its lock in a ConfigMap until it stops. The cache keeps the times of every manager but Berth. */
function lastUsedAt(caches: Caches, key: string): string | undefined {
  const managers = caches
    .of(kinds.configMap)
    .indexed(key)
    .filter(holdsData)
    .flatMap(({ metadata }) => metadata.managedFields ?? []);
  return managers
    .flatMap(({ time }) => time ?? [])
    .sort()
    .at(-1);
}

/** The databases that have PersistentVolumeClaims and don't run. */
export function retainedDatabases(caches: Caches): RetainedDatabase[] {
  const claims = caches.of(kinds.claim).list().filter(holdsData);
  const byApplication = Map.groupBy(claims, ({ metadata: { namespace, labels } }) =>
    keyOf({ namespace, name: labels?.[LABELS.application] ?? '' }),
  );
  return [...byApplication].flatMap(([key, own]) => {
    const application = caches.applications.get(refOf(key));
    if (whyInUse(application, caches.of(kinds.statefulSet).get(statefulSetOf(refOf(key))))) return [];
    return {
      ...refOf(key),
      claims: own.map((claim) => ({ name: claim.metadata.name, size: requestedSize(claim) })),
      createdAt: own.flatMap(({ metadata }) => metadata.creationTimestamp ?? []).sort()[0],
      lastUsedAt: lastUsedAt(caches, key),
      applicationExists: application !== undefined,
    };
  });
}

export function purgeRights(namespace: string): { verb: string; resource: string; namespace: string }[] {
  return RETAINED_KINDS.flatMap(({ plural }) =>
    ['list', 'delete'].map((verb) => ({ verb, resource: plural, namespace })),
  );
}

/** From the API server, in the order in which to delete them: those of the kinds in `first`, and then the data. */
export async function listDatabaseObjects(
  client: KubeClient,
  { namespace, name }: Required<ObjectRef>,
  first: Kind[] = [],
): Promise<KubeObject[]> {
  const options = { namespace, labelSelector: selectorString(selectorLabels(name, 'database')), metadataOnly: true };
  return (await Promise.all([...first, ...RETAINED_KINDS].map((kind) => client.list(kind, options)))).flat();
}

/**
 * Deletes a retained database's volumes, backups, credentials and state for good, with the rights of `user`. Refuses
 * one that is in use, which `operator` looks up.
 */
export async function purgeDatabase(user: KubeClient, ref: Required<ObjectRef>, operator = user): Promise<void> {
  const application = await operator.get(applicationKind, ref);
  const message = whyInUse(application, await operator.get(kinds.statefulSet, statefulSetOf(ref)));
  if (message) throw new KubeError(409, { message });
  for (const object of await listDatabaseObjects(user, ref)) {
    // Such as the copy of an existingSecret.
    const isInUse = applicationOwners(object).some(({ uid }) => uid === application?.metadata.uid);
    if (!isInUse) await remove(user, object);
  }
}
