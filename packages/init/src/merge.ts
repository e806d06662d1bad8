import { isTree } from '@berth/application';
import type { Tree } from './yaml-tree.ts';

/** An override replaces these lists, and adds to any other. */
const REPLACED = ['command', 'entrypoint', 'test'];

const asMap = (list: unknown): unknown =>
  Array.isArray(list) && list.every((each) => typeof each === 'string')
    ? Object.fromEntries(
        list.map((each) => [each.split('=', 1)[0], each.includes('=') ? each.slice(each.indexOf('=') + 1) : null]),
      )
    : list;

/** A service with one form for each key that has two, so that they merge. */
export function inLongForm(service: unknown): unknown {
  if (!isTree(service)) return service ?? {};
  const entries = Object.entries(service).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => {
      if (key === 'environment' || key === 'depends_on') return [key, asMap(value)];
      return [key, key === 'env_file' ? [value].flat() : value];
    }),
  );
}

export function merged(base: unknown, over: unknown, key = ''): unknown {
  if (isTree(base) && isTree(over))
    return {
      ...base,
      ...Object.fromEntries(Object.entries(over).map(([name, value]) => [name, merged(base[name], value, name)])),
    };
  return Array.isArray(base) && Array.isArray(over) && !REPLACED.includes(key)
    ? [...new Set<unknown>([...(base as unknown[]), ...(over as unknown[])])]
    : over;
}

export function without(tree: Tree, [key = '', ...deeper]: string[]): Tree {
  const { [key]: value, ...rest } = tree;
  if (deeper.length === 0) return rest;
  return isTree(value) ? { ...tree, [key]: without(value, deeper) } : tree;
}
