import { isTree, pastedYaml } from '@berth/application';
import {
  type Alias,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from 'yaml';
import { badInput, type File } from './files.ts';

export type Tree = Record<string, unknown>;

export interface YamlTree {
  tree: Tree;
  /** The line of each key of the first three levels, by its dotted path. */
  lines: Map<string, number>;
  /** The paths with `!reset` or `!override`, which discard what an earlier file has there. */
  discarded: string[][];
}

// These count with the aliases expanded.
const DEEPEST = 32;
const MOST_NODES = 100_000;
const MOST_CHARACTERS = 4 * 2 ** 20;

/** Every scalar is read as text, so that 0123 and 1.10 stay as they are. */
export function readYaml({ name, text: typed }: File): YamlTree {
  const { text, problem } = pastedYaml(typed);
  if (problem) throw badInput(name, problem);
  const lineCounter = new LineCounter();
  // A closing Markdown fence starts an empty document.
  const document = parseDocument(text.replace(/\n---\s*$/, '\n'), {
    schema: 'failsafe',
    customTags: ['null'],
    lineCounter,
    logLevel: 'silent',
    // The library's messages quote the line, and its check of keys takes quadratic time.
    prettyErrors: false,
    uniqueKeys: false,
  });
  const lineOf = (node: unknown): number => lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;
  const fault = (node: unknown, why: string): Error => badInput(`${name}:${lineOf(node)}`, why);
  const [error] = document.errors;
  if (error)
    throw badInput(
      `${name}:${lineCounter.linePos(error.pos[0]).line}`,
      `It is not valid YAML: ${error.code.toLowerCase().replaceAll('_', ' ')}.`,
    );
  const tooDeep = (node: unknown): Error => fault(node, `It is nested more than ${DEEPEST} deep.`);

  const [anchors, targets] = [new Map<string, Node>(), new Map<Alias, Node>()];
  visit(document, {
    Node(_, node, path) {
      if (path.length > 2 * DEEPEST + 1) throw tooDeep(node);
      if (node.anchor) anchors.set(node.anchor, node);
      if (!isAlias(node)) return;
      const target = anchors.get(node.source);
      if (!target) throw fault(node, 'An alias has no anchor. Quote a value that starts with *.');
      targets.set(node, target);
    },
  });

  const [lines, discarded, used] = [new Map<string, number>(), [] as string[][], { nodes: 0, characters: 0 }];
  function convert(node: unknown, path: string[], depth: number): unknown {
    if (depth > DEEPEST) throw tooDeep(node);
    used.characters += isScalar(node) ? String(node.value).length : 0;
    if (++used.nodes > MOST_NODES || used.characters > MOST_CHARACTERS)
      throw fault(node, 'With its aliases it is too large: over 100,000 keys and values, or 4 MiB.');
    if (isAlias(node)) return convert(targets.get(node), path, depth);
    if (isSeq(node)) return node.items.map((item) => convert(item, path, depth + 1));
    if (!isMap(node)) return isScalar(node) ? node.value : null;
    const [inherited, own] = [[] as [string, unknown][], new Map<string, unknown>()];
    for (const { key, value } of node.items.filter((pair) => String(pair.key) === '<<'))
      for (const base of [convert(value, path, depth + 1)].flat().reverse()) {
        if (!isTree(base)) throw fault(key, '<< takes a mapping, or a list of them.');
        for (const entry of Object.entries(base)) inherited.push(entry);
      }
    for (const { key, value } of node.items) {
      const word = convert(key, path, depth + 1);
      if (word === '<<') continue;
      if (typeof word !== 'string') throw fault(key, 'A key must be text.');
      if (own.has(word)) throw fault(key, 'This key is repeated. Remove one.');
      const [place, tag] = [[...path, word], isNode(value) ? value.tag : undefined];
      if (place.length <= 3) lines.set(place.join('.'), lineOf(key));
      if (tag === '!reset' || tag === '!override') discarded.push(place);
      own.set(word, tag === '!reset' ? undefined : convert(value, place, depth + 1));
    }
    return Object.fromEntries([...new Map([...inherited, ...own])].filter(([, value]) => value !== undefined));
  }
  const tree = convert(document.contents, [], 0) ?? {};
  if (!isTree(tree)) throw fault(document.contents, 'It is no Compose file.');
  return { tree, lines, discarded };
}
