import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { ACTIONS, type Action } from './metadata.ts';
import { DEFAULT_DATABASE_IMAGE } from './postgres-image.ts';
import { isDisposable } from './previews/identity.ts';
import { PROMOTED_FROM } from './promotion.ts';
import type { Request } from './requests.ts';
import type { ApplicationResource, ApplicationSpec } from './schema/application.ts';
import { NEVER } from './schema/common.ts';
import type { DatabaseSpec } from './schema/database.ts';
import type { ExternalSecretLong } from './schema/external-secret.ts';
import type { ApplicationStatus } from './schema/status.ts';
import { parseDuration } from './units.ts';

type WithDefaults<T, Key extends keyof T> = Omit<T, Key> & Required<Pick<T, Key>>;

export interface Database
  extends WithDefaults<DatabaseSpec, 'clustersize' | 'image' | 'deletionPolicy' | 'parameters'> {
  enable: boolean;
  /** The spec names the image, so Berth never puts its own in its place. */
  hasOwnImage: boolean;
  /** Its `schedule` is in cron syntax, or absent. */
  backup: WithDefaults<NonNullable<DatabaseSpec['backup']>, 'keep'>;
}

export type DocumentType = 'json' | 'yaml' | 'dotenv';

export interface ExternalSecret
  extends Omit<WithDefaults<ExternalSecretLong, 'target' | 'inject' | 'reload'>, 'type' | 'interval'> {
  type?: DocumentType;
  intervalMs: number;
}

/** An Application in its long forms, with every default filled in. The operator's parts get this, and so no status. */
export interface Application extends Omit<ApplicationSpec, 'service' | 'database' | 'externalsecret'> {
  name: string;
  namespace: string;
  uid: string;
  createdAt: string;
  generation: number;
  /** The value of each action's annotation, unless it is an old one that has come back. Nothing may act on it. */
  actions: Partial<Record<Action, string>>;
  /** The ledger's open requests, oldest first. */
  requests: Request[];
  /** Who made this generation, where the operator knows. */
  edit?: { author?: string; rolledBackTo?: string };
  /** The annotation that says where an image came from. It may be about an earlier edit. */
  promotion?: string;
  /** A preview whose data has owner references. */
  isDisposable?: true;
  /** With `previews`: the spec with its short forms, which they are made from. */
  asWritten?: ApplicationSpec;
  replicas: number;
  suspend: boolean;
  service: WithDefaults<NonNullable<ApplicationSpec['service']>, 'enable' | 'type'>;
  /** Present even when off, since `deletionPolicy` also governs the data of a stopped database. */
  database: Database;
  externalsecret?: ExternalSecret;
}

export type ApplicationWithStatus = Application & { status: ApplicationStatus };

/** Between 01:00 and 04:59 UTC, so that a cluster's dumps don't all start at once. */
function nightly(key: string): string {
  const [minute = 0, hour = 0] = sha256(utf8ToBytes(key));
  return `${minute % 60} ${1 + (hour % 4)} * * *`;
}

function scheduleOf({ backup, existingSecret }: DatabaseSpec, key: string | undefined): string | undefined {
  if (existingSecret || backup?.schedule === NEVER) return undefined;
  return backup?.schedule ?? (key ? nightly(key) : '0 3 * * *');
}

/** `key` is the Application's namespace and name. It picks the time of the default dump. */
export function normalizeDatabase(database: ApplicationSpec['database'], key?: string): Database {
  const { enable = true, spec = {} } = typeof database === 'object' && database ? database : { enable: !!database };
  return {
    ...spec,
    enable,
    clustersize: spec.clustersize ?? 1,
    image: spec.image ?? DEFAULT_DATABASE_IMAGE,
    hasOwnImage: spec.image !== undefined,
    deletionPolicy: spec.deletionPolicy ?? 'Retain',
    parameters: spec.parameters ?? {},
    backup: { ...spec.backup, schedule: enable ? scheduleOf(spec, key) : undefined, keep: spec.backup?.keep ?? 7 },
  };
}

export function normalizeExternalSecret(source: ApplicationSpec['externalsecret']): ExternalSecret | undefined {
  if (!source) return undefined;
  const { type, interval = '5m', ...rest }: ExternalSecretLong = typeof source === 'string' ? { url: source } : source;
  return {
    ...rest,
    type: type?.toLowerCase() as DocumentType | undefined,
    target: rest.target ?? 'Secret',
    inject: rest.inject ?? 'both',
    reload: rest.reload ?? true,
    intervalMs: parseDuration(interval),
  };
}

export function normalize(resource: ApplicationResource): ApplicationWithStatus {
  const { metadata, spec, status = {} } = resource;
  const annotations = metadata.annotations ?? {};
  const { name, namespace = 'default' } = metadata;
  return {
    ...spec,
    name,
    namespace,
    uid: metadata.uid ?? '',
    createdAt: metadata.creationTimestamp ?? '',
    generation: metadata.generation ?? 0,
    actions: Object.fromEntries(
      Object.entries(ACTIONS).flatMap(([action, key]) => (annotations[key] ? [[action, annotations[key]]] : [])),
    ),
    requests: [],
    promotion: annotations[PROMOTED_FROM],
    ...(isDisposable(resource) && { isDisposable: true }),
    ...(spec.previews && { asWritten: spec }),
    replicas: spec.replicas ?? 1,
    suspend: spec.suspend ?? false,
    service: { ...spec.service, enable: spec.service?.enable ?? true, type: spec.service?.type ?? 'ClusterIP' },
    database: normalizeDatabase(spec.database, `${namespace}/${name}`),
    externalsecret: normalizeExternalSecret(spec.externalsecret),
    status,
  };
}
