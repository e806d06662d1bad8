import { differ } from '@berth/application';
import type { KubeObject } from '@berth/kube';
import { BOOKKEEPING, digest, isDependency, readStamp } from '@berth/plan';
import { attributionOf, withGiven } from './attribution.ts';
import { childKindOf } from './child-kinds.ts';
import { contains, valueAt } from './field-path.ts';

/** The desired object, with what the cluster gave the live one. */
export function merged(desired: KubeObject, live: KubeObject, given = attributionOf(live).given): KubeObject {
  const body = withGiven(desired, given);
  return childKindOf(desired).carryOver?.(body, live) ?? body;
}

function metadataOf({ metadata: { labels = {}, annotations = {}, ownerReferences = [] } }: KubeObject): unknown {
  const compared = Object.entries(annotations).filter(([key]) => !BOOKKEEPING.includes(key));
  return { labels, annotations: Object.fromEntries(compared), owners: ownerReferences.map(({ uid }) => uid) };
}

/** Whether no one has edited the object since Berth wrote the desired state with this hash. */
export function isInSync(live: KubeObject, desired: KubeObject, hash: string): boolean {
  const stamp = readStamp(live);
  if (stamp?.hash !== hash) return false;
  const [body, kind] = [merged(desired, live), childKindOf(desired)];
  if (differ(metadataOf(live), metadataOf(body))) return false;
  if (kind.content) return !differ(kind.content(live), kind.content(body));
  const { generation = 0 } = live.metadata;
  // A stamp that is ahead would hide the next edit.
  if (stamp.generation >= generation) return stamp.generation === generation;
  // The generation also rises with what controllers add. Writing after each of them would be a fight.
  const { edits, isTracked } = attributionOf(live);
  return isTracked && contains(live, body) && edits.every((path) => !differ(valueAt(live, path), valueAt(body, path)));
}

function fingerprint(live: KubeObject): string {
  const { generation, annotations } = live.metadata;
  return digest([generation, annotations, metadataOf(live), !isDependency(live) && childKindOf(live).content?.(live)]);
}

/** The results of Berth's writes in which a mutating webhook changed a rendered field. It would do so again. */
export class DriftExceptions {
  readonly #acceptedMutations = new Map<string, string>();

  acceptMutation(result: KubeObject): void {
    this.#acceptedMutations.set(`${result.kind}/${result.metadata.name}`, fingerprint(result));
  }

  isMutationAccepted(live: KubeObject): boolean {
    const accepted = this.#acceptedMutations.get(`${live.kind}/${live.metadata.name}`);
    return accepted !== undefined && accepted === fingerprint(live);
  }
}
