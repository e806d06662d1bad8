export interface FieldChange {
  /** Such as `spec.template.spec.containers[web].image`. */
  path: string;
  /** Text as it is, other values as JSON. Absent when the field was added. */
  before?: string;
  /** Absent when the field was removed. */
  after?: string;
}

type Tree = Record<string, unknown>;

const LONGEST_VALUE = 500;

export const isTree = (value: unknown): value is Tree =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function show(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text;
}

/** A list's items by their distinct names, so that an added env var is one change and not a shift of all the rest. */
function byName(list: unknown): Map<string, unknown> | undefined {
  if (!Array.isArray(list)) return undefined;
  const named = new Map<string, unknown>();
  for (const item of list as unknown[]) if (isTree(item) && typeof item.name === 'string') named.set(item.name, item);
  return named.size === list.length ? named : undefined;
}

const keyStep = (key: string): string => (/^[\w-]+$/.test(key) ? `.${key}` : `[${key}]`);
const nameStep = (name: string): string => `[${name}]`;

const ownField = (tree: unknown, key: string): unknown =>
  isTree(tree) && Object.hasOwn(tree, key) ? tree[key] : undefined;

function children(value: unknown): Map<string, unknown> | undefined {
  if (isTree(value)) return new Map(Object.entries(value).map(([key, child]) => [keyStep(key), child]));
  const named = byName(value);
  return named && new Map([...named].map(([name, item]) => [nameStep(name), item]));
}

/** Every value that has no fields of its own, as JSON, by its path as a diff names it. */
export function leafFields(value: unknown, path: string, leaves = new Map<string, string>()): Map<string, string> {
  const own = children(value);
  if (own) for (const [step, child] of own) leafFields(child, path + step, leaves);
  else if (value !== undefined && value !== null) leaves.set(path, JSON.stringify(value));
  return leaves;
}

/** `target`, with the fields at these paths as they are in `source`. One that `source` lacks stays as it is. */
export function copyFields(target: unknown, source: unknown, paths: readonly string[], path = ''): unknown {
  if (source === undefined || !paths.some((wanted) => wanted.startsWith(path))) return target;
  if (paths.includes(path)) return source;
  const [own, others] = [children(target), children(source)];
  if (!own) return target;
  const values = [...own].map(([step, child]) => copyFields(child, others?.get(step), paths, path + step));
  return isTree(target) ? Object.fromEntries(Object.keys(target).map((key, index) => [key, values[index]])) : values;
}

const sharedNames = (own: Map<string, unknown>, other: Map<string, unknown>): string[] =>
  [...own.keys()].filter((name) => other.has(name));

/** A list without names counts as one value. The order of the keys in its items doesn't matter: the API server sorts them. */
function isSameLeaf(before: unknown, after: unknown): boolean {
  if (!Array.isArray(before) || !Array.isArray(after)) return (before ?? null) === (after ?? null);
  return before.length === after.length && before.every((item, index) => !differ(item, after[index]));
}

/** Whether they are the same JSON, but for the order of keys. It allocates nothing, and most comparisons end here. */
function isIdentical(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, index) => isIdentical(item, other[index]));
  if (!isTree(one) || !isTree(other)) return false;
  for (const key in one) if (!isIdentical(one[key], ownField(other, key))) return false;
  for (const key in other) if (other[key] !== undefined && !Object.hasOwn(one, key)) return false;
  return true;
}

/**
 * The fields that differ between two JSON values. They are compared as they are and shown as in `shown`, which must
 * have the same shape: pass masked copies there, and a changed secret is reported without its value.
 */
export function diffFields(before: unknown, after: unknown, shown = { before, after }, path = ''): FieldChange[] {
  const changes: FieldChange[] = [];
  const add = (at: string, was: unknown, is: unknown): void =>
    void changes.push({ path: at.startsWith('.') ? at.slice(1) : at, before: show(was), after: show(is) });

  function compare(was: unknown, is: unknown, shownWas: unknown, shownIs: unknown, at: string): void {
    if (isIdentical(was, is)) return;
    if (isTree(was) && isTree(is)) {
      for (const key of new Set([...Object.keys(was), ...Object.keys(is)])) {
        const [old, current] = [ownField(was, key), ownField(is, key)];
        if (old !== current) compare(old, current, ownField(shownWas, key), ownField(shownIs, key), at + keyStep(key));
      }
      return;
    }
    const [old, current] = [byName(was), byName(is)];
    if (!old || !current) return isSameLeaf(was, is) ? undefined : add(at, shownWas, shownIs);
    const [shownOld, shownCurrent] = [byName(shownWas), byName(shownIs)];
    for (const name of new Set([...old.keys(), ...current.keys()]))
      compare(old.get(name), current.get(name), shownOld?.get(name), shownCurrent?.get(name), at + nameStep(name));
    if (isIdentical(sharedNames(old, current), sharedNames(current, old))) return;
    const [oldOrder, order] = [old, current].map((items) => [...items.keys()].map(nameStep).join(''));
    add(`${at} (order)`, oldOrder, order);
  }

  compare(before, after, shown.before, shown.after, path);
  return changes;
}

/** Whether `diffFields` would find anything. It stops at the first difference. */
export function differ(before: unknown, after: unknown): boolean {
  if (isIdentical(before, after)) return false;
  // A change in the order of named items is a difference too, so any two lists can be compared by position.
  if (!isTree(before) || !isTree(after)) return !isSameLeaf(before, after);
  return Object.keys({ ...before, ...after }).some((key) => differ(ownField(before, key), ownField(after, key)));
}
