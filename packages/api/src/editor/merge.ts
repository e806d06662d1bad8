import { isDeepStrictEqual } from 'node:util';
import { type ApplicationSpec, isTree } from '@berth/application';
import { mergeLists } from './merge-lists.ts';
import { byOriginalName, type Named } from './renames.ts';

/** Whose value stays where both changed one: the draft's, or the live object's. */
export type Winner = 'mine' | 'theirs';

type Children = Map<string, unknown>;

function byName(list: unknown[] = []): Named | undefined {
  const named: Named = new Map(
    list.flatMap((item) => (isTree(item) && typeof item.name === 'string' ? [[item.name, item]] : [])),
  );
  return named.size === list.length ? named : undefined;
}

function mergeChildren(base: Children, mine: Children, theirs: Children, winner: Winner): [string, unknown][] {
  return [...new Set([...mine.keys(), ...theirs.keys()])]
    .map((key): [string, unknown] => [key, mergeChanges(base.get(key), mine.get(key), theirs.get(key), winner)])
    .filter(([, value]) => value !== undefined);
}

function mergeNamed(base: Named, mine: Named, theirs: Named, winner: Winner): unknown[] {
  const items = (...sides: [Named, Named]): unknown[] => mergeChildren(base, ...sides, winner).map(([, item]) => item);
  const renamed = items(...byOriginalName(base, mine, theirs));
  // One side's new name may be that of an item which the other has added.
  return byName(renamed) ? renamed : items(mine, theirs);
}

const isList = (value: unknown): value is unknown[] | undefined => value === undefined || Array.isArray(value);
const fieldsOf = (tree: object = {}): Children => new Map(Object.entries(tree));

function merge(base: unknown, draft: unknown, live: unknown, winner: Winner): unknown {
  if (isDeepStrictEqual(base, draft)) return live;
  if (isDeepStrictEqual(base, live) || isDeepStrictEqual(draft, live)) return draft;
  const whole = winner === 'mine' ? draft : live;
  // Removing a list's last item removes the list, which must not remove the items that the other side added.
  if (isList(base) && isList(draft) && isList(live)) {
    const [was, mine, theirs] = [base, draft, live].map(byName);
    const items =
      was && mine && theirs
        ? mergeNamed(was, mine, theirs, winner)
        : mergeLists({ base, draft, live }, (...sides) => merge(...sides, winner));
    if (!items) return whole;
    return items.length > 0 ? items : undefined;
  }
  if (!isTree(draft) || !isTree(live) || !(base === undefined || isTree(base))) return whole;
  return Object.fromEntries(mergeChildren(fieldsOf(base), fieldsOf(draft), fieldsOf(live), winner));
}

/** `live`, with just the changes that lead from `base` to `draft`. */
export function mergeChanges<T>(base: T, draft: T, live: T, winner: Winner = 'mine'): T {
  return merge(base, draft, live, winner) as T;
}

/** The field that each short form stands for. */
const SHORT_FORMS = [
  ['database', 'enable'],
  ['externalsecret', 'url'],
] as const;

/** Like `mergeChanges`. A field that both changed is merged in its long form, if either uses that. */
export function mergeSpecs(
  base: ApplicationSpec,
  draft: ApplicationSpec,
  live: ApplicationSpec,
  winner: Winner = 'mine',
): ApplicationSpec {
  const merged = { ...mergeChanges(base, draft, live, winner) };
  for (const [field, key] of SHORT_FORMS) {
    const [was, mine, theirs] = [base[field], draft[field], live[field]];
    const bothChanged = !isDeepStrictEqual(was, mine) && !isDeepStrictEqual(was, theirs);
    if (!bothChanged || mine === undefined || theirs === undefined || !(isTree(mine) || isTree(theirs))) continue;
    const long = (value: unknown): unknown => (value === undefined || isTree(value) ? value : { [key]: value });
    Object.assign(merged, { [field]: merge(long(was), long(mine), long(theirs), winner) });
  }
  return merged;
}
