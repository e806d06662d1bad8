import { SourceFailure } from '@berth/guarded-http';
import { LIMITS } from '../limits.ts';

/** A document in any format, with every scalar still the text that its author wrote. */
export type Value =
  | { kind: 'string'; text: string }
  /** A number, true, false or null, spelt as JSON allows. */
  | { kind: 'literal'; text: string }
  | { kind: 'list'; items: Value[] }
  | Mapping;

export interface Mapping {
  kind: 'mapping';
  entries: Map<string, Entry>;
}

export interface Entry {
  key: string;
  value: Value;
  line: number;
}

export function invalid(message: string): SourceFailure {
  return new SourceFailure('InvalidDocument', message);
}

export const tooDeep = (): SourceFailure => invalid(`The document nests deeper than ${LIMITS.depth} levels.`);
export const tooManyValues = (): SourceFailure => invalid(`The document has more than ${LIMITS.values} values.`);
export const tooLarge = (): SourceFailure => invalid('The converted document is larger than 1 MiB.');

/** In a malformed document a value can end up in a key's place, so only what looks like a name is quoted. */
export function describeKey({ key, line }: Omit<Entry, 'value'>): string {
  return /^[\p{L}\p{N}_./@ -]{1,40}$/u.test(key) ? `key ${key} (line ${line})` : `key on line ${line}`;
}

export function mappingOf(list: Entry[]): Mapping {
  const entries = new Map<string, Entry>();
  for (const entry of list) {
    if (entries.has(entry.key)) throw invalid(`The document has the repeated ${describeKey(entry)}. Keep one of them.`);
    entries.set(entry.key, entry);
  }
  return { kind: 'mapping', entries };
}

/** Aliases share subtrees, so a small tree can stand for a huge document. This stops at the first limit passed. */
export function checkBounds(root: Value): void {
  let values = 0;
  let characters = 0;
  const visit = (value: Value, depth: number, keyLength: number): void => {
    characters += keyLength + ('text' in value ? value.text.length : 0);
    if (++values > LIMITS.values) throw tooManyValues();
    if (characters > LIMITS.bytes) throw tooLarge();
    if ('text' in value) return;
    if (depth > LIMITS.depth) throw tooDeep();
    if (value.kind === 'list') for (const item of value.items) visit(item, depth + 1, 0);
    else for (const entry of value.entries.values()) visit(entry.value, depth + 1, entry.key.length);
  };
  visit(root, 1, 0);
}

export function compactJson(value: Value, order: 'as written' | 'sorted'): string {
  if (value.kind === 'string') return JSON.stringify(value.text);
  if (value.kind === 'literal') return value.text;
  if (value.kind === 'list') return `[${value.items.map((item) => compactJson(item, order)).join(',')}]`;
  const members = [...value.entries.values()].map(
    (entry) => `${JSON.stringify(entry.key)}:${compactJson(entry.value, order)}`,
  );
  return `{${(order === 'sorted' ? members.sort() : members).join(',')}}`;
}
