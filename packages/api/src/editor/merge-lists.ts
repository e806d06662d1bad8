import { isDeepStrictEqual } from 'node:util';
import { isTree } from '@berth/application';
import { diffArrays } from 'diff';

/** Kubernetes' merge keys, most specific first. */
const KEYS = ['containerPort', 'mountPath', 'devicePath', 'ip', 'name'];
/** Aligning two lists takes quadratic time in the number of edits. */
const MOST_EDITS = 500;

function isSameItem(a: unknown, b: unknown): boolean {
  if (!isTree(a) || !isTree(b)) return isDeepStrictEqual(a, b);
  const key = KEYS.find((each) => a[each] !== undefined && b[each] !== undefined);
  return key ? a[key] === b[key] && (a.protocol ?? 'TCP') === (b.protocol ?? 'TCP') : isDeepStrictEqual(a, b);
}

/** One side's edit of a list, by the index in the base. */
interface Alignment {
  /** What each item became. A removed one is absent. */
  became: Map<number, unknown>;
  addedBefore: Map<number, unknown[]>;
}

function align(base: unknown[], side: unknown[]): Alignment | undefined {
  const runs = diffArrays(base, side, { comparator: isSameItem, maxEditLength: MOST_EDITS });
  if (!runs) return undefined;
  const alignment: Alignment = { became: new Map(), addedBefore: new Map() };
  let [inBase, inSide, justRemoved] = [0, 0, 0];
  for (const { added, removed, count } of runs) {
    const items = removed ? [] : side.slice(inSide, inSide + count);
    inSide += items.length;
    // Items that take the place of removed ones are edits of those.
    const [start, paired] = added ? [inBase - justRemoved, justRemoved] : [inBase, count];
    for (const [offset, item] of items.slice(0, paired).entries()) alignment.became.set(start + offset, item);
    if (added) alignment.addedBefore.set(inBase, items.slice(paired));
    else inBase += count;
    justRemoved = removed ? count : 0;
  }
  return alignment;
}

type Sides = Record<'base' | 'draft' | 'live', unknown[] | undefined>;

/** A three-way merge of lists whose items have no names, such as ports or arguments. Undefined if they differ too much. */
export function mergeLists(
  { base = [], draft = [], live = [] }: Sides,
  mergeItem: (base: unknown, draft: unknown, live: unknown) => unknown,
): unknown[] | undefined {
  const [mine, theirs] = [align(base, draft), align(base, live)];
  if (!mine || !theirs) return undefined;
  // Equal arguments may repeat, but a port or a mount may not.
  const isAlsoMine = (item: unknown): boolean =>
    isTree(item) && draft.some((own) => isSameItem(own, item)) && !base.some((old) => isSameItem(old, item));
  return Array.from({ length: base.length + 1 }, (_, index) => {
    const [myRun = [], theirRun = []] = [mine.addedBefore.get(index), theirs.addedBefore.get(index)];
    const added = isDeepStrictEqual(myRun, theirRun)
      ? myRun
      : [...myRun, ...theirRun.filter((item) => !isAlsoMine(item))];
    const theirItem = theirs.became.get(index);
    const item = mergeItem(base[index], mine.became.get(index), isAlsoMine(theirItem) ? undefined : theirItem);
    return item === undefined ? added : [...added, item];
  }).flat();
}
