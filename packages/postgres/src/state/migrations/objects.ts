import { type ApplicationResource, names, normalizeDatabase } from '@berth/application';
import { type KubeObject, kinds } from '@berth/kube';
import { applicationOwners, type CacheReader, type Step } from '@berth/plan';
import { POSTGRES_CONTAINER, SCOPE_LABEL, SETTINGS_ANNOTATION } from '../../layout.ts';
import { IDENTITY_ANNOTATION, identityDigest } from '../../members/cloud-identity.ts';
import { readMembers } from '../../members/members.ts';
import { readPatroniState } from '../../members/patroni-state.ts';
import { settingsDigest } from '../../members/stateful-set.ts';
import { FACTS } from '../facts.ts';
import { readStored } from '../stored.ts';

/**
 * Version 0 applied `deletionPolicy: Delete` through owner references. They are removed even while the Application is
 * suspended or invalid, or the garbage collector would go by a policy that has changed since.
 */
function removeDataOwners({ metadata: { name, uid } }: ApplicationResource, read: CacheReader): Step[] {
  const { connectionSecret, adminSecret } = names(name);
  const edit = (live: KubeObject): KubeObject => ({
    ...live,
    metadata: { ...live.metadata, ownerReferences: undefined },
  });
  return [
    ...[connectionSecret, adminSecret].flatMap((secret) => read.get(kinds.secret, secret) ?? []),
    ...read.list(kinds.configMap).filter(({ metadata }) => metadata.labels?.[SCOPE_LABEL]),
    ...read.list(kinds.claim),
  ]
    .filter((object) => applicationOwners(object).some((owner) => owner.uid === uid))
    .map((object) => ({ update: object, edit }));
}

/** Its members lack the settings annotation, without which a new set-up alone would replace them. */
function annotateMembers(resource: ApplicationResource, read: CacheReader, image: string): Step[] {
  const statefulSet = read.get(kinds.statefulSet, names(resource.metadata.name).database);
  const { metadata, spec } = statefulSet?.spec?.template ?? {};
  if (!spec || metadata?.annotations?.[SETTINGS_ANNOTATION] || resource.spec.suspend) return [];
  const value = settingsDigest(image, spec.containers.find(({ name }) => name === POSTGRES_CONTAINER)?.resources);
  return readMembers(
    read.pods(),
    statefulSet,
    readPatroniState(() => undefined),
  )
    .filter(({ outdated, pod }) => !outdated && !pod.metadata.annotations?.[SETTINGS_ANNOTATION])
    .map(({ pod }) => ({ annotate: pod, key: SETTINGS_ANNOTATION, value }));
}

/** Members of earlier releases lack the digest. They get it in place, so that only a later change replaces them. */
function identitySteps({ metadata, spec }: ApplicationResource, read: CacheReader): Step[] {
  const name = names(metadata.name).database;
  const [account, statefulSet] = [read.get(kinds.serviceAccount, name), read.get(kinds.statefulSet, name)];
  if (!statefulSet || spec.suspend) return [];
  const wanted = normalizeDatabase(spec.database).pod?.serviceAccountAnnotations ?? {};
  // The spec may have changed while Berth was stopped.
  const applied = Object.keys(wanted).map((key) => [key, (account?.metadata.annotations ?? wanted)[key] ?? '']);
  const value = identityDigest(Object.fromEntries(applied) as Record<string, string>);
  return read
    .pods()
    .filter((pod) => pod.metadata.ownerReferences?.some(({ uid }) => uid === statefulSet.metadata.uid))
    .filter((pod) => !pod.metadata.annotations?.[IDENTITY_ANNOTATION])
    .map((pod) => ({ annotate: pod, key: IDENTITY_ANNOTATION, value }));
}

/** What a database's objects need before a plan is applied to them. That plan then stores the current version. */
export function migrationSteps(resource: ApplicationResource, read: CacheReader): Step[] {
  const { value, version } = readStored(FACTS, read.list(kinds.claim));
  const identity = identitySteps(resource, read);
  if (!value || version !== 0) return identity;
  return [...identity, ...removeDataOwners(resource, read), ...annotateMembers(resource, read, value.settings.image)];
}
