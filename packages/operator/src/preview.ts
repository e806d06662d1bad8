import { type ApplicationResource, normalize } from '@berth/application';
import type { Kind, KubeObject } from '@berth/kube';
import { type Binding, idOf, type PartOptions, type Preview } from '@berth/plan';
import { findDuplicate } from './engine/apply.ts';
import { type Cluster, cacheReader } from './engine/reader.ts';
import { PARTS } from './parts.ts';
import { readHistory } from './release/history.ts';
import { rank } from './status/conditions.ts';

/** Each part's plan as if it had been applied, the workload's first. */
export function previewParts(
  resource: ApplicationResource,
  caches?: Cluster['caches'],
  options?: PartOptions,
): Preview[] {
  const [app, bindings, planned] = [normalize(resource), [] as Binding[], new Set<string>()];
  const history = readHistory(app, cacheReader(resource, [], caches), { assumeCleared: true });
  return PARTS.map((part): Preview => {
    const read = { ...cacheReader(resource, part.components, caches), history };
    const plan = part.plan(app, part.assume(app, read, options), bindings);
    const issue = findDuplicate(plan, planned);
    const objects = plan.sequences.flat().flatMap(({ object, write }) => (write === 'leave' ? [] : object));
    if (!issue) for (const object of objects) planned.add(idOf(object));
    const report = plan.report((live) => ({ applied: true, live }));
    bindings.push(report.binding ?? {});
    const find = <T extends KubeObject>({ kind }: Kind<T>): T | undefined =>
      objects.find((object): object is T => object.kind === kind);
    return { app, part, read, report, objects, find, issue };
  }).toSorted((a, b) => rank(a.part.condition) - rank(b.part.condition));
}

/** The objects that the operator makes of an Application. It needs no cluster, and holds no secret that Berth makes. */
export const preview = (...args: Parameters<typeof previewParts>): KubeObject[] =>
  previewParts(...args).flatMap(({ objects }) => objects);
