import { type Application, GROUP, names } from '@berth/application';
import type { ConfigMap, Secret } from '@berth/kube';
import { type Binding, decode, encode, keyedHash, ownedBy, type Values } from '@berth/plan';
import { hostOf, POSTGRES_PORT, retained } from '../layout.ts';

export interface Login {
  dbname: string;
  user: string;
  password: string;
}

export interface Connection extends Login {
  host: string;
  port: string;
  /** Parameters for the URL, such as `sslmode=require`. */
  query?: string;
}

const SALT = `${GROUP}/salt`;
/**
 * A hash of the login, only on the connection Secret of Berth's own Postgres. It distinguishes an edited Secret from
 * one that still has the previous password.
 */
export const LOGIN = `${GROUP}/login`;

const percentEncode = (text: string): string =>
  encodeURIComponent(text).replaceAll(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

export function connectionVariables({ host, port, dbname, user, password, query }: Connection): Values {
  // Not the URL type: it leaves a `%` in a password as it is, and drops a database named `..`.
  const authority = `${percentEncode(user)}:${percentEncode(password)}@${host.includes(':') ? `[${host}]` : host}:${port}`;
  return {
    DATABASE_URL: `postgresql://${authority}/${percentEncode(dbname)}${query ? `?${query}` : ''}`,
    PGHOST: host,
    PGPORT: port,
    PGDATABASE: dbname,
    PGUSER: user,
    PGPASSWORD: password,
    POSTGRES_DB: dbname,
    POSTGRES_USER: user,
    POSTGRES_PASSWORD: password,
  };
}

export const saltOf = (connection: Secret | undefined): string | undefined => connection?.metadata.annotations?.[SALT];

const loginHash = (salt: string, { dbname, user, password }: Login): string =>
  keyedHash(salt, [dbname, user, password]);

/** The login in a connection Secret, unless someone has edited it. */
export function intactLogin(connection: Secret | undefined): Login | undefined {
  const { PGDATABASE: dbname = '', PGUSER: user = '', PGPASSWORD: password = '' } = decode(connection);
  const login = { dbname, user, password };
  return connection?.metadata.annotations?.[LOGIN] === loginHash(saltOf(connection) ?? '', login) ? login : undefined;
}

export function connectionSecret(name: string, salt: string, values: Values): Secret {
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, annotations: { [SALT]: salt } }, data: encode(values) };
}

export function inlineSecretValues({ database: { secret } }: Application): Values {
  return { ...decode(secret), ...secret?.stringData };
}

export function renderConnectionSecret(
  app: Application,
  salt: string,
  login: Login,
  { isPooled = false } = {},
): Secret {
  const { connectionSecret: name, primaryService, pooler } = names(app.name);
  const through = (service: string): Values =>
    connectionVariables({ ...login, host: hostOf(app, service), port: String(POSTGRES_PORT) });
  const direct = through(primaryService);
  const variables = isPooled ? { ...through(pooler), DIRECT_DATABASE_URL: direct.DATABASE_URL ?? '' } : direct;
  // An inline Secret of the same name is merged into this one.
  const inline = app.database.secret?.metadata.name === name ? inlineSecretValues(app) : {};
  const secret = connectionSecret(name, salt, { ...inline, ...variables });
  secret.metadata.annotations = { ...secret.metadata.annotations, [LOGIN]: loginHash(salt, login) };
  return retained(app, secret);
}

export function renderInlineObjects(app: Application): (ConfigMap | Secret)[] {
  const { configmap, secret } = app.database;
  const objects: (ConfigMap | Secret)[] = [];
  if (configmap)
    objects.push({ apiVersion: 'v1', kind: 'ConfigMap', metadata: configmap.metadata, data: configmap.data });
  if (secret && secret.metadata.name !== names(app.name).connectionSecret) {
    const data = { ...secret.data, ...encode(secret.stringData ?? {}) };
    objects.push({ apiVersion: 'v1', kind: 'Secret', metadata: secret.metadata, data });
  }
  return objects.map((object) => ownedBy(app, 'database', object));
}

/** The connection comes last, so it wins: an inline password reaches the pods only once Postgres has it. */
export function renderBinding(inline: (ConfigMap | Secret)[], connection: Secret): Binding {
  const sources = [...inline, connection];
  const variables = new Map(
    sources.flatMap((source) => Object.entries(source.kind === 'Secret' ? decode(source) : (source.data ?? {}))),
  );
  const sorted = [...variables].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    envFrom: sources.map(({ kind, metadata: { name } }) =>
      kind === 'Secret' ? { secretRef: { name } } : { configMapRef: { name } },
    ),
    annotations: { [`${GROUP}/database`]: keyedHash(saltOf(connection) ?? '', sorted) },
  };
}
