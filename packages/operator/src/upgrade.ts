import { type ApplicationResource, names } from '@berth/application';
import { type KubeObject, kinds } from '@berth/kube';
import { applicationOwners, type CacheReader, type Step } from '@berth/plan';
import {
  POSTGRES_CONTAINER,
  readFacts,
  readMembers,
  readPatroniState,
  SETTINGS_ANNOTATION,
  settingsDigest,
} from '@berth/postgres';
import { childKindOf } from './engine/child-kinds.ts';
import { type Cluster, cacheReader } from './engine/reader.ts';
import { preview } from './preview.ts';

/**
 * Release 0.1 applied `deletionPolicy: Delete` through owner references. They are removed even while the Application is
 * suspended or invalid, or the garbage collector would go by a policy that has changed since.
 */
function removeDataOwners(resource: ApplicationResource, claims: KubeObject[], read: CacheReader): Step[] {
  const isOwned = (object: KubeObject): boolean =>
    applicationOwners(object).some(({ uid }) => uid === resource.metadata.uid);
  if (!claims.some(isOwned)) return [];
  const retained = preview({ ...resource, spec: { template: resource.spec.template, database: true } })
    .filter(({ kind, metadata }) => !metadata.ownerReferences && kind !== kinds.claim.kind)
    .flatMap((object) => read.get(childKindOf(object).kind, object.metadata.name) ?? []);
  const edit = (live: KubeObject): KubeObject => ({
    ...live,
    metadata: { ...live.metadata, ownerReferences: undefined },
  });
  // The claims go last, since their owner references show whether this step is still needed.
  return [...retained, ...claims].filter(isOwned).map((object) => ({ update: object, edit }));
}

/** What the objects of release 0.1 need before a plan is applied to them. */
export function upgradeSteps(resource: ApplicationResource, caches: Cluster['caches']): Step[] {
  const read = cacheReader(resource, ['database'], caches);
  const claims = read.list(kinds.claim);
  const statefulSet = read.get(kinds.statefulSet, names(resource.metadata.name).database);
  const { metadata, spec } = statefulSet?.spec?.template ?? {};
  const steps = removeDataOwners(resource, claims, read);
  if (!spec || metadata?.annotations?.[SETTINGS_ANNOTATION] || resource.spec.suspend) return steps;
  // Its members lack the settings annotation, without which a new set-up alone would replace them.
  const { resources } = spec.containers.find(({ name }) => name === POSTGRES_CONTAINER) ?? {};
  const value = settingsDigest(readFacts(claims).settings?.image, resources);
  const members = readMembers(
    read.pods(),
    statefulSet,
    readPatroniState(() => undefined),
  );
  const due = members.filter(({ outdated, pod }) => !outdated && !pod.metadata.annotations?.[SETTINGS_ANNOTATION]);
  return [...steps, ...due.map(({ pod }) => ({ annotate: pod, key: SETTINGS_ANNOTATION, value }))];
}
