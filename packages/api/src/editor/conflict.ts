import { hash } from 'node:crypto';
import {
  type ApplicationResource,
  type ApplicationSpec,
  diffFields,
  diffSpecs,
  type FieldChange,
  maskLiterals,
} from '@berth/application';
import type { ManagedFields } from '@berth/kube';
import { ApiError } from '../errors.ts';
import { authorsOf } from './authors.ts';
import { mergeSpecs, type Winner } from './merge.ts';

export interface Edit {
  base: ApplicationResource;
  draft: ApplicationResource;
  /** Put the user's changes on top of someone else's, instead of refusing. */
  overwrite?: boolean;
  /** Limits `overwrite` to the conflict with this `version`: whatever changed after it is a new conflict. */
  seen?: string;
  /** With `overwrite`: whose value stays where both changed one. Default: mine. */
  keep?: Winner;
  /** For the history, such as "generation 2". */
  rolledBackTo?: string;
}

/** The scale subresource records no time. The controller manager uses it only for an autoscaler. */
const isAutoscaler = ({ manager, subresource }: ManagedFields): boolean =>
  subresource === 'scale' && manager === 'kube-controller-manager';

function metadataChanges(...sides: [from: ApplicationResource, to: ApplicationResource]): FieldChange[] {
  const [before, after] = sides.map(({ metadata: { labels = {}, annotations = {} } }) => ({ labels, annotations }));
  return diffFields(before, after, maskLiterals({ before, after }), 'metadata');
}

/** The labels and annotations that both sides changed, to different values. Other tools write the rest all the time. */
function conflictingMetadata({ base, draft }: Edit, live: ApplicationResource): FieldChange[] {
  const [mine, disputed] = [metadataChanges(base, draft), metadataChanges(draft, live)];
  return metadataChanges(base, live).filter(({ path }) =>
    [mine, disputed].every((all) => all.some((each) => each.path === path)),
  );
}

/** Rejects a save over an edit by someone else that the user has not seen. An autoscaler's scaling doesn't count. */
export function assertNoConflict(edit: Edit, live: ApplicationResource): void {
  const { base, draft, overwrite, seen } = edit;
  if (overwrite && seen === undefined) return;
  const { uid, name, generation = 0, managedFields = [] } = live.metadata;
  const spec = managedFields.some(isAutoscaler) ? { ...live.spec, replicas: base.spec.replicas } : live.spec;
  const specChanged = diffFields(base.spec, spec).length > 0;
  const metadataConflicts = conflictingMetadata(edit, live);
  if (!specChanged && metadataConflicts.length === 0) return;
  const version = hash('sha256', JSON.stringify([uid, spec, metadataConflicts]));
  if (overwrite && seen === version) return;

  const merged = (winner: Winner): ApplicationSpec => mergeSpecs(base.spec, draft.spec, live.spec, winner);
  const isDisputed = ({ path }: FieldChange): boolean => metadataConflicts.some((each) => each.path === path);
  const disputed = [...metadataChanges(live, draft).filter(isDisputed), ...diffSpecs(merged('theirs'), merged('mine'))];
  const maps = ({ metadata: { labels, annotations } }: ApplicationResource): object | undefined =>
    metadataConflicts.length > 0 ? { labels, annotations } : undefined;
  const edits = base.metadata.uid === uid ? generation - (base.metadata.generation ?? 0) : undefined;
  const by = authorsOf({ metadata: maps(base), spec: base.spec }, { metadata: maps(live), spec }, live, edits);
  throw new ApiError('CONFLICT', `${by ?? 'Someone else'} changed ${name} while you were editing it.`, {
    conflict: { by, version, changes: [...metadataConflicts, ...diffSpecs(base.spec, live.spec)], disputed },
  });
}
