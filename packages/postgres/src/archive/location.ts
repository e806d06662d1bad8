import { type Application, type Archive, isFromArchive, names } from '@berth/application';
import { kinds, type Secret } from '@berth/kube';
import { type ConditionFinding, decode, isOurs, parseJson, type Reader, valueOf } from '@berth/plan';
import type { Location, Which } from '../messages/archive.ts';

/** With a problem, `location` is the last one that was whole, if there was one. */
export interface Access {
  location?: Location;
  problem?: ConditionFinding;
}

export type Archives = Partial<Record<Which, Access>>;

export const ORDERS_KEY = 'recovery.json';

export const archiveSecrets = (archive: Archive | undefined): (string | undefined)[] => [
  archive?.credentialsSecretRef?.name,
  archive?.caSecretRef?.name,
  archive?.passphraseSecretRef?.name,
];

function storedLocation(admin: Secret | undefined): Location | undefined {
  const values = decode(admin);
  const own = parseJson<{ locations: Partial<Record<Which, Location>> }>(values[ORDERS_KEY]).locations?.own;
  return own && { ...own, ca: own.caFile && values[own.caFile], caFile: undefined };
}

export function placeOf({ url, endpoint, region = 'us-east-1' }: Archive, namespace: string, name: string): Location {
  const [bucket = '', ...prefix] = url.slice('s3://'.length).split('/').filter(Boolean);
  return {
    bucket,
    path: ['', ...prefix, namespace, name].join('/'),
    endpoint:
      endpoint?.replace(/\/$/, '') ?? `https://s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`,
    region,
    // AWS's certificate doesn't cover a bucket with a dot as a host name.
    uriStyle: endpoint || bucket.includes('.') ? 'path' : 'host',
  };
}

async function readAccess(archive: Archive, place: Location, read: Reader): Promise<Access> {
  const problems: string[] = [];
  async function value(
    name?: string,
    key = '',
    { isOptional = false, isPem = false } = {},
  ): Promise<string | undefined> {
    if (!name) return undefined;
    // A Secret made from a file ends in a line break, and may start with a byte order mark.
    const text = valueOf(await read.secret(name), key)
      ?.toString()
      .trim();
    if (!text && !isOptional) problems.push(`The Secret ${name} or its key ${key} is missing or empty.`);
    else if (text && (isPem ? !text.includes('-----BEGIN CERTIFICATE-----') : /[\p{Cc}\uFFFD]/u.test(text)))
      problems.push(
        `The key ${key} of the Secret ${name} must be ${isPem ? 'a PEM certificate' : 'one line of text'}.`,
      );
    return text || undefined;
  }
  const { credentialsSecretRef: login, caSecretRef: ca, passphraseSecretRef: passphrase } = archive;
  const location = {
    ...place,
    keyId: await value(login?.name, 'AWS_ACCESS_KEY_ID'),
    secretKey: await value(login?.name, 'AWS_SECRET_ACCESS_KEY'),
    sessionToken: await value(login?.name, 'AWS_SESSION_TOKEN', { isOptional: true }),
    passphrase: await value(passphrase?.name, passphrase?.key),
    ca: await value(ca?.name, ca?.key, { isPem: true }),
  };
  return problems[0] ? { problem: { reason: 'ArchiveSecretMissing', message: problems[0] } } : { location };
}

async function observeSource(app: Application, read: Reader): Promise<Access | undefined> {
  const { restoreFrom: from, archive: own } = app.database;
  if (!from || !isFromArchive(from)) return undefined;
  const { application, namespace = app.namespace } = from;
  // Only within the namespace, whose Secrets an Application's author could mount anyway.
  const admin = from.archive ? undefined : read.peek(kinds.secret, names(application).adminSecret);
  const isOther = admin && application !== app.name && isOurs(admin, application, 'database');
  const location = isOther ? storedLocation(admin) : undefined;
  const archive = from.archive ?? own;
  if (location) return { location };
  if (archive) return readAccess(archive, placeOf(archive, namespace, application), read);
  const message = `The Application ${application} has no archive in this namespace. Say where it is in restoreFrom.archive.`;
  return { problem: { reason: 'RestoreFailed', message } };
}

export async function observeArchives(app: Application, read: Reader, admin: Secret | undefined): Promise<Archives> {
  const { archive } = app.database;
  const own = archive && (await readAccess(archive, placeOf(archive, app.namespace, app.name), read));
  return {
    own: own && { ...own, location: own.location ?? storedLocation(admin) },
    source: await observeSource(app, read),
  };
}
