import { ACTIONS, type ApplicationSpec, actorOf, type Trigger } from '@berth/application';
import type { Change } from '../engine/writer.ts';
import type { ReconcileResult } from '../reconcile.ts';
import type { Asked } from '../requests/ledger.ts';

/** What the watches have shown since an Application's last reconcile. */
export interface WatchedChanges {
  /** The spec before the edits that are not yet in the history. */
  previousSpec?: ApplicationSpec;
  /** The field manager of the last edit of the spec or of an action's annotation. */
  manager?: string;
  /** Set when the last edit of the spec was a rollback. */
  rolledBackTo?: string;
  /** The values that the actions' annotations have had, in order. */
  asked?: Asked[];
  trigger?: Trigger;
  /** The generation was there, not yet reconciled, when the operator started. */
  isLate?: boolean;
  /** The history doesn't know the health of the revision in use. */
  needsHealthRecord?: boolean;
}

export interface ReconcileCause extends WatchedChanges {
  revision?: 'created' | 'spec';
  /** The first reconcile since the operator started, so that what happened before is unknown. */
  isFirst: boolean;
  failedBefore?: boolean;
  /** The reason of the problem that has ended. */
  recoveredFrom?: string;
  /** No suspension, invalid spec or failed write kept Berth from applying the spec. */
  isComplete: boolean;
}

/** Whether the write gave the pod template a new value of the restart annotation. */
export const isRestart = ({ kind, drift, fields }: Change): boolean =>
  kind === 'Deployment' &&
  !drift &&
  fields.some(
    ({ path, after }) => path.startsWith('spec.template.metadata') && `${path} ${after}`.includes(ACTIONS.restart),
  );

/**
 * The trigger and the actor of a history entry. `hasProblem`: it reports a failure, or something that needs a person.
 */
export function explain(
  cause: ReconcileCause,
  { changes, failed, notes }: ReconcileResult,
  hasProblem: boolean,
): { trigger: Trigger; actor?: string } {
  const { revision, rolledBackTo, manager, asked, trigger, isFirst, failedBefore } = cause;
  const actor = manager && actorOf(manager);
  const wrote = changes.length > 0 || failed;
  if (revision) return { trigger: rolledBackTo ? 'rollback' : revision, actor };
  const configured = notes.find((note) => note.trigger === 'config');
  if (configured) return { trigger: 'config', actor: configured.actor };
  if (asked?.length || changes.some(isRestart)) return { trigger: 'action', actor };
  if (changes.some(({ recreated }) => recreated)) return { trigger: 'drift' };
  if (trigger && wrote) return { trigger };
  const undone = changes.find(({ drift }) => drift)?.drift;
  if (undone) return { trigger: 'drift', actor: undone.by && actorOf(undone.by) };
  if (isFirst && changes.some(({ action }) => action === 'created')) return { trigger: 'drift' };
  if (failedBefore && wrote) return { trigger: 'retry' };
  if (notes[0] && !(hasProblem && notes[0].isWarning)) return { trigger: notes[0].trigger };
  if (hasProblem) return { trigger: 'problem' };
  return { trigger: cause.recoveredFrom ? 'recovery' : 'progress' };
}
