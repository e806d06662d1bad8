import { diffFields, type FieldChange, isTree } from './diff.ts';
import { GROUP } from './metadata.ts';
import type { ApplicationSpec } from './schema/application.ts';
import { looksSecret, MASK, maskText } from './secret-guess.ts';

// Masked text is for display. Nothing may write it, or build a value from it.
export { MASK, maskText };

const FLAG = /^--?[\w-]{1,80}$/;

/** Maps whose keys a user chooses, so that a key says what its value is. */
const NAMED_VALUES = new Set([
  'annotations',
  'commonAnnotations',
  'serviceAccountAnnotations',
  'data',
  'parameters',
  'options',
  'volumeAttributes',
]);

/** Any part of a URL after its host can carry a token. */
export function maskUrl(url: string): string {
  const parsed = URL.parse(url);
  return parsed ? `${parsed.protocol}//${parsed.host}/${MASK}` : MASK;
}

function maskField(value: unknown, name: string | undefined, key = ''): unknown {
  if (typeof value === 'string') return name !== undefined && looksSecret(name, value) ? MASK : maskText(value);
  if (Array.isArray(value)) {
    return value.map((item: unknown, index) => {
      const previous: unknown = value[index - 1];
      const followsFlag = typeof previous === 'string' && FLAG.test(previous) && !String(item).startsWith('-');
      return maskField(item, followsFlag ? previous : undefined);
    });
  }
  if (!isTree(value)) return value;
  // A copy and a loop, which take a fraction of the time of Object.fromEntries.
  const copy = { ...value };
  for (const field in copy) {
    const child = copy[field];
    if (NAMED_VALUES.has(key))
      copy[field] = maskField(child, field.startsWith(`${GROUP}/`) ? undefined : field.split('/').at(-1));
    else if (field !== 'name' || isTree(child))
      copy[field] = maskField(
        child,
        field === 'value' && typeof value.name === 'string' ? value.name : undefined,
        field,
      );
  }
  return copy;
}

/** A copy of any part of a manifest, without the values that look like secrets: by their name, flag or form. */
export function maskLiterals<T>(value: T): T {
  return maskField(value, undefined) as T;
}

/** For another operator's object, in which any field may be a password. A field that only names something stays. */
export function maskByKey<T>(value: T, key = ''): T {
  if (typeof value === 'string') return (!/(^key|name|ref)$/i.test(key) && looksSecret(key, value) ? MASK : value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => maskByKey(item, key)) as T;
  if (!isTree(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([field, child]) => [field, maskByKey(child, field)])) as T;
}

export function maskValues(data: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.keys(data).map((key) => [key, MASK]));
}

/** The spec without inline secrets, the source URL's path, and literals that look like secrets. */
export function maskSpec(spec: ApplicationSpec): ApplicationSpec {
  const masked = maskLiterals(spec);
  const { secret } = (isTree(masked.database) && masked.database.spec) || {};
  if (secret?.data) secret.data = maskValues(secret.data);
  if (secret?.stringData) secret.stringData = maskValues(secret.stringData);
  if (typeof masked.externalsecret === 'string') masked.externalsecret = maskUrl(masked.externalsecret);
  else if (masked.externalsecret?.url) masked.externalsecret.url = maskUrl(masked.externalsecret.url);
  for (const each of Object.values(masked.dependencies ?? {})) each.manifest = maskByKey(each.manifest);
  return masked;
}

/** The fields that differ, with a changed secret reported but not shown. */
export function diffSpecs(
  before: ApplicationSpec,
  after: ApplicationSpec,
  maskedAfter = maskSpec(after),
): FieldChange[] {
  return diffFields(before, after, { before: maskSpec(before), after: maskedAfter }, 'spec');
}

/** A copy with each text that holds the mask replaced. `path` has its keys and indexes. */
export function replaceMasked(
  value: unknown,
  replace: (text: string, path: string[]) => unknown,
  path: string[] = [],
): unknown {
  if (typeof value === 'string') return value.includes(MASK) ? replace(value, path) : value;
  const step = (child: unknown, key: string | number): unknown => replaceMasked(child, replace, [...path, `${key}`]);
  if (Array.isArray(value)) return value.map(step);
  if (!isTree(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, step(child, key)]));
}

/** The fields that hold the mask, named as a diff names them. */
export function maskedFields(value: unknown, path = ''): string[] {
  const without = replaceMasked(value, () => '');
  return diffFields(value, without, undefined, path).map((change) => change.path);
}
