import { type FieldIssue, isReleaseName, LABELS } from '@berth/application';
import {
  type CacheReader,
  type Desired,
  type Failure,
  idOf,
  isDependency,
  type Plan,
  type Report,
  type Result,
} from '@berth/plan';
import { childKindOf } from './child-kinds.ts';
import type { Writer } from './writer.ts';

export interface Applied {
  /** Absent when the part could not be observed or planned. */
  report?: Report;
  /** The first failure. */
  failure?: Failure;
  mayPrune: boolean;
  /** The IDs of the plan's objects that exist and have an owner reference. */
  owned?: string[];
}

const takesReleaseName = ({ field, object: { kind, metadata } }: Desired): boolean =>
  !!field && kind === 'ConfigMap' && isReleaseName(metadata.labels?.[LABELS.application] ?? '', metadata.name);

/** The spec field that names an object which would overwrite another. `taken` has the IDs from the earlier plans. */
export function findDuplicate({ sequences }: Plan, taken: ReadonlySet<string>): FieldIssue | undefined {
  const byId = Map.groupBy(sequences.flat(), ({ object }) => idOf(object));
  const [, same = []] =
    [...byId].find(([id, all]) => all.length > 1 || taken.has(id) || all.some(takesReleaseName)) ?? [];
  const { object, field: path = 'spec' } = same.find(({ field }) => field) ?? same[0] ?? {};
  return (
    object && { path, message: `${object.metadata.name} is the name of Berth's own ${object.kind}. Choose another` }
  );
}

/** Applies one part's plan, except for pruning. Without a `writer`, as while suspended, it only reports. */
export async function applyPlan(
  plan: Plan,
  read: CacheReader,
  writer: Writer | undefined,
  planned: Set<string>,
): Promise<Applied> {
  const duplicate = findDuplicate(plan, planned);
  if (duplicate) {
    const message = `${duplicate.path}: ${duplicate.message}.`;
    return { failure: { state: 'stalled', reason: 'InvalidSpec', message }, mayPrune: false };
  }
  const results = new Map<string, Result>();
  const failures: (Failure | undefined)[] = [];
  const writesBefore = writer?.writes;
  for (const sequence of plan.sequences) {
    let failure: Failure | undefined;
    for (const desired of sequence) {
      const { object, write, deleteOnConflict } = desired;
      if (!(deleteOnConflict && failure?.reason === 'NameConflict')) planned.add(idOf(object));
      const written = failure || write === 'leave' ? undefined : await writer?.apply(desired);
      failure ??= written?.failure;
      if (!desired.isOptional) failures.push(written?.failure);
      const { name } = object.metadata;
      const live =
        written?.live ??
        (isDependency(object) ? read.dependency(object, name)?.live : read.get(childKindOf(object).kind, name));
      results.set(idOf(object), { applied: written?.live !== undefined, live, failure });
    }
  }
  const isSteady = !failures.some(Boolean) && writer?.writes === writesBefore;
  if (writer && isSteady) for (const step of plan.steps ?? []) failures.push(await writer.take(step));

  const failure = failures.find(Boolean);
  const report = plan.report((object) => (results.get(idOf(object)) ?? { applied: false }) as Result<typeof object>);
  // Berth's own writes trigger no reconcile, so requeue for the steps that were skipped.
  if (!isSteady && !failure && plan.steps?.length) report.recheckMs = 0;
  const owned = [...results].flatMap(([id, { live }]) =>
    live?.metadata.ownerReferences && !isDependency(live) ? id : [],
  );
  return { report, failure, owned, mayPrune: plan.prune === 'always' || (plan.prune !== 'never' && !failure) };
}
