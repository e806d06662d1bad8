import { isTree, MASK, pastedYaml } from '@berth/application';
import { Document, isMap, isPair, isScalar, isSeq, LineCounter, parseAllDocuments, type ScalarTag, visit } from 'yaml';

export const MAX_MANIFEST_SIZE = 1024 * 1024;
export const TOO_LARGE = 'The manifest is larger than 1 MiB, which is more than Kubernetes stores in one object.';
const MAX_DEPTH = 64;

/** Its message is for the user. */
export class ManifestError extends Error {}

const scalar = (tag: string, test: RegExp, resolve: ScalarTag['resolve']): ScalarTag => ({
  tag: `tag:yaml.org,2002:${tag}`,
  default: true,
  test,
  resolve,
});

// kubectl keeps these three from YAML 1.1, and a manifest must mean here what it means there.
const kubectlScalars = [
  scalar('bool', /^(?:[Yy]|[Yy]es|YES|[Oo]n|ON)$/, () => true),
  scalar('bool', /^(?:[Nn]|[Nn]o|NO|[Oo]ff|OFF)$/, () => false),
  scalar('int', /^0[0-7]+$/, (digits) => Number.parseInt(digits, 8)),
];

const TEXT_MAPS = new Set<unknown>(['labels', 'annotations', 'parameters', 'data', 'stringData', 'nodeSelector']);
const TEXT_LISTS = new Set<unknown>(['command', 'args']);
const TEXT_FIELDS = new Set<unknown>(['name', 'namespace', 'value', 'displayName', 'dbname']);

const NUMBER_FIELD =
  /^(replicas|clustersize|keep|containerPort|hostPort|runAs(User|Group)|fsGroup|\w+(Seconds|Threshold))$/;

const keyOf = (node: unknown): unknown => (isPair(node) && isScalar(node.key) ? node.key.value : undefined);

/** Where only text is allowed, `8080` and `1.10` can only mean the characters typed. Likewise `"2"` in a count. */
function coerceScalarTypes(document: Document): void {
  visit(document, {
    Scalar(role, node, path) {
      if (path.filter((parent) => !isPair(parent)).length > MAX_DEPTH)
        throw new ManifestError(`The manifest nests deeper than ${MAX_DEPTH} levels.`);
      const [parent, grandparent] = [path.at(-1), path.at(-2)];
      const isInTextMap = isMap(grandparent) && TEXT_MAPS.has(keyOf(path.at(-3)));
      const isText =
        role === 'key' ||
        isInTextMap ||
        TEXT_FIELDS.has(keyOf(parent)) ||
        (isSeq(parent) && TEXT_LISTS.has(keyOf(grandparent)));
      if (isInTextMap) node.value ??= '';
      if (isText && ['number', 'boolean'].includes(typeof node.value)) node.value = node.source;
      if (!isText && NUMBER_FIELD.test(String(keyOf(parent))) && /^\d+$/.test(String(node.value)))
        node.value = Number(node.value);
    },
  });
}

/** The key under which an export puts a text that it has masked. */
export const HIDDEN = 'hidden-by-export';

function revive(key: string, value: unknown): unknown {
  // The form shows the mask in its field, and asks for the real value.
  if (isTree(value) && typeof value[HIDDEN] === 'string' && value[HIDDEN].includes(MASK)) return value[HIDDEN];
  // To Kubernetes, `env:` with nothing after it is the same as no `env`.
  return key !== '' && value === null ? undefined : value;
}

/** The value of each document in a YAML or JSON text. */
export function parseDocuments(typed: string): unknown[] {
  if (typed.length > MAX_MANIFEST_SIZE) throw new ManifestError(TOO_LARGE);
  const { text, problem } = pastedYaml(typed);
  if (problem) throw new ManifestError(problem);
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, {
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
    merge: true,
    customTags: (core) => [...kubectlScalars, ...core],
  });
  return documents.map((document): unknown => {
    const [error] = document.errors;
    if (error) throw new ManifestError(`Line ${lineCounter.linePos(error.pos[0]).line}: ${error.message}.`);
    coerceScalarTypes(document);
    try {
      // The round trip separates the copies that an alias makes, and refuses one that contains itself.
      return JSON.parse(JSON.stringify(document.toJS(), revive)) as unknown;
    } catch (cause) {
      throw new ManifestError('An alias (*name) is undefined, contains itself or expands too far.', { cause });
    }
  });
}

const SUSPECT = /^ *(?:- |[\w./-]+: )?\[?[“‘]|[\u00A0\u2000-\u200B\uFFFD]/m;

export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  // A value that really has a look-alike character is double-quoted, so that importing it again doesn't report a typo.
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && SUSPECT.test(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).replaceAll('\uFFFD', '\\uFFFD');
}
