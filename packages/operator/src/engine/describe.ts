import { diffFields, type FieldChange, maskByKey, maskLiterals, maskValues } from '@berth/application';
import type { ConfigMap, KubeObject } from '@berth/kube';
import { BOOKKEEPING, isDependency, RELEASE_DIGEST } from '@berth/plan';

type Comparable = Pick<ConfigMap, 'data' | 'binaryData'> & { metadata: Partial<KubeObject['metadata']> };

// kubectl's annotation is a copy of the whole object, values and all.
const UNREPORTED = [...BOOKKEEPING, RELEASE_DIGEST, 'kubectl.kubernetes.io/last-applied-configuration'];

function comparable(object: KubeObject): Comparable {
  const { metadata, status: _, ...rest } = object as KubeObject & { status?: unknown };
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([key]) => !UNREPORTED.includes(key));
  const { labels = {}, ownerReferences = [] } = metadata;
  return { ...rest, metadata: { labels, annotations: Object.fromEntries(annotations), ownerReferences } };
}

function masked(object: Comparable): Comparable {
  const { data, binaryData, metadata } = object;
  if (!data && !binaryData) return maskLiterals(object);
  // A ConfigMap can be an external secret's target, and the annotations beside secret data can hold its salt.
  return {
    ...object,
    metadata: { ...metadata, annotations: maskValues(metadata.annotations ?? {}) },
    data: data && maskValues(data),
    binaryData: binaryData && maskValues(binaryData),
  };
}

/** The fields in which two versions of an object differ, with no secret value. */
export function describeChange(live: KubeObject, result: KubeObject): FieldChange[] {
  const [before, after] = [comparable(live), comparable(result)];
  if (isDependency(result)) return diffFields(before, after, maskByKey(maskLiterals({ before, after })));
  const hasData = [before, after].some(({ data, binaryData }) => data ?? binaryData);
  const show = (object: Comparable): Comparable => masked(hasData ? { ...object, data: object.data ?? {} } : object);
  return diffFields(before, after, { before: show(before), after: show(after) });
}
