import { type ApplicationResource, actorOf, differ, diffFields, isTree, readEditNote } from '@berth/application';

const isSet = ({ after }: { after?: string }): boolean => after !== undefined;

/** The child that a key of `fieldsV1` stands for: `f:NAME` is a field, and `k:JSON` the list's item with those fields. */
function childAt(value: unknown, key: string): unknown {
  if (key.startsWith('f:')) return isTree(value) ? value[key.slice(2)] : undefined;
  if (!key.startsWith('k:') || !Array.isArray(value)) return undefined;
  const wanted = Object.entries(JSON.parse(key.slice(2)) as object);
  return value.find((item) => isTree(item) && wanted.every(([field, own]) => (item[field] ?? own) === own));
}

interface Owner {
  manager?: string;
  fields: unknown;
}

/** The managers that own a value which is new in `live`. */
function ownersOfChanges(owners: Owner[], base: unknown, live: unknown): Owner[] {
  if (live === undefined || !differ(base, live)) return [];
  const children = owners.flatMap(({ manager, fields }) =>
    Object.entries(isTree(fields) ? fields : {}).flatMap(([key, own]) =>
      key === '.' ? [] : { key, manager, fields: own },
    ),
  );
  if (children.length === 0) return Array.isArray(live) || diffFields(base, live).some(isSet) ? owners : [];
  return [...Map.groupBy(children, ({ key }) => key)].flatMap(([key, same]) =>
    ownersOfChanges(same, childAt(base, key), childAt(live, key)),
  );
}

/**
 * Who made the `edits` that lead from `base` to `live`. Kubernetes doesn't record who removed a field, and knows only
 * the last author of a list such as the containers. So the answer says when there may be more.
 */
export function authorsOf(
  base: object,
  live: object,
  resource: ApplicationResource,
  edits = Infinity,
): string | undefined {
  const managers = (resource.metadata.managedFields ?? []).map(({ manager, fieldsV1 }) => ({
    manager,
    fields: fieldsV1,
  }));
  const known = [...ownersOfChanges(managers, base, live), edits > 0 ? readEditNote(resource) : undefined];
  const names = [...new Set(known.flatMap((each) => (each?.manager ? actorOf(each.manager) : [])))].sort();
  if (names.length === 0) return undefined;
  const changes = diffFields(base, live);
  const isComplete = names.length >= edits || (names.length >= changes.length && changes.every(isSet));
  return new Intl.ListFormat('en-GB').format(isComplete ? names : [...names, 'perhaps others']);
}
