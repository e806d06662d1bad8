import { isUtf8 } from 'node:buffer';
import type { DocumentType, ExternalSecret } from '@berth/application';
import { SourceFailure } from '@berth/guarded-http';
import { LIMITS } from '../limits.ts';
import { parseDotenv } from './dotenv.ts';
import { parseJson } from './json.ts';
import { checkBounds, compactJson, describeKey, type Entry, invalid, tooLarge, type Value } from './tree.ts';
import { parseYaml } from './yaml.ts';

export interface Content {
  values: Record<string, string>;
  /** Equal for two documents that differ only in their format or in the order of their keys, at any depth. */
  canonical: string;
}

const PARSERS = { json: parseJson, yaml: parseYaml, dotenv: parseDotenv };
const DATA_KEY = /^(?!\.$|\.\.)[-._a-zA-Z0-9]{1,253}$/;
const DOTENV_LINE = /^(export +)?[A-Za-z_][\w.-]* *=/m;
const TRY_DOTENV = 'For KEY=value lines, set type: dotenv.';
const NO_MAPPING = 'is no mapping of keys to values';

function decode(body: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(body);
  } catch {
    throw invalid('The document is not UTF-8 text. Save it as UTF-8.');
  }
}

function parse(text: string, type: DocumentType | undefined): Value | undefined {
  if (text.trim() === '') return undefined;
  if (/^\s*<(?!<)/.test(text))
    throw invalid(`The answer looks like a web page, such as a sign-in page, and ${NO_MAPPING}.`);
  if (/^\s*```/.test(text)) throw invalid('The document is inside a Markdown code fence. Remove the ``` lines.');
  // As YAML, broken JSON can still parse, with other values than were meant.
  try {
    return PARSERS[type ?? (/^\s*(\{\s*"|\/[/*])/.test(text) ? 'json' : 'yaml')](text);
  } catch (error) {
    if (type || !(error instanceof SourceFailure) || !DOTENV_LINE.test(text)) throw error;
    throw invalid(`${error.message} ${TRY_DOTENV}`);
  }
}

/** A key may hold dots itself, so each way to split the path is tried. */
function select(value: Value, path: string): Value | undefined {
  if ('text' in value) return undefined;
  const child = (step: string): Value | undefined =>
    value.kind === 'mapping'
      ? value.entries.get(step)?.value
      : /^\d+$/.test(step)
        ? value.items[Number(step)]
        : undefined;
  for (const { index } of path.matchAll(/\./g)) {
    const next = child(path.slice(0, index));
    const found = next && select(next, path.slice(index + 1));
    if (found) return found;
  }
  return child(path);
}

/** Vault wraps a secret in an envelope whose request_id differs at every fetch. Gives the path to the secret in one. */
function pathInVaultEnvelope(root: Value): string | undefined {
  if (!['request_id', 'lease_duration', 'data'].every((key) => select(root, key))) return undefined;
  return select(root, 'data.data') && select(root, 'data.metadata') ? 'data.data' : 'data';
}

function flatten(value: Value, order: 'as written' | 'sorted'): string {
  if (value.kind === 'string') return value.text;
  return value.kind === 'literal' && value.text === 'null' ? '' : compactJson(value, order);
}

function checkEntry(entry: Entry): void {
  if (!DATA_KEY.test(entry.key)) {
    throw invalid(
      `The ${describeKey(entry)} can't be a key in Kubernetes. Use up to 253 of A-Z, a-z, 0-9, '-', '_' and '.'.${DOTENV_LINE.test(entry.key) ? ` ${TRY_DOTENV}` : ''}`,
    );
  }
  if (entry.value.kind === 'string' && !entry.value.text.isWellFormed()) {
    throw invalid(`The value of the ${describeKey(entry)} has half of a surrogate pair, which UTF-8 can't hold.`);
  }
}

type Options = Partial<Pick<ExternalSecret, 'type' | 'path' | 'decode' | 'vault'>>;

function partOf(body: Uint8Array, { type, path, vault }: Options): Value {
  const root = parse(decode(body), type);
  if (!root) throw invalid('The source gave an empty document.');
  checkBounds(root);
  const inEnvelope = path === undefined ? pathInVaultEnvelope(root) : undefined;
  if (inEnvelope && !vault)
    throw invalid(`The document is Vault's envelope around the secret. Set path: ${inEnvelope}.`);
  const chosen = path ?? inEnvelope;
  const part = chosen === undefined ? root : select(root, chosen);
  if (!part) throw invalid(`The document has nothing at the path ${path}.`);
  return part;
}

/** The document that an answer holds as a string. */
function unwrap(body: Uint8Array, { path, decode: encoding }: Options): Uint8Array {
  const part = path === undefined ? undefined : partOf(body, { path });
  if (part && part.kind !== 'string')
    throw invalid(`The part at the path ${path} is no text. Remove decode, or correct path.`);
  const text = part?.text ?? decode(body);
  if (encoding === 'text') return Buffer.from(text);
  // Buffer would skip what isn't base64. GitHub breaks its lines.
  if (!/^[-\w+/\s]*={0,2}\s*$/.test(text))
    throw invalid(`The ${part ? `text at the path ${path}` : 'answer'} is not base64.`);
  return Buffer.from(text, 'base64');
}

/** The keys of a Secret, as they are. */
export function takeKeys(data: Record<string, Buffer>): Content {
  const pairs = Object.entries(data).sort(([one], [other]) => (one < other ? -1 : 1));
  const [binary] = pairs.find(([, bytes]) => !isUtf8(bytes)) ?? [];
  if (binary)
    throw invalid(`The key ${binary} is not UTF-8 text. Mount that Secret in the template, with restartOnChange.`);
  if (pairs.length > LIMITS.keys) throw invalid(`The Secret has more than ${LIMITS.keys} keys.`);
  const texts = pairs.map(([key, bytes]) => [key, bytes.toString()] as const);
  return { values: Object.fromEntries(texts), canonical: JSON.stringify(texts) };
}

/** Turns a document into the keys and values of a Secret, or throws a SourceFailure. */
export function convert(body: Uint8Array, options: Options = {}): Content {
  const { type, path } = options;
  if (options.decode) return convert(unwrap(body, options), { type });
  const part = partOf(body, options);
  if (part.kind !== 'mapping') {
    if (path !== undefined)
      throw invalid(
        `The part at the path ${path} ${NO_MAPPING}.${part.kind === 'string' ? ' If it holds the document, set decode.' : ''}`,
      );
    throw invalid(`The document ${NO_MAPPING}.${type ? '' : ` ${TRY_DOTENV}`}`);
  }
  if (part.entries.size === 0) throw invalid('The source gave an empty document.');
  if (part.entries.size > LIMITS.keys) throw invalid(`The document has more than ${LIMITS.keys} keys.`);

  const entries = [...part.entries.values()];
  entries.forEach(checkEntry);
  entries.sort((one, other) => (one.key < other.key ? -1 : 1));
  const pairs = entries.map(({ key, value }) => [key, flatten(value, 'as written')] as const);
  if (Buffer.byteLength(pairs.flat().join('')) > LIMITS.bytes) throw tooLarge();
  return {
    values: Object.fromEntries(pairs),
    canonical: JSON.stringify(entries.map(({ key, value }) => [key, flatten(value, 'sorted')])),
  };
}
