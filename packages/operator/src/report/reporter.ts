import {
  type Application,
  type ApplicationResource,
  type ApplicationSpec,
  diffSpecs,
  type HistoryEntry,
  type HistoryRecorder,
  KIND,
  maskSpec,
  type ObjectChange,
  type RevisionRef,
} from '@berth/application';
import type { Logger } from '@berth/kube';
import type { Finding, Note } from '@berth/plan';
import type { DataOutcome } from '../data/deletion.ts';
import type { ReconcileResult } from '../reconcile.ts';
import { explain, type ReconcileCause } from './causes.ts';
import type { EventWriter } from './events.ts';
import { describeRequests, describeWrites } from './message.ts';
import type { OperatorMetrics } from './metrics.ts';
import { type Reported, reportedOf } from './reported.ts';

export interface ReportSinks {
  recorder: HistoryRecorder;
  events: EventWriter;
  metrics: OperatorMetrics;
  log: Logger;
}

export interface Finished {
  resource: ApplicationResource;
  app: Application;
  result: ReconcileResult;
  cause: ReconcileCause;
  durationMs: number;
  before: Reported;
}

const EVENT_REASONS: Partial<Record<HistoryEntry['trigger'], string>> = { drift: 'DriftRepaired', rotation: 'Rotated' };

/** The history works out the diff of a late edit by itself, from the revision before. */
function specChange(
  { resource, cause: { revision, previousSpec, isLate } }: Finished,
  masked?: ApplicationSpec,
): ObjectChange[] {
  if (revision !== 'spec' || !previousSpec || isLate) return [];
  const fields = diffSpecs(previousSpec, resource.spec, masked);
  return [{ kind: KIND, name: resource.metadata.name, action: 'configured', fields }];
}

/** The problems that were not known before, each of which gets a Warning event. */
function newProblems({ result: { problem, stalled, degraded }, before }: Finished): Finding[] {
  const others = stalled.filter(({ message }) => message !== problem?.message);
  return [...(problem ? [problem] : []), ...others, ...degraded].filter(
    ({ message }) => !before.problems.includes(message),
  );
}

/** The new problems, and a known one again if it has just blocked an edit or an action. */
function problems(finished: Finished): Finding[] {
  const { app, result, cause } = finished;
  const { revision, asked, isComplete } = cause;
  // An action's effects come in later reconciles, so only an invalid spec is known to block it.
  const isAsked = revision !== undefined || (!!asked?.length && !isComplete);
  const isBlocking = result.failed || (isAsked && result.changes.length === 0 && !app.suspend);
  return [...new Set([...(result.problem && isBlocking ? [result.problem] : []), ...newProblems(finished)])];
}

function recovery({ cause: { recoveredFrom } }: Finished): Finding[] {
  return recoveredFrom ? [{ reason: 'Recovered', message: `Recovered from ${recoveredFrom}, and ready.` }] : [];
}

function revertAdvice({ app, result }: Finished): (Finding & { isWarning: true })[] {
  const message = `Berth undoes kubectl rollout undo. To go back, run: berth rollback ${app.name} -n ${app.namespace}, or use the Releases tab.`;
  const isReverted = result.changes.some(({ kind, drift }) => kind === 'Deployment' && drift?.isRevert);
  return isReverted ? [{ reason: 'UseRollback', message, isWarning: true }] : [];
}

/** Why there was no write, where one could be expected. */
function whyNoWrites({ app, result, cause: { revision, asked } }: Finished, reportedProblems: Finding[]): string {
  if (result.changes.length > 0 || result.notes.length > 0 || !(revision || asked?.length)) return '';
  if (app.suspend) return 'Suspended: nothing was changed.';
  return revision && reportedProblems.length === 0 ? 'No object had to change.' : '';
}

