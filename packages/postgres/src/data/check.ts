import { GROUP, parseQuantity } from '@berth/application';
import type { Job } from '@berth/kube';
import { type Desired, desired, keyedHash } from '@berth/plan';
import { roomAdvice } from '../members/growth.ts';
import { primaryOf } from '../members/members.ts';
import type { Located } from '../messages/archive.ts';
import type { FoundDump } from '../messages/dumps.ts';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import { podSettings } from '../pods/pod-settings.ts';
import type { Operation, Source } from '../state/operation.ts';
import { renderLocateDumpJob, renderLocateJob } from './jobs.ts';
import { evictable, hasSwept, resolveKept, toKeep } from './kept.ts';
import { checkSource } from './live-import.ts';
import { type Context, failed, flushToken, type Progress } from './progress.ts';
import { checkUpgrade } from './upgrade.ts';

/** On a Job that repeats a failed search: the name of the first. */
const REPEATS = `${GROUP}/repeats`;
const RETRY_MS = { first: 15_000, longest: 600_000 };
/** For the candidate's WAL, and what candidate.py leaves the live data. */
const WAL_ROOM_BYTES = 192 * 2 ** 20;
/** How long the members get to archive their WAL and measure their room. */
const ANSWER_MS = 120_000;

export const purposeOf = (source: Source, { app, archives, salt, image, disksize }: Context): string =>
  keyedHash(salt, [source, archives, image, disksize, podSettings(app), app.database.pod?.serviceAccountAnnotations]);

/** A search that the spec asks for is repeated until it works. The last failure stands meanwhile. */
function withRepeats(
  first: Job,
  repeat: (after: Job) => Job,
  observed: Observed,
): { verdict: Job; objects: Desired[] } {
  const { name } = first.metadata;
  const live = observed.jobs.filter(({ metadata }) => [metadata.name, metadata.annotations?.[REPEATS]].includes(name));
  const endOf = (job: Job | undefined): number => Date.parse((job && jobState(job, observed).endedAt) ?? '');
  const ended = live.filter((job) => endOf(job)).sort((a, b) => endOf(a) - endOf(b));
  const last = ended.at(-1);
  if (!last)
    return { verdict: live[0] ?? first, objects: live[0] ? desired(live, 'leave') : desired([first], 'amend') };
  const kept = desired([...new Set([ended[0], last, ...live.filter((job) => !ended.includes(job))])], 'leave');
  const wait = Math.min(RETRY_MS.longest, Math.max(RETRY_MS.first, (endOf(last) - endOf(ended[0])) / 2));
  const isDue =
    jobState(last, observed).outcome === 'failed' && ended.length === live.length && observed.now > endOf(last) + wait;
  const next = repeat(last);
  next.metadata.annotations = { ...next.metadata.annotations, [REPEATS]: name };
  return { verdict: last, objects: [...kept, ...desired([isDue ? next : undefined], 'amend')] };
}

function locate<Result extends object>(
  operation: Operation,
  { observed }: Context,
  render: (purpose: unknown) => Job,
): Progress & { result?: Partial<Result> } {
  const first = render(operation.purpose ?? operation.id);
  const { verdict, objects } = operation.request
    ? { verdict: first, objects: desired([first], 'amend') }
    : withRepeats(first, ({ metadata }) => render(metadata.uid), observed);
  const { outcome, message, reason = 'RestoreFailed', podProblem, result } = jobState<Result>(verdict, observed);
  if (outcome === 'failed') return { objects, failure: { reason, message } };
  // Without its pod a Job has no result, so it is pruned and made again.
  return (outcome ?? result) ? { objects: result && objects, result } : { objects, problem: podProblem };
}

/** Whether the primary has yet to archive its WAL, and can. */
export function awaitsFlush(operation: Operation, { members }: Observed): boolean {
  const { recovery } = primaryOf(members)?.report ?? {};
  const { failure, backupFailure } = recovery?.archive ?? {};
  return !!recovery && !failure && !backupFailure && recovery.flushed?.token !== flushToken(operation);
}

function resolveTemplate({ what }: Operation, { template }: Observed): Progress {
  if (!template) return failed('The field restoreFrom no longer names a template.');
  if (!template.found) return template.failure ? failed(template.failure) : { waits: `Waiting until ${what} is made.` };
  const { host, recipe, database, bytes, madeAt } = template.found;
  return { done: { source: { template: { host, recipe, database } }, what: `${what}, as of ${madeAt}`, bytes } };
}

