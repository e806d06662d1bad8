import {
  type ApplicationResource,
  actorOf,
  applicationKind,
  differ,
  isDisposable,
  normalize,
  OPERATOR_MANAGER,
  readEditNote,
} from '@berth/application';
import {
  ignoreNotFound,
  keyOf,
  kinds,
  messageOf,
  type Outcome,
  type Priority,
  refOf,
  type WorkQueue,
} from '@berth/kube';
import { soonest } from '@berth/plan';
import { migrationSteps } from '@berth/postgres';
import type { Caches } from './cache/caches.ts';
import { writerOf } from './cache/trim.ts';
import { applyDeletionPolicy, type DataOutcome, type Deletion } from './data/deletion.ts';
import { applyDependencyPolicies } from './data/dependencies.ts';
import { applyVolumePolicies } from './data/volumes.ts';
import { DriftExceptions } from './engine/drift.ts';
import { cacheReader } from './engine/reader.ts';
import { Writer } from './engine/writer.ts';
import { whyNoStart } from './previews/guard.ts';
import {
  type ReconcileContext,
  type ReconcileResult,
  type ReconcileState,
  reconcile,
  whyInvalid,
  withhold,
} from './reconcile.ts';
import type { ReconcileCause, WatchedChanges } from './report/causes.ts';
import { type Reported, reportedOf } from './report/reported.ts';
import { type ReportSinks, report, reportDeletion } from './report/reporter.ts';
import { Requests } from './requests/requests.ts';
import { Deadlines } from './status/deadlines.ts';
import { firstStatusDelay } from './status/first-status.ts';

export interface WorkerContext extends ReconcileContext {
  caches: Caches;
  queue: WorkQueue;
  sinks: ReportSinks;
}

/** What is remembered of an Application between reconciles. Losing it costs nothing but detail in the history. */
interface ApplicationState extends ReconcileState {
  uid?: string;
  /** The last generation that passed `whyInvalid`. */
  validated?: number;
  /** Its objects have had what those of an earlier release need. */
  isMigrated?: boolean;
  /** When a burst first put off its status. */
  deferredAt?: number;
  reported: Reported;
}

/** What an earlier operator left in the status. */
const stateFromStatus = (resource: ApplicationResource): ApplicationState => ({
  uid: resource.metadata.uid,
  exceptions: new DriftExceptions(),
  existing: new Set(resource.status?.inventory),
  deadlines: new Deadlines(),
  requests: new Requests(),
  reported: reportedOf(resource),
});

/** Who made a generation whose edit the watch didn't show. */
function authorOf(resource: ApplicationResource): Pick<WatchedChanges, 'manager' | 'rolledBackTo'> {
  const note = readEditNote(resource);
  return { manager: note?.manager ?? writerOf(resource), rolledBackTo: note?.rolledBackTo };
}

/** Turns a key from the queue into one reconcile, its status and its reports. */
export class Worker {
  readonly #context: WorkerContext;
  readonly #states = new Map<string, ApplicationState>();
  readonly #watched = new Map<string, WatchedChanges>();
  readonly #deletions = new Map<string, Deletion[]>();

  constructor(context: WorkerContext) {
    this.#context = context;
  }

  /** The record of what led to the next reconcile, to add to. */
  changesOf(key: string): WatchedChanges {
    const watched = this.#watched.get(key) ?? {};
    this.#watched.set(key, watched);
    return watched;
  }

  deleted(deletion: Deletion): void {
    const key = keyOf(deletion.cached.metadata);
    this.#deletions.set(key, [...(this.#deletions.get(key) ?? []), deletion]);
    this.#watched.delete(key);
  }

