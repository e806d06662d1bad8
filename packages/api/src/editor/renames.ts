import { isDeepStrictEqual } from 'node:util';

/** A list's items, by their names. */
export type Named = Map<string, Record<string, unknown>>;

/** Many variables have such a value, so it doesn't identify one. */
const COMMON_VALUE = /^(true|false|\d{0,2})$/i;
/** Pairing takes quadratic time. */
const MOST_CANDIDATES = 200;

type Item = Record<string, unknown>;

const repository = (image: string): string => image.replace(/(:[^/]*)?(@.*)?$/, '');

function hasSameContent({ name: _was, ...old }: Item, { name: _is, ...item }: Item): boolean {
  const isCommon = Object.keys(old).length === 0 || (typeof old.value === 'string' && COMMON_VALUE.test(old.value));
  return !isCommon && isDeepStrictEqual(old, item);
}

/** The old name of each item that `side` has renamed, by its new name. */
function renames(base: Named, side: Named): Map<string, string> {
  const removed = [...base].filter(([name]) => !side.has(name)).slice(0, MOST_CANDIDATES);
  const added = [...side].filter(([name]) => !base.has(name)).slice(0, MOST_CANDIDATES);
  const [[firstBefore], [firstNow]] = [base.values(), side.values()];
  // A container keeps its identity through other edits, by its image or by being the app's own, which is the first.
  const isSameContainer = (old: Item, item: Item): boolean =>
    typeof old.image === 'string' &&
    typeof item.image === 'string' &&
    (repository(old.image) === repository(item.image) || (old === firstBefore && item === firstNow));
  const found = new Map<string, string>();
  for (const isSame of [hasSameContent, isSameContainer]) {
    for (const [name, item] of added.filter(([each]) => !found.has(each))) {
      const index = removed.findIndex(([, old]) => isSame(old, item));
      for (const [oldName] of index < 0 ? [] : removed.splice(index, 1)) found.set(name, oldName);
    }
  }
  return found;
}

/** Both sides' items by the names that they had in `base`, so that an edit of an item follows it through a rename. */
export function byOriginalName(base: Named, mine: Named, theirs: Named): [mine: Named, theirs: Named] {
  const [myRenames, theirRenames] = [renames(base, mine), renames(base, theirs)];
  const rekey = (side: Named, own: Map<string, string>, others: Map<string, string>): Named => {
    const taken = new Set([...side.keys(), ...own.values()]);
    // Both may have chosen the same new name, and only one have left the rest alone.
    const shared = (name: string): string | undefined => [others.get(name)].find((old) => old && !taken.has(old));
    return new Map([...side].map(([name, item]) => [own.get(name) ?? shared(name) ?? name, item]));
  };
  return [rekey(mine, myRenames, theirRenames), rekey(theirs, theirRenames, myRenames)];
}
