import { isDeepStrictEqual } from 'node:util';
import { type ApplicationSpec, isTree } from '@berth/application';
import { mergeLists } from './merge-lists.ts';

type Children = Map<string, unknown>;

/** An object's fields, or a list's items by their names. */
function childrenOf(value: unknown, shape: 'object' | 'list'): Children | undefined {
  if (value === undefined) return new Map();
  if (shape === 'object') return isTree(value) ? new Map(Object.entries(value)) : undefined;
  if (!Array.isArray(value)) return undefined;
  const named: Children = new Map(
    value.flatMap((item: unknown) => (isTree(item) && typeof item.name === 'string' ? [[item.name, item]] : [])),
  );
  return named.size === value.length ? named : undefined;
}

function mergeChildren(sides: unknown[], shape: 'object' | 'list'): Children | undefined {
  const [was, mine, theirs] = sides.map((value) => childrenOf(value, shape));
  if (!was || !mine || !theirs) return undefined;
  return new Map(
    [...new Set([...mine.keys(), ...theirs.keys()])]
      .map((key) => [key, merge(was.get(key), mine.get(key), theirs.get(key))] as const)
      .filter(([, value]) => value !== undefined),
  );
}

const isList = (value: unknown): value is unknown[] | undefined => value === undefined || Array.isArray(value);

function merge(base: unknown, draft: unknown, live: unknown): unknown {
  if (isDeepStrictEqual(base, draft)) return live;
  if (isDeepStrictEqual(base, live) || isDeepStrictEqual(draft, live)) return draft;
  // Removing a list's last item removes the list, which must not remove the items that the other side added.
  if (isList(base) && isList(draft) && isList(live)) {
    const named = mergeChildren([base, draft, live], 'list');
    const items = named ? [...named.values()] : mergeLists({ base, draft, live }, merge);
    return items.length > 0 ? items : undefined;
  }
  if (draft === undefined || live === undefined) return draft;
  const fields = mergeChildren([base, draft, live], 'object');
  return fields ? Object.fromEntries(fields) : draft;
}

/** `live`, with just the changes that lead from `base` to `draft`. Where both changed a value, the draft's wins. */
export function mergeChanges<T>(base: T, draft: T, live: T): T {
  return merge(base, draft, live) as T;
}

/** The field that each short form stands for. */
const SHORT_FORMS = [
  ['database', 'enable'],
  ['externalsecret', 'url'],
] as const;

/** Like `mergeChanges`. A field that both changed is merged in its long form, if either uses that. */
export function mergeSpecs(base: ApplicationSpec, draft: ApplicationSpec, live: ApplicationSpec): ApplicationSpec {
  const merged = { ...mergeChanges(base, draft, live) };
  for (const [field, key] of SHORT_FORMS) {
    const [was, mine, theirs] = [base[field], draft[field], live[field]];
    const bothChanged = !isDeepStrictEqual(was, mine) && !isDeepStrictEqual(was, theirs);
    if (!bothChanged || mine === undefined || theirs === undefined || !(isTree(mine) || isTree(theirs))) continue;
    const long = (value: unknown): unknown => (value === undefined || isTree(value) ? value : { [key]: value });
    Object.assign(merged, { [field]: merge(long(was), long(mine), long(theirs)) });
  }
  return merged;
}
