import { ACTIONS, ALL_ACTIONS, type ApplicationResource, EDIT_NOTE, KIND, readEditNote } from '@berth/application';
import type { Change, Deployment, KubeObject, Priority, WorkQueue } from '@berth/kube';
import { digest } from '@berth/plan';
import { writerOf } from './cache/trim.ts';
import type { Worker } from './worker.ts';

function routeApplication(
  key: string,
  { before, after, final }: Change<ApplicationResource>,
  worker: Worker,
): Priority {
  const isSame = before?.metadata.uid === after?.metadata.uid;
  if (before && !isSame) worker.deleted({ cached: before, final });
  if (!before || !after || !isSame) return 'normal';
  const edited = before.metadata.generation !== after.metadata.generation;
  const isNew = (annotation: string): boolean =>
    before.metadata.annotations?.[annotation] !== after.metadata.annotations?.[annotation];
  const touched = ALL_ACTIONS.filter((action) => isNew(ACTIONS[action]));
  if (!edited && touched.length === 0) return 'idle';
  const watched = worker.changesOf(key);
  const note = edited && isNew(EDIT_NOTE) ? readEditNote(after) : undefined;
  watched.manager = note?.manager ?? writerOf(after, before);
  if (edited) {
    watched.previousSpec ??= before.spec;
    watched.rolledBackTo = note?.rolledBackTo;
  }
  // Removing an action's annotation asks for nothing.
  for (const action of touched) {
    const value = after.metadata.annotations?.[ACTIONS[action]];
    if (value) (watched.asked ??= []).push({ action, value });
  }
  return 'urgent';
}

/** Whether only the Deployment controller has written to it, which never changes the generation, labels or owners. */
function isProgress(before: Deployment, after: Deployment): boolean {
  const fingerprint = ({ metadata }: Deployment): string =>
    digest([metadata.generation, metadata.labels, metadata.ownerReferences]);
  return fingerprint(before) === fingerprint(after);
}

/** The controller writes this halfway through a sync. Its next status follows, with the new `observedGeneration`. */
const isInterim = ({ metadata, status }: Deployment): boolean =>
  status?.observedGeneration !== metadata.generation &&
  !!status?.conditions?.some(({ reason }) => reason === 'NewReplicaSetCreated');

/** Undefined for a change that needs no reconcile. */
function routeChild({ before, after }: Change<KubeObject>): Priority | undefined {
  if ((after ?? before)?.kind === 'Pod') return 'idle';
  if (!before || after?.kind !== 'Deployment') return before ? 'normal' : 'idle';
  if (!isProgress(before, after)) return 'urgent';
  return isInterim(after) ? undefined : 'idle';
}

/** Edits go first, then new Applications and repairs, and last what can only change a status. */
export function route(key: string, change: Change<KubeObject>, to: { worker: Worker; queue: WorkQueue }): void {
  const isApplication = (change.after ?? change.before)?.kind === KIND;
  const priority = isApplication
    ? routeApplication(key, change as Change<ApplicationResource>, to.worker)
    : routeChild(change);
  // Our own write triggers no reconcile, unless its response also shows someone else's edit of the Application.
  if (priority && (!change.own || (isApplication && priority === 'urgent'))) to.queue.add(key, priority);
}
