import type { RestoreStatus } from '@berth/application';
import { type Desired, digest, type Finding, progressing, type Readiness, stalled } from '@berth/plan';
import { isActive, type Operation } from '../state/operation.ts';
import { build } from './build.ts';
import { check, purposeOf } from './check.ts';
import { abandon, comeBack, reset, save, start, stop } from './cut-over.ts';
import { CANCELLED, describe, describeStart } from './describe.ts';
import { detach, followSource } from './live-import.ts';
import type { Context, Progress } from './progress.ts';
import { isCancelled, isUnfilled, newRequestValue, type Request, requestOf } from './request.ts';
import { enter, giveUp, STEPS, timestamp } from './steps.ts';
import { adopt, followPrimary, takeOver } from './upgrade.ts';

export interface OperationPlan extends Pick<Progress, 'uploadPod' | 'evicts'> {
  /** As it is to be recorded. */
  operation?: Operation;
  objects?: Desired[];
  /** The annotation's value has yet to be acted on. */
  isRequestOpen?: boolean;
  /** The request has just ended without a step. */
  isRefused?: boolean;
  /** No database may be made, and no loss declared: a source may have the data. */
  withholdsDatabase?: boolean;
  /** A source has data for a database without volumes. What is left of Patroni's state has to go first. */
  replacesLostData?: boolean;
  /** Of one that the spec asks for, which is recorded only once there are volumes. */
  checking?: RestoreStatus;
  readiness?: Readiness;
  notes?: Finding[];
}

const RETRY_AFTER_MS = 120_000;

const WORK: Record<keyof typeof STEPS, (operation: Operation, context: Context) => Progress> = {
  check,
  hold: (_, { observed }) => (observed.clientPods === 0 ? { done: {} } : {}),
  build,
  follow: (operation, context) =>
    operation.source.follow
      ? followSource(operation, operation.source.follow, context)
      : followPrimary(operation, context),
  save,
  takeOver,
  adopt,
  stop,
  switch: reset,
  start,
  abandon,
  return: comeBack,
  detach,
};

function present(operation: Operation, { problem, objects, uploadPod, evicts }: Progress = {}): OperationPlan {
  const { step, previous, request } = operation;
  const message = describe(operation);
  const isUpgrade = operation.source.upgrade !== undefined;
  if (step === 'succeeded') return { operation, notes: [{ reason: isUpgrade ? 'Upgraded' : 'Restored', message }] };
  if (step === 'failed') return { operation, readiness: previous ? undefined : stalled('RestoreFailed', message) };
  const canCancel = request && STEPS[step].back;
  const readiness: Readiness =
    problem?.state === 'stalled'
      ? {
          ...problem,
          message: `${message} ${problem.message}${canCancel ? ' To go back, cancel it.' : ''}`,
          commands: canCancel ? [{ name: 'restore', value: 'cancel' }] : undefined,
        }
      : progressing(
          isUpgrade ? 'Upgrading' : step === 'check' ? 'Checking' : step === 'follow' ? 'Following' : 'Restoring',
          message,
        );
  // That can go on for days, in which the app and its own database work as ever.
  const isIdle = step === 'follow' && !isUpgrade && !operation.holds && readiness.state !== 'stalled';
  return { operation, objects, uploadPod, evicts, readiness: isIdle ? undefined : readiness };
}

/** What makes it pointless or unsafe to go on. */
function whyStop(
  { request, previous, settles, source, step, candidate }: Operation,
  { app, observed, archives }: Context,
): string | undefined {
  if (request && isCancelled(app, request)) return CANCELLED;
  if (request && observed.facts.application?.uid !== app.uid) return 'The Application was deleted meanwhile.';
  if (source.upgrade && candidate.major !== String(app.database.version)) return CANCELLED;
  if (!previous && settles !== requestOf(app)) return 'The Application or its restoreFrom has changed.';
  const from = ['check', 'hold', 'build'].includes(step) && source.search?.from;
  if (from && !archives[from])
    return `The field ${from === 'own' ? 'archive' : 'restoreFrom'} was removed from the spec. Put it back, and ask again.`;
  // Its pod may be replaced in the cut-over.
  return previous && observed.claims.some(({ metadata }) => metadata.deletionTimestamp)
    ? "A member's PersistentVolumeClaim was deleted, and would go with its pod. Replace that member first."
    : undefined;
}

