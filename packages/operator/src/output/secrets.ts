import { unescape as percentDecode } from 'node:querystring';
import { type Application, isTree, LABELS, MASK, maskLiterals, maskText, names } from '@berth/application';
import { type KubeClient, kinds, type Pod } from '@berth/kube';
import { decode } from '@berth/plan';

/** A shorter value is in any text by chance, and hiding it would show where it is. */
const SHORTEST = 4;
/** A shorter one is hidden only as a whole word. */
const DISTINCT = 8;

/** Of the Secrets that Berth makes for a database, these keys say where it is, and hold nothing secret. */
const ADDRESS = /^(PG|POSTGRES_)(HOST|PORT|USER|DATABASE|DB|SSLMODE)$/;

function secretsNamedBy(node: unknown, key = ''): string[] {
  if (Array.isArray(node)) return node.flatMap((each) => secretsNamedBy(each));
  if (!isTree(node)) return [];
  const name = ['secretKeyRef', 'secretRef', 'secret'].includes(key) && (node.name ?? node.secretName);
  return typeof name === 'string'
    ? [name]
    : Object.entries(node).flatMap(([field, child]) => secretsNamedBy(child, field));
}

/** What `maskLiterals` hides in this. */
function hiddenLiterals(value: unknown, masked: unknown = maskLiterals(value)): string[] {
  if (typeof value !== 'string')
    return Object.entries(value ?? {}).flatMap(([key, child]) =>
      hiddenLiterals(child, (masked as Record<string, unknown>)[key]),
    );
  let rest = value;
  // What stands between the parts that are shown.
  return String(masked)
    .split(MASK)
    .flatMap((shown, index, all) => {
      const at = index === all.length - 1 ? rest.length - shown.length : index === 0 ? 0 : rest.indexOf(shown);
      const hidden = rest.slice(0, at);
      rest = rest.slice(at + shown.length);
      return hidden || [];
    });
}

/** Every value that the pod was given from a Secret or the external secret, and the literals that look like secrets. */
export async function knownSecrets(client: KubeClient, app: Application, { spec }: Pod): Promise<string[]> {
  const { namespace } = app;
  const { externalSecret, connectionSecret } = names(app.name);
  const named = new Set([...secretsNamedBy(spec), externalSecret, connectionSecret]);
  const secrets = await Promise.all([...named].map((name) => client.get(kinds.secret, { namespace, name })));
  const fetched = app.externalsecret && (await client.get(kinds.configMap, { namespace, name: externalSecret }));
  return [
    ...secrets.flatMap((secret) =>
      Object.entries(decode(secret)).flatMap(([key, value]) =>
        secret?.metadata.labels?.[LABELS.component] === 'database' && ADDRESS.test(key) ? [] : value,
      ),
    ),
    ...Object.values(fetched?.data ?? {}),
    ...hiddenLiterals([...(spec?.containers ?? []), ...(spec?.initContainers ?? [])]),
  ];
}

function textsIn(node: unknown): string[] {
  if (typeof node === 'string') return [node];
  return typeof node === 'object' && node ? Object.values(node).flatMap(textsIn) : [];
}

function fieldsOf(value: string): string[] {
  try {
    return textsIn(JSON.parse(value));
  } catch {
    return [];
  }
}

/** What stands before it in the encoded text, as a user's name does in a Basic header, shifts it by up to two bytes. */
const base64Of = (value: string): string[] =>
  [0, 1, 2].flatMap((shift) => {
    const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(value)]);
    return (['base64', 'base64url'] as const).flatMap((encoding) => {
      const text = bytes.toString(encoding).replace(/=+$/, '');
      const start = Math.ceil((shift * 4) / 3);
      // The last character also depends on what follows.
      return [text.slice(start), text.slice(start, Math.floor((bytes.length * 4) / 3))];
    });
  });

/** The forms in which a program may print a value, or a part of it. */
function formsOf(value: string): string[] {
  const parts = [...(value.includes('\n') ? value.split('\n') : []), ...fieldsOf(value)];
  const password = URL.parse(value)?.password;
  return [
    value,
    ...parts.filter((part) => part.trim().length >= DISTINCT),
    ...(password ? [password, percentDecode(password)] : []),
  ]
    .map((each) => each.trim())
    .filter((each) => each.length >= SHORTEST)
    .flatMap((each) => [each, ...base64Of(each).filter((form) => form.length >= SHORTEST)]);
}

const PERCENT = /%[0-7][\da-f]|%[cd][\da-f]%[\da-f]{2}|%e[\da-f](%[\da-f]{2}){2}|%f[0-4](%[\da-f]{2}){3}/gi;

/** Encoders differ in which characters they escape, so the text is decoded, and not the value encoded. */
const ESCAPES: [RegExp, (escaped: string) => string][] = [
  [/\\(u[\da-fA-F]{4}|["'\\/bfnrt])/g, (each) => (each === "\\'" ? "'" : (JSON.parse(`"${each}"`) as string))],
  [PERCENT, (each) => percentDecode(each)],
  [new RegExp(`${PERCENT.source}|\\+`, 'gi'), (each) => (each === '+' ? ' ' : percentDecode(each))],
];

/** A reading of a text, with the place in that text of each of its characters, and of its end. */
interface Reading {
  text: string;
  places: number[];
}

function readingOf(source: string, [pattern, unescaped]: (typeof ESCAPES)[number]): Reading {
  const places: number[] = [];
  let done = 0;
  const text = source.replace(pattern, (escaped: string, ...rest: unknown[]) => {
    const [at, plain] = [rest.at(-2) as number, unescaped(escaped)];
    while (done < at) places.push(done++);
    places.push(...Array.from({ length: plain.length }, () => at));
    done += escaped.length;
    return plain;
  });
  while (done <= source.length) places.push(done++);
  return { text, places };
}

/** The text without these values, and without what looks like a secret. */
export function withoutSecrets(source: string, secrets: string[]): string {
  const isHidden = new Uint8Array(source.length);
  const forms = new Set(secrets.flatMap(formsOf));
  const decoded = ESCAPES.map((each) => readingOf(source, each)).filter(({ text }) => text !== source);
  for (const { text, places } of [{ text: source, places: [] }, ...decoded]) {
    const isInWord = (at: number): boolean => /[\p{L}\p{N}]/u.test(text.charAt(at));
    // Places are marked first, since replacing one value would break up another that overlaps it.
    for (const form of forms)
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1))
        if (form.length >= DISTINCT || !(isInWord(at - 1) || isInWord(at + form.length)))
          isHidden.fill(1, places[at] ?? at, places[at + form.length] ?? at + form.length);
  }
  const shown = Array.from(isHidden, (hidden, at) => (hidden ? (isHidden[at - 1] ? '' : MASK) : source[at]));
  return maskText(shown.join(''));
}