/** Turns `latest` and times into names, once. */
function resolve(operation: Operation, context: Context, isPatient: boolean): Progress {
  const { search, dump, upload, follow } = operation.source;
  if (follow) return checkSource(follow, context);
  const objects: Desired[] = [];
  if (search) {
    const used = [search.resume && context.archives.own, search.from && context.archives[search.from]];
    const failure = used.find((access) => access && !access.location)?.problem;
    if (failure) return { failure };
    const hasBegun = context.observed.jobs.some(
      ({ metadata }) => metadata.name === renderLocateJob(context, search, operation.id).metadata.name,
    );
    if (isPatient && search.from === 'own' && !hasBegun && awaitsFlush(operation, context.observed)) return {};
    const { result, ...progress } = locate<Located>(operation, context, (each) =>
      renderLocateJob(context, search, each),
    );
    const { found, resumes } = result ?? {};
    const what = resumes ? `the data that the archive of this name has, up to ${found?.until}` : operation.what;
    if (found) return { ...progress, done: { found, what, bytes: found.bytes } };
    if (!result || !(dump ?? operation.source.template)) return { ...progress, isEmpty: !!result };
    objects.push(...(progress.objects ?? []));
  }
  if (operation.source.template) return { ...resolveTemplate(operation, context.observed), objects };
  if (!dump) return { done: { bytes: upload?.bytes ?? 0 } };
  if (dump.application === context.app.name ? !context.observed.backupClaim : !context.observed.hasRestoreSource)
    return { ...failed(`The Application ${dump.application} has no dumps in this namespace.`), objects };
  const { result, ...progress } = locate<FoundDump>(operation, context, (each) =>
    renderLocateDumpJob(context, dump, each),
  );
  const { backup, bytes } = result ?? {};
  const what = `the dump ${backup}${dump.application === context.app.name ? '' : ` of ${dump.application}`}`;
  return {
    ...progress,
    objects: [...objects, ...(progress.objects ?? [])],
    done: backup ? { source: { dump: { ...dump, backup } }, what, bytes } : undefined,
  };
}

/** Every member needs the room, since each keeps its previous data and clones the new. */
function checkRoom(
  operation: Operation,
  bytes: number,
  { observed, disksize }: Context,
  isPatient: boolean,
): Progress | undefined {
  const { members, facts } = observed;
  const able = members.filter(({ running, generations }) => running && generations.kept);
  // Not the stored order, which can lag behind the facts. What they measured for an earlier one may be days old.
  const keep = toKeep(operation.previous?.name ?? '', operation, facts.kept);
  const measured = able.filter((member) => hasSwept(member, keep));
  if (isPatient && measured.length < able.length) return {};
  const free = Math.min(
    parseQuantity(disksize),
    ...measured.map(({ generations }) => generations.freeBytes ?? Infinity),
  );
  if (bytes <= free) return undefined;
  const evicts = evictable(facts.kept)?.name;
  if (evicts && isPatient) return { evicts };
  const [needed, left] = [bytes, free].map((each) => Math.round(each / 2 ** 20));
  return failed(
    `It needs ${needed} MiB beside the present data, and the volume has ${left} MiB free. ${roomAdvice(observed, 'disksize')}`,
  );
}

export function check(operation: Operation, context: Context): Progress {
  const { observed, imageProblem } = context;
  // One that the spec asks for has no record yet, so no member has an order to answer.
  const isPatient = !!operation.request && observed.now - Date.parse(operation.since) < ANSWER_MS;
  if (operation.source.kept) return resolveKept(operation.source.kept, observed, isPatient);
  if (operation.source.upgrade) return checkUpgrade(operation, context);
  const { done, ...progress } = resolve(operation, context, isPatient);
  if (!done) return progress;
  if (imageProblem) return imageProblem.state === 'stalled' ? failed(imageProblem.message) : progress;
  const bytes = Math.ceil(done.bytes ?? 0) + WAL_ROOM_BYTES;
  return { ...progress, ...(checkRoom(operation, bytes, context, isPatient) ?? { done: { ...done, bytes } }) };
}