/** At most one step for each reconcile, so that each is on record before it is taken. */
function advance(operation: Operation & { step: keyof typeof STEPS }, context: Context): OperationPlan {
  const { now } = context.observed;
  const {
    next,
    deadline: [seconds, tooLate],
  } = STEPS[operation.step];
  const progress = WORK[operation.step](operation, context);
  if (context.app.suspend) return present(operation, progress);
  const isOverdue = now - Date.parse(operation.since) > seconds * 1000;
  // Members that were told to stop may have gone on since.
  const isLate = isOverdue && (!progress.done || operation.step === 'stop');
  const late = isLate && tooLate && [tooLate, progress.problem?.message].filter(Boolean).join(' ');
  const failure = progress.failure?.message ?? late;
  const cause = whyStop(operation, context) ?? failure;
  const back = cause ? giveUp(operation, now, cause) : operation;
  if (back !== operation) return present(back);
  const updated = { ...operation, ...progress.update };
  if (progress.returnsTo) return present(enter(updated, progress.returnsTo, now));
  if (!progress.done && !(isOverdue && !tooLate))
    return present(updated, failure ? { ...progress, problem: stalled('RestoreFailed', failure) } : progress);
  const entered = enter({ ...operation, ...progress.done }, next, now);
  const canUndo = entered.step === 'succeeded' && operation.previous && !operation.skipsUndo;
  return present({ ...entered, undo: canUndo ? `before-${operation.id}` : undefined });
}

/** For a database without data. It is checked first, since no volume may be made unless there is something to fill it with. */
function planFill(operation: Operation, refusal: string | undefined, context: Context): OperationPlan {
  const { facts, now, statefulSet, hasData, claims } = context.observed;
  const last = facts.operation;
  const undecided = { operation: last, withholdsDatabase: true };
  if (last?.step === 'failed' && last.purpose === operation.purpose && now - Date.parse(last.since) < RETRY_AFTER_MS)
    return { ...undecided, readiness: stalled('RestoreFailed', `${describe(last)} Berth tries again.`) };
  const { done, failure, problem, objects, isEmpty, waits }: Progress = refusal
    ? { failure: { reason: 'RestoreFailed', message: refusal } }
    : check(operation, context);
  const { what } = operation;
  if (isEmpty) return { operation: last, objects };
  if (failure?.reason === 'ArchiveInUse') return { ...undecided, objects, readiness: { ...failure, state: 'stalled' } };
  if (failure && !what) {
    const doubt = "Berth can't tell whether the archive has this database's data, and so makes no empty one.";
    return { ...undecided, objects, readiness: stalled('ArchiveUnreadable', `${doubt} ${failure.message}`) };
  }
  if (failure) {
    const message = `Restoring ${what} failed. ${failure.message}`;
    return {
      ...undecided,
      objects,
      checking: { phase: 'Failed', message },
      readiness: stalled(failure.reason, message),
    };
  }
  if (!done) {
    const message = waits ?? (what ? `Checking that ${what} can be restored.` : 'Looking for an archive of this name.');
    const deadline = {
      ms: waits ? 24 * 3_600_000 : 15 * 60_000,
      advice: "See the members' logs, and the events of the database's Jobs.",
    };
    const readiness = problem?.state === 'stalled' ? problem : { ...progressing('Checking', message), deadline };
    return { ...undecided, objects, checking: what ? { phase: 'Checking', message } : undefined, readiness };
  }
  if (!statefulSet && hasData && claims.length === 0) return { ...undecided, objects, replacesLostData: true };
  const found = enter({ ...operation, ...done }, STEPS.check.next, now);
  const message = `Restoring ${found.what}. The Application has no data of its own.`;
  return { ...present(found), notes: [{ reason: 'RestoreStarted', message }] };
}

/** Two operations can begin in one second, and a name that they shared would mix up their data. */
function newId(request: Request, { app, observed: { now, facts } }: Context): string {
  const taken = [facts.operation?.id, ...(facts.kept ?? []).map(({ generation }) => generation.name)];
  for (let hash = digest([app.uid, request]); ; hash = digest(hash)) {
    const id = `${timestamp(now).replaceAll(/[-:]/g, '')}-${hash.slice(0, 4)}`;
    if (!taken.includes(id)) return id;
  }
}

function begin({ refusal, ...request }: Request, live: string, context: Context): OperationPlan {
  const { app, observed } = context;
  const startedAt = timestamp(observed.now);
  const id = newId(request, context);
  const previous =
    isUnfilled(observed) || (!request.request && !observed.statefulSet)
      ? undefined
      : { name: live, major: observed.facts.major };
  const operation: Operation = {
    ...request,
    id,
    step: 'check',
    since: startedAt,
    startedAt,
    candidate: { name: id, major: request.source.upgrade && String(app.database.version) },
    previous,
  };
  if (!request.request)
    return planFill({ ...operation, purpose: purposeOf(request.source, context) }, refusal, context);
  if (refusal) return { ...present(giveUp(operation, observed.now, refusal)), isRefused: true };
  return { ...present(operation), notes: [describeStart(operation)] };
}

/** `live` is the generation that clients last reached. */
export function planOperation(request: Request | undefined, live: string, context: Context): OperationPlan {
  const { app, observed } = context;
  const { operation, application } = observed.facts;
  const value = newRequestValue(app, observed);
  if (isActive(operation)) return { ...advance(operation, context), isRequestOpen: !!value };
  if (request) return begin(request, live, context);
  // That of an earlier Application is no news of this one.
  return { operation: application?.uid === app.uid ? operation : undefined };
}
