import { LABELS, OPERATOR_MANAGER } from '@berth/application';
import { isKubeError, type KubeClient, type KubeObject, type ManagedFields } from '@berth/kube';
import { formatStamp, readStamp, STAMP } from '@berth/plan';
import { type Attribution, attributionOf, managedByBerth } from './attribution.ts';
import { childKindOf } from './child-kinds.ts';
import { merged } from './drift.ts';
import { contains, valueAt } from './field-path.ts';

const AS_OPERATOR = { fieldManager: OPERATOR_MANAGER };

export function stamped<T extends KubeObject>(object: T, hash: string, generation: number): T {
  const { labels = {}, annotations } = object.metadata;
  const [application = '', component = ''] = [labels[LABELS.application], labels[LABELS.component]];
  const stamp = formatStamp({ application, component, hash, generation });
  return { ...object, metadata: { ...object.metadata, annotations: { ...annotations, [STAMP]: stamp } } };
}

export const create = (client: KubeClient, body: KubeObject): Promise<KubeObject> =>
  client.create(childKindOf(body).kind, body, AS_OPERATOR);

export const put = (client: KubeClient, body: KubeObject): Promise<KubeObject> =>
  client.replace(childKindOf(body).kind, body, AS_OPERATOR);

export const remove = (client: KubeClient, live: KubeObject, kind = childKindOf(live).kind): Promise<boolean> =>
  client.delete(kind, live.metadata, { preconditions: { uid: live.metadata.uid } });

export const firstGeneration = (object: KubeObject): number => (childKindOf(object).content ? 0 : 1);

/**
 * The generation that a PUT will produce. A Deployment's also rises with its annotations, and so with every new stamp.
 * In doubt it is the lower one, since only a stamp that is ahead can hide an edit.
 */
function nextGeneration(live: KubeObject, desired: KubeObject, hash: string): number {
  const { generation = 0 } = live.metadata;
  if (childKindOf(live).content) return 0;
  if (live.kind === 'Deployment') return generation + 1;
  const stamp = readStamp(live);
  if (stamp?.hash === hash && stamp.generation >= generation) return generation;
  const isEdited = attributionOf(live).edits.some(([field]) => field === 'spec');
  const hasSpec = contains(valueAt(live, ['spec']), valueAt(merged(desired, live), ['spec']));
  return hasSpec && !isEdited ? generation : generation + 1;
}

/** What admission would give the object if it were created now. */
async function givenOnCreate(client: KubeClient, desired: KubeObject): Promise<Attribution['given']> {
  const { name, ...metadata } = desired.metadata;
  const trial = { ...desired, metadata: { ...metadata, name: `${name}-dry-run` } };
  const created = await client
    .create(childKindOf(desired).kind, trial, { ...AS_OPERATOR, dryRun: true })
    // A validating webhook may refuse a second object for the same host.
    .catch((error: unknown) => (isKubeError(error, 400, 403, 409, 422) ? undefined : Promise.reject(error as Error)));
  return created ? attributionOf(created).given : [];
}

async function withBerthAsManager(client: KubeClient, desired: KubeObject): Promise<ManagedFields[]> {
  // The cache has only an outline of them.
  const untrimmed = await client.get(childKindOf(desired).kind, desired.metadata);
  return [...(untrimmed?.metadata.managedFields ?? []), managedByBerth(desired)];
}

/** A PUT of the whole object, since only that removes what a person has added. */
export async function replace(
  client: KubeClient,
  live: KubeObject,
  desired: KubeObject,
  hash: string,
): Promise<KubeObject> {
  const rules = childKindOf(desired);
  if (rules.mustRecreate?.(desired, live)) {
    await remove(client, live);
    return create(client, stamped(desired, hash, firstGeneration(desired)));
  }
  const { isRestored, given: kept } = attributionOf(live);
  const losesDefault = rules.losesDefault?.(merged(desired, live), live);
  const given = losesDefault ? [...kept, ...(await givenOnCreate(client, desired))] : kept;
  const managedFields = isRestored ? await withBerthAsManager(client, desired) : undefined;
  const { uid, resourceVersion, finalizers } = live.metadata;
  const expected = nextGeneration(live, desired, hash);
  const write = (fields: Attribution['given']): Promise<KubeObject> => {
    const body = merged(desired, live, fields);
    const metadata = { ...body.metadata, uid, resourceVersion, finalizers, managedFields };
    return put(client, stamped({ ...body, metadata }, hash, expected));
  };
  const result = await write(given).catch((error: unknown) => {
    // What the cluster gave may not fit the new spec, as a mount of a volume that is gone. The spec wins.
    const ofMetadata = given.filter(({ path }) => path[0] === 'metadata');
    if (!isKubeError(error, 422) || ofMetadata.length === given.length) throw error;
    return write(ofMetadata);
  });
  const { generation = 0 } = result.metadata;
  if (rules.content || generation === expected) return result;
  return put(client, stamped(result, hash, result.kind === 'Deployment' ? generation + 1 : generation));
}
