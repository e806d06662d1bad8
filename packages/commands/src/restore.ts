import {
  type ApplicationResource,
  describeLag,
  findCondition,
  isFromArchive,
  isRestoring,
  KEPT_DAYS,
  NO_UPGRADE,
  normalizeDatabase,
  notKept,
  parseRestoreRequest,
  type RestoreTarget,
  whyNotArchived,
} from '@berth/application';
import { actionCommand, requestProgress, withoutDatabase } from './action.ts';
import { type Asked, type Progress, UNSEEN } from './command.ts';

const RUNNING = 'A restore is running. Wait until it has ended, or cancel it.';

export function withoutBackup({ status }: ApplicationResource): string | undefined {
  const { archive, backups } = status?.database ?? {};
  return archive?.since || backups?.available?.length ? undefined : 'There is no backup yet.';
}

function isUpgradeDue({ spec, status }: ApplicationResource): boolean {
  return (normalizeDatabase(spec.database).version ?? 0) > (status?.database?.version ?? Infinity);
}

function whyNoTarget(live: ApplicationResource): string | undefined {
  const { restore: last, kept } = live.status?.database ?? {};
  if (isRestoring(last)) return RUNNING;
  return normalizeDatabase(live.spec.database).restoreFrom || kept?.length ? undefined : withoutBackup(live);
}

/** Why a restore in place can't be asked for now, as far as the Application itself shows. */
function whyNotRestorable(resource: ApplicationResource, value: string): string | undefined {
  const { archive, restoreFrom } = normalizeDatabase(resource.spec.database);
  const { restore: last, backups, members, kept = [], archive: archived } = resource.status?.database ?? {};
  const target = parseRestoreRequest(value);
  if (target.kind === 'invalid') return target.message;
  if (target.kind === 'cancel' && !isRestoring(last)) return 'No restore is running.';
  if (target.kind === 'cancel')
    return last?.request ? undefined : "A database's first fill can't be cancelled. Change or remove restoreFrom.";
  if (isRestoring(last)) return RUNNING;
  if (target.kind === 'import') return members?.length ? undefined : 'The database has not started. Wait until it has.';
  if (target.kind === 'upgrade') return isUpgradeDue(resource) ? undefined : NO_UPGRADE;
  if (target.kind === 'undo') return kept.some(({ name }) => name === target.name) ? undefined : notKept(target.name);
  if (target.kind === 'source') return restoreFrom ? undefined : 'The Application has no restoreFrom.';
  if (target.kind === 'dump')
    return restoreFrom || backups?.available?.includes(target.name) ? undefined : `There is no dump ${target.name}.`;
  if (!archive)
    return isFromArchive(restoreFrom) ? undefined : 'A restore to a time needs database.spec.archive. Name a dump.';
  return target.kind === 'time' ? whyNotArchived(archived, target.seconds) : undefined;
}

/** The name of the data from before the last restore that succeeded. */
export function undoTarget({ status }: ApplicationResource): string | undefined {
  const { restore: last, kept } = status?.database ?? {};
  return last?.phase === 'Succeeded' ? last.undo : kept?.[0]?.name;
}

export const UNLOGGED = 'Unlogged tables come back empty from an archive.';

function readsArchive({ spec, status }: ApplicationResource, target: RestoreTarget): boolean {
  if (target.kind === 'source') return isFromArchive(normalizeDatabase(spec.database).restoreFrom);
  if (target.kind === 'undo') return !!status?.database?.kept?.find(({ name }) => name === target.name)?.inArchiveOnly;
  return target.kind === 'time' || target.kind === 'latest';
}

/** What to know before asking for this value. `howToHold` is a sentence about the reader's own control. */
export function restoreConsequences(resource: ApplicationResource, value: string, howToHold: string): string[] {
  const request = parseRestoreRequest(value);
  if (request.kind === 'cancel' || request.kind === 'upgrade') return [];
  const kept = resource.status?.database?.kept?.find(({ name }) => request.kind === 'undo' && name === request.name);
  const back = `The database goes back to Postgres ${kept?.version}, and no longer has what was written since ${kept?.replacedAt}.`;
  return [
    ...(kept?.version && kept.version < (resource.status?.database?.version ?? 0) ? [back] : []),
    request.holds
      ? 'The app is stopped until the restore has ended.'
      : `The app keeps running, and what it writes up to the cut-over goes with the previous data. ${howToHold}`,
    request.skipsUndo
      ? "The previous data isn't kept, so this can't be undone."
      : `The previous data is kept for ${KEPT_DAYS} days, so this can be undone.`,
    ...(readsArchive(resource, request) ? [UNLOGGED] : []),
  ];
}

/** Until the database takes clients. A restored one may still be taking its first base backup. */
export function untilReady({ status }: ApplicationResource, done: Progress): Progress {
  const ready = findCondition(status, 'DatabaseReady');
  if (!ready) return UNSEEN;
  if (ready.status === 'True') return done;
  const isHopeless = status?.problems?.some(
    ({ severity, reason }) => severity === 'Stalled' && reason === ready.reason,
  );
  return { state: isHopeless ? 'failed' : 'waiting', message: ready.message };
}

export function restoreProgress(live: ApplicationResource, asked: Asked): Progress {
  const progress = requestProgress(live, asked);
  const { restore } = live.status?.database ?? {};
  const { request, phase, leftOut = [] } = restore ?? {};
  if (request !== asked.request?.value) return progress;
  if (progress.state === 'done')
    return untilReady(live, {
      ...progress,
      message: [progress.message, ...leftOut.map((line) => `  ${line}`)].join('\n'),
    });
  if (progress.state !== 'waiting') return progress;
  const lag = restore && describeLag(restore);
  // It goes on until someone cuts over.
  if (restore?.isCaughtUp && parseRestoreRequest(request ?? '').follows)
    return { state: 'done', message: `The copy follows its source. ${lag}` };
  return {
    ...progress,
    message: `${phase}: ${findCondition(live.status, 'Stalled')?.message ?? progress.message} ${lag ?? ''}`.trim(),
  };
}

export const restore = actionCommand('restore', {
  needs: 'Give a time or the name of a dump',
  whyNot: (live, _, value) =>
    withoutDatabase(live) ?? (value === undefined ? whyNoTarget(live) : whyNotRestorable(live, value)),
  withdraws: (value) => parseRestoreRequest(value).kind === 'cancel',
  progress: restoreProgress,
});
