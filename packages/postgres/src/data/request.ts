import {
  type Application,
  isFromArchive,
  LONGEST_RESTORE_REQUEST,
  parseRestoreRequest,
  type RestoreFrom,
  type RestoreTarget,
} from '@berth/application';
import { digest } from '@berth/plan';
import { resumeOf } from '../archive/resume.ts';
import { backupRecord } from '../dumps/backups.ts';
import type { Which } from '../messages/archive.ts';
import type { Observed } from '../observe.ts';
import { hasNewRestoreRequest } from './fill.ts';
import type { LostData } from './lost-data.ts';
import type { Restore } from './record.ts';

/** What scripts/jobs/locate.py looks for. */
export interface Search {
  /** First, the latest of the Application's own archive. */
  resume?: { restoreFrom?: string; ignoreUntil?: number };
  from?: Which;
  /** In seconds. Default: the latest. */
  time?: number;
}

/** A restore that has not begun. It has a search, a dump or a refusal. */
export interface Request extends Pick<Restore, 'request' | 'what' | 'dump' | 'settlesRestoreFrom' | 'saves'> {
  search?: Search;
  refusal?: string;
}

const MOST_HANDLED = 50;
const CLOCK_SKEW_SECONDS = 60;

/** The database has no data, and none is being made. */
export const isUnfilled = ({ claims, facts, hasData }: Observed): boolean =>
  !hasData && (claims.length === 0 || facts.unfilled === true);

/** The annotation's value, unless it has been acted on, or was there when the Application was created. */
export function newRequestValue(app: Application, observed: Observed): string | undefined {
  const { facts, claims } = observed;
  const value = app.actions.restore;
  const canAct = facts.application?.uid === app.uid && claims.length > 0 && !isUnfilled(observed);
  return value && canAct && !facts.restoresHandled?.includes(digest(value)) ? value : undefined;
}

/** All are remembered, since a GitOps tool puts an earlier value back after someone has set another. */
export function withHandled({ actions: { restore } }: Application, handled: string[] = []): string[] | undefined {
  const all = restore && !handled.includes(digest(restore)) ? [...handled, digest(restore)] : handled;
  // The first may be the manifest's.
  return all.length > MOST_HANDLED ? all.toSpliced(1, 1) : all.length > 0 ? all : undefined;
}

const sourceName = ({ namespace, application }: RestoreFrom): string =>
  [namespace, application].filter(Boolean).join('/');

function fromArchive(from: Which, data: string, target: RestoreTarget, now: number): Request {
  if (target.kind === 'invalid') return { what: `the ${data}`, refusal: target.message };
  if (target.kind !== 'time') return { what: `the latest ${data}`, search: { from } };
  const what = `the ${data} as of ${new Date(target.seconds * 1000).toISOString().replace('.000', '')}`;
  return target.seconds > now / 1000 + CLOCK_SKEW_SECONDS
    ? { what, refusal: 'That time is in the future.' }
    : { what, search: { from, time: target.seconds } };
}

function fromSource(from: RestoreFrom, { hasRestoreSource, now }: Observed, instead?: RestoreTarget): Request {
  const { application, backup, time = 'latest' } = from;
  const target = instead ?? (isFromArchive(from) ? parseRestoreRequest(time) : undefined);
  if (target && target.kind !== 'dump') return fromArchive('source', `data of ${sourceName(from)}`, target, now);
  const name = target?.name ?? backup ?? 'latest';
  const what = `the ${name === 'latest' ? 'latest dump' : `dump ${name}`} of ${application}`;
  return hasRestoreSource && !from.namespace
    ? { what, dump: { application, backup: name } }
    : { what, refusal: `The Application ${application} has no dumps in this namespace.` };
}

function readAnnotation(app: Application, observed: Observed, target: RestoreTarget): Request {
  const { archive, restoreFrom } = app.database;
  const refused = (refusal: string): Request => ({ what: 'the data', refusal });
  if (observed.claims.some(({ metadata }) => metadata.deletionTimestamp))
    return refused("A member's claim was deleted, and would go with its pod. Replace that member first.");
  if (target.kind === 'invalid') return refused(`delivion.io/restore can't be read. ${target.message}`);
  if (target.kind === 'source')
    return restoreFrom
      ? { ...fromSource(restoreFrom, observed), settlesRestoreFrom: true }
      : refused('The Application has no restoreFrom.');
  if (target.kind === 'dump') {
    const { available = [] } = backupRecord(observed);
    if (available.includes(target.name))
      return { what: `the dump ${target.name}`, dump: { application: app.name, backup: target.name } };
    if (restoreFrom && restoreFrom.application !== app.name) return fromSource(restoreFrom, observed, target);
    return refused(`There is no dump ${target.name}. status.database.backups lists those that there are.`);
  }
  if (archive) return fromArchive('own', 'data', target, observed.now);
  return restoreFrom && isFromArchive(restoreFrom)
    ? fromSource(restoreFrom, observed, target)
    : refused('A restore to a time needs database.spec.archive. Name a dump.');
}

/** For a database without data. */
function readSpec(app: Application, observed: Observed): Request | undefined {
  const { archive, restoreFrom } = app.database;
  const isNew = hasNewRestoreRequest(app, observed) || isUnfilled(observed);
  const source = isNew && restoreFrom && isFromArchive(restoreFrom) ? fromSource(restoreFrom, observed) : undefined;
  if (!archive || source?.refusal) return source && { ...source, settlesRestoreFrom: true };
  const resume = resumeOf(app, isNew);
  return { what: source?.what ?? '', search: { resume, ...source?.search }, settlesRestoreFrom: true };
}

export function readRequest(app: Application, observed: Observed, lost: LostData | undefined): Request | undefined {
  const value = newRequestValue(app, observed);
  const target = value === undefined ? undefined : parseRestoreRequest(value);
  if (target && target.kind !== 'cancel') {
    const request = value?.slice(0, LONGEST_RESTORE_REQUEST);
    return { ...readAnnotation(app, observed, target), request, saves: !target.skipsUndo && !lost };
  }
  return isUnfilled(observed) || (lost && !lost.startsEmpty) ? readSpec(app, observed) : undefined;
}
