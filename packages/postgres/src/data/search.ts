import { type Application, GROUP, parseQuantity } from '@berth/application';
import type { Job } from '@berth/kube';
import { type ConditionFinding, type Desired, desired, digest, keyedHash, type Readiness, stalled } from '@berth/plan';
import type { Archives } from '../archive/location.ts';
import { primaryOf } from '../members/members.ts';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import { renderLocateJob } from './jobs.ts';
import type { Found } from './record.ts';
import type { Request, Search } from './request.ts';

export interface SearchInputs {
  archives: Archives;
  salt: string;
  /** It has pgBackRest. */
  image: string;
  disksize: string;
}

/** Without `found`, `isEmpty` or `failure`, it is still running. */
export interface SearchPlan {
  jobs: Desired[];
  found?: Found;
  /** `found` is the Application's own latest data. */
  resumes?: boolean;
  /** The Application has no archive of its own yet. */
  isEmpty?: boolean;
  failure?: ConditionFinding;
  podProblem?: Readiness;
  /** For the primary: archive the WAL up to now. */
  flush?: string;
}

/** On a Job that repeats a failed search: the name of the first. */
const REPEATS = `${GROUP}/repeats`;
const RETRY_MS = { first: 15_000, longest: 600_000 };
// What scripts/jobs/replay.py wants free besides.
const WAL_ROOM_BYTES = 128 * 2 ** 20;

export const searchDigest = (search: Search | undefined, { archives, salt, image, disksize }: SearchInputs): string =>
  keyedHash(salt, [search, archives, image, disksize]);

function lacksRoom({ bytes }: Found, freeBytes: number): string | undefined {
  const [needed, free] = [bytes + WAL_ROOM_BYTES, freeBytes].map((each) => Math.round(each / 2 ** 20));
  return bytes + WAL_ROOM_BYTES > freeBytes
    ? `It needs ${needed} MiB beside the present data, and the volume has ${free} MiB free. Raise disksize.`
    : undefined;
}

/** A search that the spec asks for is repeated until it works. The last failure stands meanwhile. */
function withRepeats(first: Job, repeat: (after: Job) => Job, observed: Observed): { verdict: Job; jobs: Desired[] } {
  const { name } = first.metadata;
  const live = observed.jobs.filter(({ metadata }) => [metadata.name, metadata.annotations?.[REPEATS]].includes(name));
  const endOf = (job: Job | undefined): number => Date.parse((job && jobState(job, observed).endedAt) ?? '');
  const ended = live.filter((job) => endOf(job)).sort((a, b) => endOf(a) - endOf(b));
  const last = ended.at(-1);
  if (!last) return { verdict: live[0] ?? first, jobs: live[0] ? desired(live, 'leave') : desired([first], 'amend') };
  const kept = desired([...new Set([ended[0], last, ...live.filter((job) => !ended.includes(job))])], 'leave');
  const wait = Math.min(RETRY_MS.longest, Math.max(RETRY_MS.first, (endOf(last) - endOf(ended[0])) / 2));
  const isDue =
    jobState(last, observed).outcome === 'failed' && ended.length === live.length && observed.now > endOf(last) + wait;
  const next = repeat(last);
  next.metadata.annotations = { ...next.metadata.annotations, [REPEATS]: name };
  return { verdict: last, jobs: [...kept, ...desired([isDue ? next : undefined], 'amend')] };
}

export function planSearch(
  app: Application,
  observed: Observed,
  { request, search, saves }: Request & { search: Search },
  inputs: SearchInputs,
): SearchPlan {
  const used = [search.resume && inputs.archives.own, search.from && inputs.archives[search.from]];
  const failure = used.find((access) => access && !access.location)?.problem;
  if (failure) return { jobs: [], failure };

  const primary = primaryOf(observed.members);
  const { flushed, archive } = primary?.report.recovery ?? {};
  const flush = request === undefined ? undefined : digest(request);
  const first = renderLocateJob(app, inputs.image, search, [request, searchDigest(search, inputs)]);
  const exists = observed.jobs.some(({ metadata }) => metadata.name === first.metadata.name);
  const isArchiving = app.database.archive && primary && !archive?.failure && !archive?.backupFailure;
  if (saves && isArchiving && flushed?.token !== flush && !exists) return { jobs: [], flush };

  const { verdict, jobs } = request
    ? { verdict: first, jobs: desired([first], 'amend') }
    : withRepeats(first, ({ metadata }) => renderLocateJob(app, inputs.image, search, metadata.uid), observed);
  const { outcome, message, podProblem, result } = jobState<Pick<SearchPlan, 'found' | 'resumes'>>(verdict, observed);
  if (outcome !== 'succeeded')
    return { jobs, flush, podProblem, failure: outcome && stalled('RestoreFailed', message) };
  if (!result) return { jobs: [], flush };
  const { found, resumes } = result;
  const free = Math.min(parseQuantity(inputs.disksize), (flushed?.token === flush && flushed?.freeBytes) || Infinity);
  const cramped = found && lacksRoom(found, free);
  return cramped ? { jobs, failure: stalled('RestoreFailed', cramped) } : { jobs, found, resumes, isEmpty: !found };
}
