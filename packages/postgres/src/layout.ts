import { type Application, type Database, GROUP, labelsFor, names } from '@berth/application';
import type { KubeObject } from '@berth/kube';
import { labelledFor } from '@berth/plan';

export const POSTGRES_PORT = 5432;
export const PATRONI_PORT = 8008;
/** Where a pooler takes the order to pause. */
export const POOLER_CONTROL_PORT = 6433;
export const SUPERUSER = 'postgres';
export const REPLICATOR = 'replicator';
export const SCRIPTS_PATH = '/etc/berth/scripts';
export const ADMIN_PATH = '/etc/berth/admin';
export const DATA_VOLUME = 'data';
export const SCRIPTS_VOLUME = 'scripts';
export const POSTGRES_CONTAINER = 'postgres';

/** Patroni finds its members and its ConfigMaps by this label. */
export const SCOPE_LABEL = 'cluster-name';
/** On a new member, until it leads, or streams while a standby is synchronous. scripts/member/membership.py keeps it. */
export const JOINING_LABEL = `${GROUP}/joining`;
/** On the app's pods whose DATABASE_URL leads through the pooler. */
export const POOLED = `${GROUP}/pooled`;
/** On a Job and its pods: its `Task`, such as `backup`. */
export const TASK_LABEL = `${GROUP}/task`;
/** On a member. A new value makes its agent restart Postgres in place. */
export const RESTART_ANNOTATION = `${GROUP}/restart-postgres`;

/** On a member's pod: a digest of what Berth's version determines, and one of what the spec determines. */
export const SETUP_ANNOTATION = `${GROUP}/scripts`;
export const SETTINGS_ANNOTATION = `${GROUP}/settings`;

export const runsPostgres = ({ enable, existingSecret }: Database): boolean => enable && !existingSecret;

export const memberName = (app: Application, ordinal: number): string => `${names(app.name).database}-${ordinal}`;
export const claimName = (app: Application, ordinal: number): string => `${DATA_VOLUME}-${memberName(app, ordinal)}`;
export const ordinalOf = (name: string): number => Number(name.slice(name.lastIndexOf('-') + 1));
export const hostOf = (app: Application, service: string): string => `${service}.${app.namespace}.svc`;

export const patroniLabels = (app: Application): Record<string, string> => ({
  ...labelsFor(app.name, 'database'),
  [SCOPE_LABEL]: names(app.name).database,
});

/** Labels an object that holds data. It has no owner reference, so only a purge or data/deletion.ts removes it. */
export const retained = <T extends KubeObject>(app: Application, object: T): T => labelledFor(app, 'database', object);
