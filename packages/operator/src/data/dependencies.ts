import { type ApplicationResource, applicationKind, dependencyName, LABELS } from '@berth/application';
import { groupOf, type KubeClient, KubeError, type KubeObject, keyOf, messageOf } from '@berth/kube';
import { isOurs } from '@berth/plan';
import type { Caches } from '../cache/caches.ts';
import type { Cluster } from '../engine/reader.ts';
import { remove } from '../engine/write.ts';
import type { DataOutcome, Deletion } from './deletion.ts';

export interface RetainedDependency {
  namespace: string;
  /** The Application's. */
  name: string;
  dependency: string;
  apiVersion: string;
  kind: string;
  /** For an access review. */
  resource: string;
  createdAt?: string;
  /** Its operator is still removing it. */
  isTerminating: boolean;
  applicationExists: boolean;
}

export type DependencyRef = Pick<RetainedDependency, 'namespace' | 'name' | 'dependency' | 'apiVersion' | 'kind'>;

function isUsedBy(
  application: ApplicationResource | undefined,
  ref: Omit<DependencyRef, 'namespace' | 'name'>,
): boolean {
  const { manifest } = new Map(Object.entries(application?.spec.dependencies ?? {})).get(ref.dependency) ?? {};
  return manifest?.kind === ref.kind && groupOf(manifest) === groupOf(ref);
}

const titleOf = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.name}`;

/** Those that no Application names. */
export function retainedDependencies(caches: Caches): RetainedDependency[] {
  return caches.dependencies.list().flatMap((object) => {
    const { apiVersion, kind, metadata } = object;
    const { namespace = '', labels = {}, creationTimestamp: createdAt } = metadata;
    const ref = {
      namespace,
      name: labels[LABELS.application] ?? '',
      dependency: labels[LABELS.dependency] ?? '',
      apiVersion,
      kind,
    };
    const application = caches.applications.get(ref);
    if (isUsedBy(application, ref)) return [];
    const resource = caches.dependencies.kindOf(object)?.plural ?? '';
    return {
      ...ref,
      resource,
      createdAt,
      isTerminating: !!metadata.deletionTimestamp,
      applicationExists: !!application,
    };
  });
}

/** Deletes a retained one with the rights of `user`. */
export async function purgeDependency(
  { client, caches }: Cluster,
  user: KubeClient,
  ref: DependencyRef,
): Promise<void> {
  const object = caches.dependencies.get(ref, { ...ref, name: dependencyName(ref.name, ref.dependency) });
  const kind = caches.dependencies.kindOf(ref);
  if (
    !object ||
    !kind ||
    !isOurs(object, ref.name, 'dependency') ||
    isUsedBy(await client.get(applicationKind, ref), ref)
  )
    throw new KubeError(409, {
      message: `${ref.name} has no retained dependency ${ref.dependency}. One in use can't be purged.`,
    });
  await remove(user, object, kind);
}

/** As for a database, Berth applies the last spec's policy itself, since an owner reference could hold an earlier one. */
export async function applyDependencyPolicies({ client, caches }: Cluster, deletion: Deletion): Promise<DataOutcome> {
  const { cached, final } = deletion;
  const isOrphaning = [cached, final].some((each) => each?.metadata.finalizers?.includes('orphan'));
  const asked = Object.entries((!isOrphaning && final?.spec.dependencies) || {}).filter(
    ([, each]) => each.deletionPolicy === 'Delete',
  );
  const deleted = (deletion.removedDependencies ??= new Set());
  try {
    const later = asked.length > 0 ? await client.get(applicationKind, cached.metadata) : undefined;
    for (const [dependency, { manifest }] of asked) {
      const kind = caches.dependencies.kindOf(manifest);
      const live =
        kind &&
        (await client.get(kind, { ...cached.metadata, name: dependencyName(cached.metadata.name, dependency) }));
      if (
        !kind ||
        !live ||
        !isOurs(live, cached.metadata.name, 'dependency') ||
        isUsedBy(later, { ...manifest, dependency })
      )
        continue;
      await remove(client, live, kind);
      deleted.add(titleOf(live));
    }
  } catch (error) {
    return {
      finished: false,
      failed: true,
      message: `Its dependencies could not be deleted yet, and Berth tries again: ${messageOf(error)}`,
    };
  }
  const kept = caches.dependencies
    .list(keyOf(cached.metadata))
    .map(titleOf)
    .filter((title) => !deleted.has(title));
  const sentences = [
    deleted.size > 0 && `Deleted ${[...deleted].join(', ')}, as deletionPolicy: Delete asks.`,
    kept.length > 0 && `Kept ${kept.join(', ')}.`,
  ];
  return { finished: true, message: sentences.filter(Boolean).join(' ') };
}
