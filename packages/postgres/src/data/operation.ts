import { type Application, parseRestoreRequest, type RestoreStatus } from '@berth/application';
import {
  type ConditionFinding,
  type Desired,
  desired,
  digest,
  type Finding,
  progressing,
  type Readiness,
  stalled,
} from '@berth/plan';
import { primaryOf } from '../members/members.ts';
import type { Observed } from '../observe.ts';
import { describeRestore, FIRST_GENERATION, isActive, type Restore, type RestoreStep } from './record.ts';
import { isUnfilled, newRequestValue, type Request } from './request.ts';
import { planSearch, type SearchInputs, type SearchPlan, searchDigest } from './search.ts';
import { advance, enter, giveUp, jobOf, type StepInputs } from './steps.ts';

export interface RecoveryPlan {
  /** As it is to be recorded. */
  restore?: Restore;
  jobs: Desired[];
  /** The annotation's value has yet to be acted on. */
  isRequestOpen?: boolean;
  /** No database may be made, and no loss declared: the archive may have the data. */
  withholdsDatabase?: boolean;
  /** The archive has data for a database without volumes. What is left of Patroni's state has to go first. */
  replacesLostData?: boolean;
  checking?: RestoreStatus;
  readiness?: Readiness;
  flush?: { token: string; disconnect?: boolean };
  notes?: Finding[];
}

export interface RecoveryInputs extends StepInputs {
  request?: Request;
  search: SearchInputs;
}

const RETRY_AFTER_MS = 120_000;
const MINUTE = 60_000;
const CANCEL = 'To go back, set delivion.io/restore to cancel.';

/** Jobs take as long as the data is large. */
const DEADLINES: Partial<Record<RestoreStep, number>> = { save: 720, replay: 720, fill: 720 };

function planActive(app: Application, before: Restore, observed: Observed, inputs: StepInputs): RecoveryPlan {
  const value = newRequestValue(app, observed);
  const isCancelled = value !== undefined && parseRestoreRequest(value).kind === 'cancel';
  const { restore, problem } = isCancelled
    ? { restore: giveUp(before, observed.now, 'It was cancelled.'), problem: undefined }
    : advance(app, before, observed, inputs);
  return { ...planStep(app, restore, inputs.image, problem), isRequestOpen: value !== undefined && !isCancelled };
}

function planStep(app: Application, restore: Restore, image: string, problem?: Readiness): RecoveryPlan {
  const { step, generation, previous } = restore;
  const message = describeRestore(restore);
  if (step === 'succeeded') return { restore, jobs: [], notes: [{ reason: 'Restored', message }] };
  if (step === 'failed')
    return { restore, jobs: [], readiness: previous ? undefined : stalled('RestoreFailed', message) };
  const advice = `See the events of the database's pods and Jobs. ${previous ? CANCEL : ''}`.trim();
  return {
    restore,
    jobs: desired([jobOf(app, restore, image)], 'amend'),
    flush: step === 'save' && app.database.archive ? { token: generation, disconnect: true } : undefined,
    readiness: problem
      ? { ...problem, message: `${message} ${problem.message} ${previous ? CANCEL : ''}`.trim() }
      : { ...progressing('Restoring', message), deadline: { ms: (DEADLINES[step] ?? 15) * MINUTE, advice } },
  };
}

function newRecord(app: Application, observed: Observed, { search: _, refusal: __, ...request }: Request): Restore {
  const { now, facts } = observed;
  const startedAt = new Date(now).toISOString().replace(/\.\d+Z$/, 'Z');
  return {
    ...request,
    step: isUnfilled(observed) ? 'stop' : 'hold',
    since: startedAt,
    startedAt,
    generation: `${startedAt.replaceAll(/[-:]/g, '')}-${digest([app.uid, request]).slice(0, 4)}`,
    previous: isUnfilled(observed) ? undefined : { generation: facts.generation ?? FIRST_GENERATION },
  };
}

function checking(
  { request, what }: Request,
  { podProblem }: SearchPlan,
): Pick<RecoveryPlan, 'checking' | 'readiness'> {
  const message = what ? `Checking that ${what} can be restored.` : 'Looking for an archive of this name.';
  const deadline = { ms: 15 * MINUTE, advice: "See the members' logs, and the events of the database's Jobs." };
  return {
    checking: what ? { phase: 'Checking', request, message } : undefined,
    readiness: podProblem?.state === 'stalled' ? podProblem : { ...progressing('Checking', message), deadline },
  };
}

