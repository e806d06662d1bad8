import {
  type ApplicationResource,
  type ApplicationSpec,
  contentOf,
  copyFields,
  type DatabaseLong,
  diffFields,
  isTree,
  maskedFields,
  PART_OF_FIELD,
  PART_WORDS,
  ROLLBACK_PARTS,
  type RollbackPart,
  withRelease,
} from '@berth/application';
import type { RecoveredRevision } from '@berth/history';
import { ApiError } from '../errors.ts';

/** A masked value of a revision for which the current spec has no value with the same fingerprint. */
export interface LostValue {
  path: string;
  /** Whether today's value of that field can take its place, if the user says so. */
  canKeep: boolean;
}

export interface PartDifference {
  part: RollbackPart;
  lost: LostValue[];
}

export interface RollbackChoice {
  parts: readonly RollbackPart[];
  /** Paths of lost values that keep today's value. */
  keep: readonly string[];
}

export interface Rollback {
  spec: ApplicationSpec;
  /** What differs from the revision and stays as it is now, in words. */
  kept: string[];
  /** Such as "generation 2, except the number of pods". */
  target: string;
}

const longForm = (database: ApplicationSpec['database']): DatabaseLong =>
  isTree(database) ? database : { enable: database === true };

/** One that today's spec lacks comes back retained. */
function withDependencyPolicies(
  { dependencies: current = {} }: ApplicationSpec,
  spec: ApplicationSpec,
): ApplicationSpec {
  if (!spec.dependencies) return spec;
  const entries = Object.entries(spec.dependencies).map(([name, { deletionPolicy: _, ...dependency }]) => {
    const deletionPolicy = current[name]?.deletionPolicy;
    return [name, { ...dependency, ...(deletionPolicy && { deletionPolicy }) }] as const;
  });
  return { ...spec, dependencies: Object.fromEntries(entries) };
}

/** A rollback must never put data at risk, so it keeps each current `deletionPolicy`. */
function withPolicyOf(current: ApplicationSpec, revision: ApplicationSpec): ApplicationSpec {
  const spec = withDependencyPolicies(current, revision);
  const { deletionPolicy } = longForm(current.database).spec ?? {};
  const database = longForm(spec.database);
  if (deletionPolicy === database.spec?.deletionPolicy || database.spec?.existingSecret) return spec;
  return { ...spec, database: { ...database, spec: { ...database.spec, deletionPolicy } } };
}

/** As on the Releases tab, each process keeps its count, and so a paused schedule stays paused. */
function goingBack(current: ApplicationSpec, revision: ApplicationSpec): ApplicationSpec {
  const { processes } = withRelease(current, contentOf(revision));
  // A count that is left out must not come back as a key without a value.
  return {
    ...withPolicyOf(current, revision),
    ...(processes && { processes: JSON.parse(JSON.stringify(processes)) as typeof processes }),
  };
}

function fieldsOf(spec: ApplicationSpec, parts: readonly RollbackPart[]): Partial<ApplicationSpec> {
  const entries = Object.entries(spec).filter(([field]) =>
    parts.includes(PART_OF_FIELD[field as keyof ApplicationSpec]),
  );
  return Object.fromEntries(entries);
}

/** The parts in which a revision differs from today's spec, or may differ. */
export function differingParts(revision: RecoveredRevision, current: ApplicationSpec): PartDifference[] {
  const spec = goingBack(current, revision.spec);
  return ROLLBACK_PARTS.flatMap((part) => {
    const [then, now] = [fieldsOf(spec, [part]), fieldsOf(current, [part])];
    if (diffFields(then, now).length === 0) return [];
    const paths = maskedFields(then, 'spec');
    const withoutValue = maskedFields(copyFields(then, now, paths, 'spec'), 'spec');
    // Today's URL beside the revision's token would send that token to another host.
    const canKeep = (path: string): boolean => part !== 'externalsecret' && !withoutValue.includes(path);
    return [{ part, lost: paths.map((path) => ({ path, canKeep: canKeep(path) })) }];
  });
}

function lostValuesError({ generation, isFingerprinted }: RecoveredRevision, lost: LostValue[]): ApiError {
  const why = isFingerprinted ? 'has changed since' : "may have changed since, and the history can't tell";
  const paths = lost.map(({ path }) => path).join(', ');
  const advice = lost.every(({ canKeep }) => canKeep)
    ? "Keep today's value, leave that part out,"
    : 'Leave that part out,';
  const isInRelease = lost.some(({ path }) => /^spec\.(template|processes|release\.command)\b/.test(path));
  const alternative = isInRelease ? ' The Releases tab can bring back a kept release exactly, with such values.' : '';
  return new ApiError(
    'BAD_REQUEST',
    `Generation ${generation} can't be brought back exactly. The history keeps no secrets, and the value of ${paths} ${why}. ${advice} or set the old value in the editor.${alternative}`,
    { fields: lost.map(({ path }) => ({ path, message: `This hidden value ${why}` })) },
  );
}

const inWords = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

/** Today's spec with the chosen parts exactly as they were in the revision. Throws if that can't be done. */
export function planRollback(revision: RecoveredRevision, live: ApplicationResource, choice: RollbackChoice): Rollback {
  const differences = differingParts(revision, live.spec);
  const chosen = differences.filter(({ part }) => choice.parts.includes(part));
  const others = differences.filter((each) => !chosen.includes(each)).map(({ part }) => PART_WORDS[part]);
  const lost = chosen.flatMap((each) => each.lost);
  const unresolved = lost.filter(({ path, canKeep }) => !(canKeep && choice.keep.includes(path)));
  if (unresolved.length > 0) throw lostValuesError(revision, unresolved);

  const parts = chosen.map(({ part }) => part);
  const keptPaths = lost.map(({ path }) => path);
  const replaced = fieldsOf(live.spec, parts);
  const earlier = {
    ...Object.fromEntries(Object.entries(live.spec).filter(([field]) => !(field in replaced))),
    ...fieldsOf(goingBack(live.spec, revision.spec), parts),
  };
  const spec = copyFields(earlier, live.spec, keptPaths, 'spec') as ApplicationSpec;
  const kept = [...others, ...keptPaths];
  const suffix = revision.uid === live.metadata.uid ? '' : ' from before it was deleted';
  const generation = `generation ${revision.generation}${suffix}`;
  if (kept.length > 0 && diffFields(spec, live.spec).length === 0) {
    throw new ApiError('BAD_REQUEST', `Nothing would change: only ${inWords(kept)} can differ from ${generation}.`);
  }
  return { spec, kept, target: kept.length > 0 ? `${generation}, except ${inWords(kept)}` : generation };
}
