import type { SourceFailure } from '@berth/guarded-http';
import {
  Composer,
  type CST,
  isAlias,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { LIMITS } from '../limits.ts';
import { type Entry, invalid, type Mapping, mappingOf, tooDeep, tooManyValues, type Value } from './tree.ts';

const NULL: Value = { kind: 'literal', text: 'null' };
const JSON_LITERAL = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)$/;
const PLAIN_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|timestamp|map|seq)$/;
const QUOTE_IT = 'If it is part of a value, put the value in quotes';

// An entry takes about seven lexemes, with its indentation, colon and line end.
const MOST_LEXEMES = LIMITS.values * 10;

/** Feeds the parser by hand, so that a limit ends the work at once. */
function* tokensWithinLimits(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let lexemes = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (++lexemes > MOST_LEXEMES) throw tooManyValues();
    // Besides the collections, the stack holds the document and a scalar.
    if (parser.stack.length > LIMITS.depth + 2) throw tooDeep();
  }
  yield* parser.end();
}

class TreeBuilder {
  readonly #anchors = new Map<string, Value>();
  readonly #lines: LineCounter;
  #aliases = 0;

  constructor(lines: LineCounter) {
    this.#lines = lines;
  }

  faultAt(offset: number, fault: string): SourceFailure {
    const { line, col } = this.#lines.linePos(offset);
    return invalid(`The document is not valid YAML at line ${line}, column ${col}: ${fault}.`);
  }

  build(node: ParsedNode | null): Value {
    if (!node) return NULL;
    const [offset] = node.range;
    if (isAlias(node)) {
      if (++this.#aliases > LIMITS.aliases) throw invalid(`The document has more than ${LIMITS.aliases} aliases.`);
      const anchored = this.#anchors.get(node.source);
      if (!anchored) throw this.faultAt(offset, `* starts an alias that has no anchor. ${QUOTE_IT}`);
      return anchored;
    }
    // Unquoted, a password that starts with ! or & would silently become empty.
    if (node.tag && !PLAIN_TAG.test(node.tag)) throw this.faultAt(offset, `! starts an unsupported tag. ${QUOTE_IT}`);
    if (node.anchor && node.range[1] === offset) throw this.faultAt(offset, `& starts an empty anchor. ${QUOTE_IT}`);

    let value: Value;
    if (isScalar(node)) value = scalar(node);
    else if (isSeq(node)) value = { kind: 'list', items: node.items.map((item) => this.build(item)) };
    else value = this.#mapping(node);
    if (node.anchor) this.#anchors.set(node.anchor, value);
    return value;
  }

  #mapping(node: YAMLMap.Parsed): Mapping {
    const own: Entry[] = [];
    const merged: Mapping[] = [];
    for (const pair of node.items) {
      const [offset] = pair.key.range;
      const key = this.build(pair.key);
      const value = this.build(pair.value);
      if (!('text' in key)) throw this.faultAt(offset, `a list or mapping is used as a key. ${QUOTE_IT}`);
      if (isScalar(pair.key) && pair.key.type === 'PLAIN' && key.text === '<<') {
        for (const source of value.kind === 'list' ? value.items : [value]) {
          if (source.kind !== 'mapping') throw this.faultAt(offset, '<< merges only mappings');
          merged.push(source);
        }
      } else {
        own.push({
          key: isScalar(pair.key) ? pair.key.source : key.text,
          value,
          line: this.#lines.linePos(offset).line,
        });
      }
    }
    const mapping = mappingOf(own);
    for (const source of merged) {
      for (const [key, entry] of source.entries) if (!mapping.entries.has(key)) mapping.entries.set(key, entry);
    }
    return mapping;
  }
}

function scalar({ source: text, type, tag }: Scalar.Parsed): Value {
  if (type !== 'PLAIN' || tag?.endsWith(':str')) return { kind: 'string', text };
  if (text === '' || text === '~') return NULL;
  return { kind: JSON_LITERAL.test(text) ? 'literal' : 'string', text };
}

export function parseYaml(document: string): Value | undefined {
  // YAML counts a lone CR as a line break, but the library doesn't.
  const text = document.replaceAll(/\r(?!\n)/g, '\n');
  const lines = new LineCounter();
  const builder = new TreeBuilder(lines);
  // The library's own check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' });
  let root: Value | undefined;
  for (const { errors, contents } of composer.compose(tokensWithinLimits(text, lines), true, text.length)) {
    const [error] = errors;
    if (error) {
      const pasted = text.includes(':\u00a0') ? ' (a colon is followed by a no-break space)' : '';
      throw builder.faultAt(error.pos[0], error.code.replaceAll('_', ' ').toLowerCase() + pasted);
    }
    const value = builder.build(contents);
    if (value === NULL) continue;
    if (root) throw builder.faultAt(contents?.range[0] ?? 0, 'a second document starts');
    root = value;
  }
  return root;
}
