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

/** The forms in which a program may print a value, or a part of it. */
function formsOf(value: string): string[] {
  const lines = value.includes('\n') ? value.split('\n').filter((line) => line.trim().length >= DISTINCT) : [];
  const password = URL.parse(value)?.password;
  return [value, ...lines, ...(password ? [password] : [])]
    .map((each) => each.trim())
    .filter((each) => each.length >= SHORTEST)
    .flatMap((each) => [
      each,
      JSON.stringify(each).slice(1, -1),
      encodeURIComponent(each.toWellFormed()),
      Buffer.from(each).toString('base64').replace(/=+$/, ''),
    ]);
}

/** The text without these values, and without what looks like a secret. */
export function withoutSecrets(text: string, secrets: string[]): string {
  const isHidden = new Uint8Array(text.length);
  const isInWord = (at: number): boolean => /[\p{L}\p{N}]/u.test(text.charAt(at));
  // Places are marked first, since replacing one value would break up another that overlaps it.
  for (const form of new Set(secrets.flatMap(formsOf)))
    for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1))
      if (form.length >= DISTINCT || !(isInWord(at - 1) || isInWord(at + form.length)))
        isHidden.fill(1, at, at + form.length);
  const shown = Array.from(isHidden, (hidden, at) => (hidden ? (isHidden[at - 1] ? '' : MASK) : text[at]));
  return maskText(shown.join(''));
}
