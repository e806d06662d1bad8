import { hash } from 'node:crypto';
import { type ApplicationResource, actorOf, diffFields, diffSpecs, type FieldChange } from '@berth/application';
import type { ManagedFields } from '@berth/kube';
import { ApiError } from '../errors.ts';

export interface Edit {
  base: ApplicationResource;
  draft: ApplicationResource;
  /** Put the user's changes on top of someone else's, instead of refusing. */
  overwrite?: boolean;
  /** Limits `overwrite` to the conflict with this `version`: whatever changed after it is a new conflict. */
  seen?: string;
  /** For the history, such as "generation 2". */
  rolledBackTo?: string;
}

const owns = (section: 'f:spec' | 'f:metadata', { fieldsV1 = {} }: ManagedFields): boolean => section in fieldsV1;

/** The scale subresource records no time. The controller manager uses it only for an autoscaler. */
const isAutoscaler = ({ manager, subresource }: ManagedFields): boolean =>
  subresource === 'scale' && manager === 'kube-controller-manager';

/** The labels and annotations that both sides changed, to different values. Other tools write the rest all the time. */
function conflictingMetadata({ base, draft }: Edit, live: ApplicationResource): FieldChange[] {
  const changesTo = (from: ApplicationResource, to: ApplicationResource): FieldChange[] =>
    (['labels', 'annotations'] as const).flatMap((map) =>
      diffFields(from.metadata[map] ?? {}, to.metadata[map] ?? {}, undefined, `metadata.${map}`),
    );
  const [mine, disputed] = [changesTo(base, draft), changesTo(draft, live)];
  return changesTo(base, live).filter(({ path }) =>
    [mine, disputed].every((all) => all.some((each) => each.path === path)),
  );
}

/** Rejects a save over an edit by someone else that the user has not seen. An autoscaler's scaling doesn't count. */
export function assertNoConflict(edit: Edit, live: ApplicationResource): void {
  const { base, overwrite, seen } = edit;
  if (overwrite && seen === undefined) return;
  const { uid, name, managedFields = [] } = live.metadata;
  const spec = managedFields.some(isAutoscaler) ? { ...live.spec, replicas: base.spec.replicas } : live.spec;
  const specChanged = diffFields(base.spec, spec).length > 0;
  const metadataConflicts = conflictingMetadata(edit, live);
  if (!specChanged && metadataConflicts.length === 0) return;
  const version = hash('sha256', JSON.stringify([uid, spec, metadataConflicts]));
  if (overwrite && seen === version) return;

  const latest = managedFields
    .filter((editor) => owns(specChanged ? 'f:spec' : 'f:metadata', editor) && !isAutoscaler(editor))
    .sort(({ time: a = '~' }, { time: b = '~' }) => (a < b ? -1 : Number(a > b)))
    .at(-1)?.manager;
  const by = latest && actorOf(latest);
  throw new ApiError('CONFLICT', `${by ?? 'Someone else'} changed ${name} while you were editing it.`, {
    conflict: { by, version, changes: [...metadataConflicts, ...diffSpecs(base.spec, live.spec)] },
  });
}