function record({ recorder, events, metrics, log }: ReportSinks, finished: Finished): void {
  const { resource, app, result, cause, durationMs } = finished;
  const { revision, isLate, isFirst } = cause;
  const { changes } = result;
  const reportedProblems = problems(finished);
  const isNoProblem = (note: Finding): boolean =>
    !reportedProblems.some(({ message }) => note.message.includes(message) || message.includes(note.message));
  const notes: Omit<Note, 'trigger'>[] = [
    ...result.notes.filter(isNoProblem),
    ...revertAdvice(finished),
    ...recovery(finished),
  ];
  const done = describeWrites(changes);
  const texts = (findings: Finding[]): string[] => findings.map((finding) => finding.message);
  const writes = done || whyNoWrites(finished, reportedProblems);
  const message = [...describeRequests(app, changes, cause), ...texts(notes), writes, ...texts(reportedProblems)]
    .filter(Boolean)
    .join(' ');
  if (!message) return;

  const { trigger, actor } = explain(cause, result, reportedProblems.length > 0);
  const { namespace, name, uid, generation } = app;
  const outcome = reportedProblems.length > 0 || result.notes.some(({ isWarning }) => isWarning) ? 'failed' : 'changed';
  const entry = { namespace, name, generation, trigger, actor, outcome, durationMs: Math.round(durationMs) } as const;
  const spec = revision && maskSpec(resource.spec);
  recorder.record({
    ...entry,
    uid,
    message,
    at: new Date(),
    late: (revision ? isLate : isFirst && changes.some(({ recreated }) => recreated)) || undefined,
    changes: [...specChange(finished, spec), ...changes.map(({ drift: _, recreated: __, ...change }) => change)],
    ...(spec && { spec, fingerprints: recorder.fingerprint(app, resource.spec, spec) }),
  });
  log[outcome === 'failed' ? 'warn' : 'info'](entry, message);
  if (trigger === 'drift') metrics.driftRepairs.inc();
  if (done) events.add(app, { type: 'Normal', reason: EVENT_REASONS[trigger] ?? 'Synced', message: done });
  for (const finding of newProblems(finished)) events.add(app, { type: 'Warning', ...finding });
  for (const note of notes) events.add(app, { ...note, type: note.isWarning ? 'Warning' : 'Normal' });
}

/**
 * Reports one reconcile to the history, the events, the metrics and the log. One with nothing to report is only
 * counted.
 */
export function report(sinks: ReportSinks, finished: Finished): Reported {
  const { resource, app, result, cause, durationMs, before } = finished;
  sinks.metrics.duration.observe(durationMs / 1000);
  const outcome = result.failed ? 'failed' : result.changes.length > 0 ? 'changed' : 'unchanged';
  sinks.metrics.reconciles.inc({ outcome });
  const { health, ...now } = reportedOf(resource, result, before);
  const recoveredFrom =
    (!now.active.problem && before.active.problem) || (now.active.degraded ? undefined : before.active.degraded);
  record(sinks, { ...finished, cause: { ...cause, recoveredFrom, failedBefore: before.failed } });
  const { namespace, name, uid, generation } = app;
  const isNewHealth = health.state !== 'progressing' && (cause.needsHealthRecord || now.settled !== before.settled);
  if (isNewHealth) sinks.recorder.updateRevision({ namespace, name, uid, generation, health });
  return now;
}

/** `foundAt` is for a deletion that no operator saw. */
export function reportDeletion(
  { recorder, log }: Pick<ReportSinks, 'recorder' | 'log'>,
  { namespace = '', name, uid = '', generation = 0 }: Partial<RevisionRef> & { name: string },
  data: DataOutcome,
  foundAt?: Date,
): void {
  const message = `The Application was deleted${foundAt ? ' while Berth was not running' : ''}. ${data.message}`.trim();
  const outcome = data.failed ? 'failed' : 'changed';
  const entry = { namespace, name, generation, trigger: 'deleted', outcome, durationMs: 0 } as const;
  recorder.record({
    ...entry,
    uid,
    message,
    at: foundAt ?? new Date(),
    late: foundAt && true,
    changes: [{ kind: KIND, name, action: 'deleted', fields: [] }],
  });
  log.info(entry, message);
}
