import { type Application, GROUP } from '@berth/application';
import type { KubeObject } from '@berth/kube';

type Maps = Pick<KubeObject['metadata'], 'labels' | 'annotations'>;

/** On an object that others write to as well: the common labels and annotations to remove when the spec drops them. */
const COMMON_KEYS = `${GROUP}/common`;

/** The metadata of an object or a pod, over `commonLabels` and `commonAnnotations`. */
export function withCommon<T extends Maps>({ commonLabels, commonAnnotations }: Application, own: T): T {
  // An Application without them renders as it always has, key order included, so that its stamps still match.
  return {
    ...own,
    ...(commonLabels && { labels: { ...commonLabels, ...own.labels } }),
    ...(commonAnnotations && { annotations: { ...commonAnnotations, ...own.annotations } }),
  };
}

export function withCommonKeys(object: KubeObject, app: Application): KubeObject {
  const { metadata } = object;
  const keys = (section: keyof Maps, common: Record<string, string> = {}): string[] =>
    Object.keys(common).flatMap((key) => (metadata[section]?.[key] === common[key] ? `${section}:${key}` : []));
  const listed = [...keys('labels', app.commonLabels), ...keys('annotations', app.commonAnnotations)].join();
  return listed
    ? { ...object, metadata: { ...metadata, annotations: { ...metadata.annotations, [COMMON_KEYS]: listed } } }
    : object;
}

export function withoutCommon({ metadata }: KubeObject): Maps {
  const listed = [`annotations:${COMMON_KEYS}`, ...(metadata.annotations?.[COMMON_KEYS]?.split(',') ?? [])];
  const others = (section: keyof Maps): Record<string, string> =>
    Object.fromEntries(
      Object.entries(metadata[section] ?? {}).filter(([key]) => !listed.includes(`${section}:${key}`)),
    );
  return { labels: others('labels'), annotations: others('annotations') };
}
