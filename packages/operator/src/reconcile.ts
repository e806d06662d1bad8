import {
  type Application,
  type ApplicationResource,
  type ApplicationStatus,
  fieldIssues,
  findCondition,
  specSchema,
} from '@berth/application';
import {
  type Binding,
  belongsTo,
  type Finding,
  idOf,
  type Note,
  type Observer,
  type Part,
  type Readiness,
  soonest,
  stalled,
} from '@berth/plan';
import type { ReferencedSecrets } from './cache/referenced-secrets.ts';
import { type Applied, applyPlan } from './engine/apply.ts';
import { failureOf } from './engine/failure.ts';
import { findUnplanned } from './engine/prune.ts';
import { type Cluster, reader } from './engine/reader.ts';
import { type Change, Writer, type WriterState } from './engine/writer.ts';
import { yieldAfter } from './engine/yielding.ts';
import { conditions, overall } from './status/conditions.ts';
import type { Deadlines } from './status/deadlines.ts';

export interface ReconcileContext extends Cluster {
  secrets: Pick<ReferencedSecrets, 'read'>;
  /** In order, each with its observer. */
  parts: Map<Part, Observer<unknown> | undefined>;
}

export interface ReconcileResult {
  status: ApplicationStatus;
  changes: Change[];
  /** A write or a read failed, and is worth another try. */
  failed: boolean;
  /** The failure behind `failed`, or else what has stalled the Application. */
  problem?: Readiness;
  degraded: Finding[];
  notes: Note[];
  recheckMs?: number;
}

// The API server validates the template when the Deployment is written.
const checkedSpec = specSchema.omit({ template: true }).loose();

/** Rejects what the admission policy would have rejected, in case that is not installed. */
export function invalidSpec(resource: ApplicationResource): ReconcileResult | undefined {
  const { error } = checkedSpec.safeParse(resource.spec);
  if (!error) return undefined;
  const issues = fieldIssues(error.issues, ['spec']).map(({ path, message }) => `${path}: ${message}.`);
  const problem = stalled('InvalidSpec', `Nothing is changed until the spec is valid. ${issues.join(' ')}`);
  const status = { ...resource.status, ...conditions(resource, problem) };
  return { status, changes: [], failed: false, problem, degraded: [], notes: [] };
}

function summarize(
  resource: ApplicationResource,
  outcomes: Map<Part, Applied>,
  deadlines: Deadlines,
): Omit<ReconcileResult, 'changes'> {
  const { metadata, spec, status } = resource;
  const parts = [...outcomes].map(([{ condition: type }, { report, failure }]) => {
    const before = findCondition(status, type);
    const wasReady = before?.status === 'True' && before.observedGeneration === metadata.generation;
    const { readiness, degraded = [] } = (wasReady && report?.ifWasReady) || report || {};
    return { type, report, failure, degraded, ...deadlines.apply(status, type, failure ?? readiness) };
  });
  const whole = overall(parts);
  const message = `Berth changes nothing until spec.suspend is removed. ${whole.message}`;
  const shown = spec.suspend ? { ...whole, reason: 'Suspended' as const, message } : whole;
  const failure = parts.find((part) => part.failure)?.failure;
  const degraded = parts.flatMap((part) => part.degraded);
  return {
    status: {
      // A part that could not be observed keeps what it last reported.
      ...(parts.some(({ report }) => !report) && status),
      ...(Object.assign({}, ...parts.map(({ report }) => report?.status)) as ApplicationStatus),
      ...conditions(resource, shown, parts, degraded),
    },
    failed: failure !== undefined,
    problem: failure ?? (whole.state === 'stalled' ? whole : undefined),
    degraded,
    notes: parts.flatMap(({ report }) => report?.notes ?? []),
    recheckMs: soonest(parts.flatMap(({ report, recheckMs }) => [report?.recheckMs, recheckMs])),
  };
}

/** Observes, plans and applies each part in turn, and then prunes. No part's failure stops another. */
export async function reconcile(
  resource: ApplicationResource,
  app: Application,
  context: ReconcileContext,
  state: WriterState & { deadlines: Deadlines },
): Promise<ReconcileResult> {
  const writer = app.suspend ? undefined : new Writer(app, context, state);
  const [outcomes, planned] = [new Map<Part, Applied>(), new Set<string>()];
  let bindings: Binding[] | undefined = [];
  for (const [part, observer] of context.parts) {
    const read = reader(resource, part.components, context);
    let outcome: Applied;
    try {
      const started = performance.now();
      const plan = part.plan(app, observer ? await observer.observe(app, read) : part.assume(app, read), bindings);
      const planningMs = performance.now() - started;
      outcome = await applyPlan(plan, read, writer, planned);
      // Not before the writes, which would then act on a change of the cache that the part has not observed.
      await yieldAfter(planningMs);
    } catch (error) {
      outcome = { failure: failureOf(error), mayPrune: false };
    }
    outcomes.set(part, outcome);
    bindings = outcome.report && bindings?.concat(outcome.report.binding ?? []);
  }

  const inventory = outcomes
    .values()
    .flatMap(({ owned = [] }) => owned)
    .toArray();
  for (const object of await findUnplanned(resource, planned, context)) {
    const [, outcome] = [...outcomes].find(([{ components }]) => belongsTo(app.name, components)(object)) ?? [];
    if (!outcome) continue;
    const failure = outcome.mayPrune ? await writer?.take({ delete: object }) : undefined;
    outcome.failure ??= failure;
    if (!writer || !outcome.mayPrune || failure) inventory.push(idOf(object));
  }
  for (const id of state.existing) if (!planned.has(id) && !inventory.includes(id)) state.existing.delete(id);
  const result = summarize(resource, outcomes, state.deadlines);
  return { ...result, status: { ...result.status, inventory: inventory.sort() }, changes: writer?.changes ?? [] };
}