function planRequest(app: Application, observed: Observed, request: Request, inputs: RecoveryInputs): RecoveryPlan {
  const { facts, now, statefulSet, hasData } = observed;
  const [last, isAsked] = [facts.restore, request.request !== undefined];
  const purpose = isAsked ? undefined : searchDigest(request.search, inputs.search);
  const undecided = { restore: last, isRequestOpen: isAsked, withholdsDatabase: !isAsked };
  if (last?.step === 'failed' && purpose && last.purpose === purpose && now - Date.parse(last.since) < RETRY_AFTER_MS)
    return {
      ...undecided,
      jobs: [],
      readiness: stalled('RestoreFailed', `${describeRestore(last)} Berth tries again.`),
    };

  const search = request.search
    ? planSearch(app, observed, { ...request, search: request.search }, inputs.search)
    : { jobs: [] };
  const { jobs, found, resumes, isEmpty, flush }: SearchPlan = search;
  const failure = request.refusal ? stalled('RestoreFailed', request.refusal) : (search as SearchPlan).failure;
  const record = { ...newRecord(app, observed, request), purpose };
  if (failure && isAsked) return { restore: enter(record, 'failed', now, { message: failure.message }), jobs: [] };
  if (failure) {
    const message = request.what
      ? `Restoring ${request.what} failed. ${failure.message}`
      : `Berth can't tell whether the archive has this database's data, and so makes no empty one. ${failure.message}`;
    const checking = request.what ? ({ phase: 'Failed', message } as const) : undefined;
    return {
      ...undecided,
      jobs,
      checking,
      readiness: stalled(request.what ? failure.reason : 'ArchiveUnreadable', message),
    };
  }
  if (isEmpty) return { restore: last, jobs };
  if (found && !isAsked && !statefulSet && hasData) return { ...undecided, jobs, replacesLostData: true };
  // The members must be able to run the image that restores.
  if (request.search && !(found && inputs.image === inputs.search.image))
    return { ...undecided, jobs, flush: flush ? { token: flush } : undefined, ...checking(request, search) };

  const what = resumes ? `the data that the archive of this name has, up to ${found?.until}` : request.what;
  const restore = { ...record, what, found };
  const message = `Restoring ${what}. ${resumes ? 'The Application had no data of its own.' : 'The app is stopped meanwhile.'}`;
  return { ...planStep(app, restore, inputs.image), notes: [{ reason: 'RestoreStarted', message }] };
}

export function planRecovery(app: Application, observed: Observed, inputs: RecoveryInputs): RecoveryPlan {
  const { restore } = observed.facts;
  if (restore && isActive(restore)) return planActive(app, restore, observed, inputs);
  if (inputs.request) return planRequest(app, observed, inputs.request, inputs);
  const isCancel = newRequestValue(app, observed) !== undefined;
  return {
    restore,
    jobs: [],
    notes: isCancel ? [{ reason: 'RestoreDeclined', message: 'No restore is running.' }] : [],
  };
}

/** The generation that the members are to run. Undefined until there has been a restore. */
export function generationOf(restore: Restore | undefined, { facts, members }: Observed): string | undefined {
  if (restore?.step === 'switch') return restore.generation;
  if (restore?.step === 'switchBack') return restore.previous?.generation;
  // The facts are lost if the claims were made again by hand.
  const reported = primaryOf(members)?.report.recovery?.generation;
  return facts.generation ?? (reported === FIRST_GENERATION ? undefined : reported);
}

/** How many members run in this step, if not as many as usual. */
export function sizeDuring({ database }: Application, restore: Restore | undefined): number | undefined {
  const step = restore?.step ?? '';
  if (['stop', 'replay', 'switch', 'abandon', 'switchBack'].includes(step)) return 0;
  return step === 'start' || step === 'fill' ? database.clustersize : undefined;
}

/** It stands for as long as the annotation has the value that failed. */
export function failedRequest({ actions }: Application, restore: Restore | undefined): ConditionFinding | undefined {
  if (restore?.step !== 'failed' || !restore.request || !actions.restore?.startsWith(restore.request)) return undefined;
  const cure =
    'To try again, give delivion.io/restore a value that it has not had. To leave it, remove the annotation.';
  return { reason: 'RestoreFailed', message: `${describeRestore(restore)} ${cure}` };
}
