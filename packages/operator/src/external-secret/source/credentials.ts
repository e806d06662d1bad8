import type { ExternalSecret, SecretKeyRef } from '@berth/application';
import type { FetchRequest } from '@berth/guarded-http';
import { SourceFailure } from '@berth/guarded-http';
import { valueOf } from '@berth/plan';

export type ReadSecret = (name: string) => Promise<Record<string, Buffer> | undefined>;

/** What a source's references hold. Each is absent when not set, and null when its Secret or key is missing. */
export interface Referenced {
  token?: string | null;
  ca?: string | null;
  headers?: (string | null | undefined)[];
  /** The keys of `secretRef` that count, in base64. */
  data?: Record<string, string> | null;
}

export const referencedSecrets = (source: ExternalSecret | undefined): (string | undefined)[] =>
  [
    source?.secretRef,
    source?.tokenSecretRef,
    source?.caSecretRef,
    ...(source?.headers ?? []).map(({ secretRef }) => secretRef),
  ].map((ref) => ref?.name);

export async function readReferences(source: ExternalSecret, read: ReadSecret): Promise<Referenced> {
  const { tokenSecretRef, caSecretRef, headers, secretRef } = source;
  // A token made with `echo` or an editor ends in a line break.
  const text = async (ref: SecretKeyRef | undefined): Promise<string | null | undefined> =>
    ref &&
    (valueOf(await read(ref.name), ref.key)
      ?.toString()
      .trim() ??
      null);
  const found = secretRef && (await read(secretRef.name));
  const entries = Object.entries(found ?? {}).filter(([key]) => (secretRef?.key ?? key) === key);
  const data = Object.fromEntries(entries.map(([key, bytes]) => [key, bytes.toString('base64')]));
  return {
    token: await text(tokenSecretRef),
    ca: await text(caSecretRef),
    headers: headers && (await Promise.all(headers.map((header) => text(header.secretRef)))),
    data: secretRef && (entries.length > 0 ? data : null),
  };
}

function missing(field: string, ref: SecretKeyRef | undefined): SourceFailure {
  const message = `${field} names the key ${ref?.key} of the Secret ${ref?.name}, which is not in this namespace.`;
  return new SourceFailure('InvalidReference', message);
}

/** Those that say how a request is framed, or where it goes. */
const OWN_HEADERS =
  /^(host|connection|upgrade|expect|te|trailer|transfer-encoding|accept-encoding|content-.*|proxy-.*|if-.*)$/i;

function oneLine(text: string, what: string): string {
  if (/^[\x20-\x7e]+$/.test(text)) return text;
  throw new SourceFailure('InvalidReference', `${what} must be one line of ASCII text.`);
}

export function credentialsFrom(
  source: ExternalSecret,
  { token, ca, headers: secrets = [] }: Referenced,
): Pick<FetchRequest, 'token' | 'ca' | 'headers' | 'isSecret'> {
  if (token === null) throw missing('tokenSecretRef', source.tokenSecretRef);
  if (ca === null) throw missing('caSecretRef', source.caSecretRef);
  const headers = (source.headers ?? []).map(({ name, value = '', secretRef }, index): [string, string] => {
    const secret = secrets[index];
    if (OWN_HEADERS.test(name)) throw new SourceFailure('InvalidSource', `The header ${name} can't be set.`);
    if (secret === null) throw missing(`The header ${name}`, secretRef);
    return [name.toLowerCase(), oneLine(secret ?? value, `The header ${name}`)];
  });
  return {
    token: token === undefined ? undefined : oneLine(token, 'The token in tokenSecretRef'),
    ca,
    headers: Object.fromEntries(headers),
    isSecret: secrets.some(Boolean),
  };
}
