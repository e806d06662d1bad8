import {
  ACTIONS,
  type ApplicationResource,
  discardable,
  findCondition,
  isRestoring,
  normalizeDatabase,
  originOfData,
  type RestoreStatus,
} from '@berth/application';
import type { Judge, Progress } from './follow.ts';

/** Of a dump, and with an archive also of a base backup. */
export function backupProgress(live: ApplicationResource, asked: ApplicationResource): Progress {
  const [now, before] = [live.status?.database, asked.status?.database];
  const { running, failure, lastFailure, lastSuccess, available = [] } = now?.backups ?? {};
  const ready = findCondition(live.status, 'DatabaseReady');
  if (running) return { waiting: 'The dump is being made.' };
  const isNewFailure = lastFailure !== before?.backups?.lastFailure || failure !== before?.backups?.failure;
  if (failure && isNewFailure) return { failed: `The dump failed: ${failure}` };
  if (lastSuccess === before?.backups?.lastSuccess)
    return ready?.status === 'False' ? { waiting: ready.message } : undefined;
  const { backups = [], backingUp, failure: unarchived } = now?.archive ?? {};
  const hasBase = !backingUp && backups.at(-1) !== before?.archive?.backups?.at(-1);
  if (!normalizeDatabase(live.spec.database).archive || hasBase) return { done: available[0] ?? '' };
  return unarchived && !backingUp
    ? { failed: `The dump ${available[0]} was made, but no base backup. ${unarchived}` }
    : { waiting: 'The base backup is being taken.' };
}

/** Until the database takes clients. A restored one may still be taking its first base backup. */
function readyProgress({ status }: ApplicationResource, done: string): Progress {
  const ready = findCondition(status, 'DatabaseReady');
  if (!ready) return undefined;
  if (ready.status === 'True') return { done };
  const stalled = findCondition(status, 'Stalled');
  // A cluster autoscaler cures Unschedulable by itself.
  const isHopeless = stalled?.reason === ready.reason && ready.reason !== 'Unschedulable';
  return isHopeless ? { failed: ready.message } : { waiting: ready.message };
}

const noLongerShown = ({ metadata }: ApplicationResource): string =>
  `That restore has ended, and the status no longer shows how. See: kubectl events -n ${metadata.namespace} --for application/${metadata.name}`;

const outcomeOf = ({ metadata }: ApplicationResource, { message, leftOut = [], undo }: RestoreStatus): string =>
  [
    message,
    ...leftOut.map((line) => `  ${line}`),
    ...(undo ? [`Undo: berth db restore ${metadata.name} ${undo} -n ${metadata.namespace}`] : []),
  ].join('\n');

/** Berth may have read a value just before it was changed. It then shows that in the status well within this. */
const OVERTAKEN_MS = 15_000;

/** Follows one request, also when another has taken its place in the annotation. */
export function restoreJudge(now = (): number => performance.now()): Judge {
  let own: RestoreStatus | undefined;
  let overtakenAt: number | undefined;
  return (live, asked) => {
    const [value, wanted] = [live, asked].map(({ metadata }) => metadata.annotations?.[ACTIONS.restore]);
    const { restore } = live.status?.database ?? {};
    if (restore && restore.request === wanted) {
      own = restore;
      if (own.phase === 'Failed') return { failed: own.message };
      if (own.phase === 'Succeeded') return readyProgress(live, outcomeOf(live, own));
      return { waiting: `${own.phase}: ${findCondition(live.status, 'Stalled')?.message ?? own.message}` };
    }
    if (own) return own.phase === 'Succeeded' ? { done: outcomeOf(live, own) } : { failed: noLongerShown(live) };
    if (value === wanted)
      return isRestoring(restore) ? { waiting: `Waiting for an earlier restore. ${restore?.message}` } : undefined;
    overtakenAt ??= now();
    return (value !== undefined && restore?.request === value) || now() - overtakenAt > OVERTAKEN_MS
      ? { failed: 'Someone else has changed delivion.io/restore, so this restore never began.' }
      : undefined;
  };
}

/** `before` shows the restore that the cancel is meant for. */
export function cancelProgress(live: ApplicationResource, before: ApplicationResource): Progress {
  const [restore, meant] = [live, before].map(({ status }) => status?.database?.restore);
  if (!restore || restore.request !== meant?.request) return { failed: noLongerShown(live) };
  if (restore.phase === 'Succeeded') return { failed: `It was too late. ${outcomeOf(live, restore)}` };
  return restore.phase === 'Failed' ? { done: restore.message } : { waiting: `${restore.phase}: ${restore.message}` };
}

export function discardProgress(live: ApplicationResource, asked: ApplicationResource): Progress {
  const [value, name = ''] = [live, asked].map(({ metadata }) => metadata.annotations?.[ACTIONS.discard]);
  if (!discardable(live).includes(name)) return { done: `Deleted ${name}.` };
  const { failure } = live.status?.database?.backups ?? {};
  if (failure?.startsWith(`The dump ${name} wasn't deleted`)) return { failed: failure };
  if (value !== name) return { failed: `Someone else has changed delivion.io/discard, and ${name} is still listed.` };
  return { waiting: `Waiting until ${name} is deleted.` };
}

export function copyProgress(live: ApplicationResource): Progress {
  const { name, namespace } = live.metadata;
  const { restore } = live.status?.database ?? {};
  if (restore?.phase === 'Failed') return { failed: `${restore.message} ${name} stays, and Berth tries again.` };
  if (originOfData(live) === 'retained')
    return { failed: `${name} got back the retained data of its name. To replace that, repeat this with --replace.` };
  const ready = readyProgress(live, `${namespace}/${name} has the data. ${restore && outcomeOf(live, restore)}`);
  return ready && 'done' in ready && isRestoring(restore) ? { waiting: `${restore?.message}` } : ready;
}
