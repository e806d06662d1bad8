import type { KubeObject } from '@berth/kube';
import { type Readiness, stalled } from '@berth/plan';
import type { z } from 'zod';

/** JSON that Berth keeps in an annotation. */
export interface Format<T> {
  annotation: string;
  /** Of the current version, without the key `version`. */
  schema: z.ZodType<T>;
  /** Each takes a value from the version of its index to the next. */
  migrations: ((value: never) => object)[];
  /** The version of a value from before there were versions. Default: 0. */
  unversioned?(value: object): number;
}

/** It has nothing where nothing is stored. */
export interface Stored<T> {
  value?: T;
  /** The version in which it is stored. */
  version?: number;
  damage?: Readiness;
}

function parse(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** From the first of the objects that has it. */
export function readStored<T>(format: Format<T>, objects: (KubeObject | undefined)[]): Stored<T> {
  const { annotation, schema, migrations } = format;
  const object = objects.find((each) => each?.metadata.annotations?.[annotation] !== undefined);
  if (!object) return {};
  const damaged = (why: string, cure = 'Put back what it was, or remove it.'): Stored<T> => ({
    damage: stalled(
      'StateDamaged',
      `The annotation ${annotation} of the ${object.kind} ${object.metadata.name} ${why}, so Berth leaves the database as it is. ${cure}`,
    ),
  });
  const json = parse(object.metadata.annotations?.[annotation] ?? '');
  if (!json) return damaged('is no JSON object');
  const { version = format.unversioned?.(json) ?? 0, ...stored } = json as { version?: unknown };
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 0) return damaged('has no valid version');
  if (version > migrations.length) return damaged('was written by a newer Berth', 'Upgrade Berth again.');
  const migrated = migrations.slice(version).reduce<object>((value, migrate) => migrate(value as never), stored);
  const { data, error } = schema.safeParse(migrated);
  const [issue] = error?.issues ?? [];
  return issue ? damaged(`is damaged at "${issue.path.join('.')}" (${issue.code})`) : { value: data, version };
}

/** The annotations that store a value. The schema puts its keys in order, so equal values give equal text. */
export const store = <T extends object>(
  { annotation, schema, migrations }: Format<T>,
  value: T,
): Record<string, string> => ({
  [annotation]: JSON.stringify({ version: migrations.length, ...schema.parse(value) }),
});
