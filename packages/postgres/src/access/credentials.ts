import { X509Certificate } from 'node:crypto';
import { type Application, names } from '@berth/application';
import type { Secret } from '@berth/kube';
import { decode, encode, keyedHash, randomSecret, type Values } from '@berth/plan';
import { generate } from 'selfsigned';
import { hostOf, REPLICATOR, retained, SUPERUSER } from '../layout.ts';
import { intactLogin, type Login, saltOf } from './connection.ts';

const KEYS = [
  'salt',
  'superuser-password',
  'replication-password',
  'api-password',
  'app-password',
  'tls.crt',
  'tls.key',
] as const;

/** What Berth generates once and then keeps, in the admin Secret. */
export type Credentials = Record<(typeof KEYS)[number], string>;

const CERTIFICATE_YEARS = 20;

const checksum = (values: Partial<Credentials>): string =>
  keyedHash(
    'checksum',
    KEYS.map((key) => values[key]),
  );

export const placeholderCredentials = (value: string): Credentials =>
  Object.fromEntries(KEYS.map((key) => [key, value])) as Credentials;

async function certificate(app: Application): Promise<Pick<Credentials, 'tls.crt' | 'tls.key'>> {
  const { primaryService, standbyService, pooler, database } = names(app.name);
  const hosts = [primaryService, standbyService, pooler].flatMap((service) => [
    service,
    `${service}.${app.namespace}`,
    hostOf(app, service),
    `${hostOf(app, service)}.cluster.local`,
  ]);
  const year = new Date().getUTCFullYear();
  const pem = await generate([{ name: 'commonName', value: database }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.UTC(year - 1, 0)),
    notAfterDate: new Date(Date.UTC(year + CERTIFICATE_YEARS, 0)),
    extensions: [{ name: 'subjectAltName', altNames: hosts.map((value) => ({ type: 2, value })) }],
  });
  return { 'tls.crt': pem.cert, 'tls.key': pem.private };
}

/**
 * The stored credentials, or new ones if the admin Secret is missing, was edited or was restored into another
 * namespace; the members then set those in Postgres. The app's password is taken from whichever Secret still has it, so that its pods needn't restart.
 */
export async function loadCredentials(
  app: Application,
  { admin, connection }: { admin?: Secret; connection?: Secret },
): Promise<Credentials> {
  const stored = decode(admin);
  const host = hostOf(app, names(app.name).primaryService);
  if (stored.checksum === checksum(stored) && new X509Certificate(stored['tls.crt'] ?? '').checkHost(host))
    return Object.fromEntries(KEYS.map((key) => [key, stored[key]])) as Credentials;
  return {
    salt: saltOf(connection) ?? randomSecret(),
    'superuser-password': randomSecret(),
    'replication-password': randomSecret(),
    'api-password': randomSecret(),
    'app-password': intactLogin(connection)?.password ?? randomSecret(),
    ...(await certificate(app)),
  };
}

/** A hash of the admin Secret's content. Each member reports the one it has read, and the one whose login works. */
export const revisionOf = (credentials: Credentials, login: Login): string =>
  keyedHash(credentials.salt, [checksum({ ...credentials, 'app-password': login.password }), login.dbname, login.user]);

export function renderAdminSecret(
  app: Application,
  credentials: Credentials,
  login: Login,
  orders: Values = {},
): Secret {
  const values = { ...credentials, 'app-password': login.password };
  const patroni = {
    restapi: { authentication: { username: 'patroni', password: values['api-password'] } },
    postgresql: {
      authentication: {
        superuser: { username: SUPERUSER, password: values['superuser-password'] },
        replication: { username: REPLICATOR, password: values['replication-password'] },
      },
    },
  };
  return retained(app, {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: names(app.name).adminSecret },
    data: encode({
      ...Object.fromEntries(KEYS.map((key) => [key, values[key]])),
      'app-user': login.user,
      'app-database': login.dbname,
      'api-authorization': `Basic ${Buffer.from(`patroni:${values['api-password']}`).toString('base64')}`,
      'patroni.yml': JSON.stringify(patroni),
      revision: revisionOf(credentials, login),
      checksum: checksum(values),
      ...orders,
    }),
  });
}
