import { type ApplicationResource, GROUP, names, normalizeDatabase } from '@berth/application';
import { kinds } from '@berth/kube';
import { type CacheReader, digest, type Step } from '@berth/plan';

/** On a member's pod: a digest of `serviceAccountAnnotations`. A cloud acts on those only when a pod is created. */
export const IDENTITY_ANNOTATION = `${GROUP}/identity`;

export const identityDigest = (annotations: Record<string, string> = {}): string =>
  digest(Object.entries(annotations).sort(([a], [b]) => (a < b ? -1 : 1)));

/** Members of earlier releases lack the digest. They get it in place, so that only a later change replaces them. */
export function identitySteps({ metadata, spec }: ApplicationResource, read: CacheReader): Step[] {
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