  async work(key: string, priority: Priority): Promise<Outcome> {
    // First, so that a new Application of the same name never adopts data that is about to be removed.
    if (this.#deletions.has(key) && !(await this.#finishDeletions(key))) return 'retry';
    const watched = this.#watched.get(key) ?? {};
    this.#watched.delete(key);
    const resource = this.#context.caches.applications.get(refOf(key));
    if (resource?.metadata.uid !== this.#states.get(key)?.uid) this.#forget(key);
    // Writing now would put back what the garbage collector is removing or orphaning.
    if (!resource || resource.metadata.deletionTimestamp) return 'done';
    try {
      return await this.#reconcile(resource, watched, priority);
    } catch (error) {
      this.#context.sinks.log.warn({ ...refOf(key), error: messageOf(error) }, 'could not finish a reconcile');
      return 'retry';
    }
  }

  /** False while one is unfinished. */
  async #finishDeletions(key: string): Promise<boolean> {
    for (let deletion; (deletion = this.#deletions.get(key)?.[0]); this.#deletions.get(key)?.shift()) {
      const all: DataOutcome[] = [];
      // A preview's data has owner references. What else has its name is another Application's.
      if (!isDisposable(deletion.final ?? deletion.cached))
        for (const apply of [applyDeletionPolicy, applyVolumePolicies, applyDependencyPolicies])
          all.push(await apply(this.#context, deletion));
      const outcome = {
        finished: all.every(({ finished }) => finished),
        failed: all.some(({ failed }) => failed),
        message: all
          .map(({ message }) => message)
          .filter(Boolean)
          .join(' '),
      };
      if (outcome.message !== deletion.reported) reportDeletion(this.#context.sinks, deletion.cached.metadata, outcome);
      deletion.reported = outcome.message;
      if (!outcome.finished) return false;
    }
    this.#deletions.delete(key);
    return true;
  }

  #forget(key: string): void {
    if (!this.#states.delete(key)) return;
    for (const observer of this.#context.parts.values()) observer?.forget?.(key);
  }

  async #reconcile(resource: ApplicationResource, watched: WatchedChanges, priority: Priority): Promise<Outcome> {
    const { caches, queue, sinks } = this.#context;
    const started = performance.now();
    const { manager, rolledBackTo } = watched.previousSpec ? watched : authorOf(resource);
    const app = { ...normalize(resource), edit: { author: manager && actorOf(manager), rolledBackTo } };
    const key = keyOf(app);
    const known = this.#states.get(key);
    const state = known ?? stateFromStatus(resource);
    this.#states.set(key, state);

    for (const step of state.isMigrated ? [] : migrationSteps(resource, cacheReader(resource, ['database'], caches))) {
      const failure = await new Writer(app, this.#context, state).take(step);
      if (!failure) continue;
      // Keep the watched changes, for the retry to record.
      this.#watched.set(key, { ...this.#watched.get(key), ...watched });
      throw new Error(failure.message);
    }
    state.isMigrated ||= !app.suspend;
    state.requests.saw(watched.asked ?? []);
    const invalid = state.validated === app.generation ? undefined : whyInvalid(resource);
    if (!invalid) state.validated = app.generation;
    const obstacle = invalid ?? (app.isDisposable && whyNoStart(app, caches.childrenOf(key)));
    const result = obstacle
      ? withhold(resource, app, this.#context, state, obstacle)
      : await reconcile(resource, app, this.#context, state);

    const cause: ReconcileCause = {
      ...watched,
      isFirst: !known,
      isComplete: !obstacle && !app.suspend && !result.failed,
    };
    if (state.reported.generation !== app.generation) {
      cause.revision = state.reported.generation > 0 ? 'spec' : 'created';
      if (!watched.previousSpec) Object.assign(cause, authorOf(resource));
    }
    const durationMs = performance.now() - started;
    state.reported = report(sinks, { resource, app, result, cause, durationMs, before: state.reported });

    const asked = [...this.#context.parts.values()].map((observer) => observer?.reconciled?.(app, result));
    const recheckMs = soonest([result.recheckMs, ...asked]);
    if (recheckMs !== undefined) queue.addAfter(key, recheckMs);
    if (!this.#defersStatus(resource, result, state, priority) && differ(resource.status, result.status))
      await this.#writeStatus({ ...resource, status: result.status });
    return result.failed ? 'retry' : 'done';
  }

  /** In a burst, a status waits until the other new Applications have their Deployments. That saves writes too. */
  #defersStatus(
    resource: ApplicationResource,
    result: ReconcileResult,
    state: ApplicationState,
    priority: Priority,
  ): boolean {
    const { caches, queue } = this.#context;
    const [key, isFirst] = [keyOf(resource.metadata), !resource.status?.conditions];
    const mayWait = priority === 'normal' || (priority === 'urgent' && isFirst);
    if (mayWait && !result.failed && queue.depth('normal') > 0) {
      if (isFirst) state.deferredAt ??= performance.now();
      queue.add(key, 'idle');
      return true;
    }
    if (!isFirst || state.deferredAt === undefined) return false;
    const delayMs = firstStatusDelay(
      result,
      caches.of(kinds.deployment).indexed(key),
      performance.now() - state.deferredAt,
    );
    if (delayMs > 0) queue.addAfter(key, delayMs, 'idle');
    return delayMs > 0;
  }

  /**
   * A patch, so that a concurrent edit of the spec causes no conflict. The UID test protects a recreated Application.
   */
  async #writeStatus({ metadata, status }: ApplicationResource): Promise<void> {
    const patch = [
      { op: 'test', path: '/metadata/uid', value: metadata.uid },
      { op: 'add', path: '/status', value: status },
    ];
    const options = { type: 'json', subresource: 'status', fieldManager: OPERATOR_MANAGER } as const;
    const written = await this.#context.client.patch(applicationKind, metadata, patch, options).catch(ignoreNotFound);
    if (written) this.#context.caches.applications.record(written);
  }
}
