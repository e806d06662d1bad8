import { type Application, selectorLabels } from '@berth/application';
import type { Job } from '@berth/kube';
import type { Readiness } from '@berth/plan';
import { renderUndoJob } from '../dumps/jobs.ts';
import { memberName } from '../layout.ts';
import { primaryOf } from '../members/members.ts';
import { memberProblem } from '../members/problems.ts';
import type { Observed } from '../observe.ts';
import { jobState } from '../pods/job-state.ts';
import { renderRestoreJob } from '../pods/jobs.ts';
import { renderReplayJob } from './jobs.ts';
import type { Election, Restore, RestoreStep } from './record.ts';

export interface StepInputs {
  image: string;
  /** The app's present password works on the primary. */
  loginWorks: boolean;
}

/** How long a step waits for what may never happen. */
const PATIENCE_MS = { hold: 120_000, save: 120_000, start: 600_000, return: 120_000 };

const WITHOUT_UNDO = `To restore without a way back, end the value of delivion.io/restore with "#no-undo".`;

/** The Job of the step, once it can run. */
export function jobOf(app: Application, restore: Restore, image: string): Job | undefined {
  const { step, dump, generation } = restore;
  if (step === 'save' && !app.database.archive)
    return renderUndoJob(app, image, generation, dump?.application === app.name);
  if (step === 'fill' && dump) return renderRestoreJob(app, image, dump, generation);
  return step === 'replay' ? renderReplayJob(app, image, restore) : undefined;
}

/** The state that Patroni gets in this step. `token` marks its ConfigMaps, so that each is changed once. */
export function electionOf(app: Application, restore: Restore): (Election & { token: string }) | undefined {
  const { step, generation, systemIdentifier, previous } = restore;
  if (step === 'switchBack') return { ...previous, token: `${generation}.undone` };
  if (step !== 'switch') return undefined;
  // The other members are empty by then. Without `initialize`, one of them would run initdb, as a dump needs.
  return { initialize: systemIdentifier, leader: systemIdentifier && memberName(app, 0), token: generation };
}

export const enter = (restore: Restore, step: RestoreStep, now: number, more?: Partial<Restore>): Restore => ({
  ...restore,
  ...more,
  step,
  since: new Date(now).toISOString().replace(/\.\d+Z$/, 'Z'),
});

/** Goes back from wherever it is. A database that had no volumes has nothing to go back to. */
export function giveUp(restore: Restore, now: number, message: string): Restore {
  const { step, previous } = restore;
  if (['abandon', 'switchBack', 'return'].includes(step)) return restore;
  if (['switch', 'start', 'fill'].includes(step))
    return previous ? enter(restore, 'abandon', now, { message }) : restore;
  const areMembersDown = previous && (step === 'stop' || step === 'replay');
  return enter(restore, areMembersDown ? 'return' : 'failed', now, { message });
}

function areMembersGone(app: Application, { statefulSet, pods }: Observed): boolean {
  const labels = Object.entries(selectorLabels(app.name, 'database'));
  const { spec, status, metadata } = statefulSet ?? {};
  const isScaledDown = spec?.replicas === 0 && status?.observedGeneration === metadata?.generation && !status?.replicas;
  return isScaledDown && !pods.some((pod) => labels.every(([key, value]) => pod.metadata.labels?.[key] === value));
}

/** At most one step for each reconcile, so that each is on record before the next begins. */
export function advance(
  app: Application,
  restore: Restore,
  observed: Observed,
  { image, loginWorks }: StepInputs,
): { restore: Restore; problem?: Readiness } {
  const { now, members, store } = observed;
  const { step, previous, generation } = restore;
  const to = (next: RestoreStep, more?: Partial<Restore>): { restore: Restore } => ({
    restore: enter(restore, next, now, more),
  });
  const fail = (message: string): { restore: Restore } => ({ restore: giveUp(restore, now, message) });
  const isOverdue = now - Date.parse(restore.since) > (PATIENCE_MS[step as 'hold'] ?? Infinity);
  const primary = primaryOf(members);
  const job = jobOf(app, restore, image);
  const { outcome, message = '', podProblem, result, available } = job ? jobState<Restore>(job, observed) : {};
  const waiting = { restore, problem: podProblem?.state === 'stalled' ? podProblem : undefined };

  switch (step) {
    case 'hold':
      return observed.clientPods === 0 || isOverdue ? to(restore.saves ? 'save' : 'stop') : waiting;
    case 'save': {
      const { flushed, archive } = primary?.report.recovery ?? {};
      if (outcome === 'succeeded') return to('stop', { undo: available?.[0] });
      if (!job && archive && flushed?.token === generation) return to('stop', { undo: flushed.at });
      const cause = outcome ? message : (archive?.failure?.message ?? waiting.problem?.message);
      if (!outcome && !(isOverdue && (!job || !primary || cause))) return waiting;
      return fail(
        `The present data could not be saved first. ${cause ?? "The primary didn't answer."} ${WITHOUT_UNDO}`,
      );
    }
    case 'stop': {
      if (!areMembersGone(app, observed)) return waiting;
      const election = { initialize: store.initialize, leader: store.lastLeader, synchronous: store.synchronous };
      return to(restore.found ? 'replay' : 'switch', { previous: previous && { ...previous, ...election } });
    }
    case 'replay':
      if (outcome === 'failed') return fail(message);
      if (!outcome) return waiting;
      return result?.systemIdentifier
        ? to('switch', { systemIdentifier: result.systemIdentifier })
        : fail("The Job's pod was deleted before Berth had read its result.");
    case 'switch':
    case 'switchBack':
      if (store.resetFor !== electionOf(app, restore)?.token) return waiting;
      return to(step === 'switch' ? 'start' : 'return');
    case 'start': {
      if (loginWorks && primary?.report.recovery?.generation === generation)
        return to(restore.dump ? 'fill' : 'succeeded');
      const [problem] = members.flatMap((member) => (!member.healthy && memberProblem(app, member)) || []);
      const isHopeless = isOverdue || members.some(({ report }) => report.startFailed || report.loginError);
      const cause = problem?.message ?? primary?.report.loginError ?? 'It took too long.';
      return isHopeless && previous
        ? fail(`Postgres didn't start on the restored data. ${cause}`)
        : { restore, problem };
    }
    case 'fill':
      if (outcome === 'failed') return fail(message);
      // The first sentence only says that it worked.
      return outcome ? to('succeeded', { message: message.replace(/^.*?\.( |$)/, '') || undefined }) : waiting;
    case 'abandon':
      return areMembersGone(app, observed) ? to('switchBack') : waiting;
    case 'return':
      return loginWorks || isOverdue ? to('failed') : waiting;
    default:
      return waiting;
  }
}
