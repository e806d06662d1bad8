import { type Application, names, type Role, roleSecretName, selectorLabels, selectorString } from '@berth/application';
import type { Secret } from '@berth/kube';
import {
  decode,
  encode,
  keyedHash,
  ownedBy,
  parseJson,
  progressing,
  type Readiness,
  randomSecret,
  type Values,
} from '@berth/plan';
import { refused } from '../identity.ts';
import { hostOf, POSTGRES_PORT } from '../layout.ts';
import { primaryOf } from '../members/members.ts';
import type { Observed } from '../observe.ts';
import { connectionVariables, type Login } from './connection.ts';

/** In the admin Secret, for scripts/member/provision.py and pause_poolers.py. */
const SETUP_KEY = 'setup.json';

export type Roles = Record<string, Role & { password: string }>;

export interface SetupPlan {
  values: Values;
  revision: string;
  secrets: Secret[];
  /** Absent once the primary has all of it. */
  readiness?: Readiness;
}

const SETTING_UP = {
  ...progressing('SettingUp', 'The extensions and roles are being set up.'),
  deadline: { ms: 10 * 60_000, advice: "That has lasted too long: see the primary's log, and what holds locks." },
};

/** Each keeps its stored password, so one that is removed and added again gets a new one. */
export function loadRoles({ database }: Application, admin: Secret | undefined, generate = randomSecret): Roles {
  const stored = new Map(Object.entries(parseJson<{ roles: Roles }>(decode(admin)[SETUP_KEY]).roles ?? {}));
  const roles = Object.entries(database.roles ?? {});
  return Object.fromEntries(
    roles.map(([name, role]) => [name, { ...role, password: stored.get(name)?.password ?? generate() }]),
  );
}

function renderRoleSecret(app: Application, login: Login): Secret {
  const host = hostOf(app, names(app.name).primaryService);
  const data = encode(connectionVariables({ ...login, host, port: String(POSTGRES_PORT) }));
  const metadata = { name: roleSecretName(app.name, login.user) };
  return ownedBy(app, 'database', { apiVersion: 'v1', kind: 'Secret', metadata, data });
}

export function planSetup(
  app: Application,
  { members }: Observed,
  inputs: { roles: Roles; login: Login; salt: string; hasPooler: boolean },
): SetupPlan {
  const { login, salt, hasPooler } = inputs;
  const { [login.user]: _, ...roles } = inputs.roles;
  const { extensions = [] } = app.database;
  const isAsked = extensions.length > 0 || Object.keys(inputs.roles).length > 0;
  const poolers = hasPooler ? selectorString(selectorLabels(app.name, 'pooler')) : undefined;
  const setup = { extensions, roles, poolers };
  const revision = isAsked || hasPooler ? keyedHash(salt, setup) : '';
  const { provisioned } = primaryOf(members)?.report ?? {};
  const isDone = provisioned?.revision === revision;
  const refusals = [
    ...(Object.hasOwn(inputs.roles, login.user) ? ["One of roles has the name of the app's own role. Rename it."] : []),
    ...(isDone ? provisioned.refusals : []),
  ];
  return {
    revision,
    values: revision ? { [SETUP_KEY]: JSON.stringify({ ...setup, revision }) } : {},
    secrets: Object.entries(roles).map(([user, { password }]) => renderRoleSecret(app, { ...login, user, password })),
    readiness:
      refusals.length > 0 && isAsked
        ? refused(refusals.join(' '))
        : isDone || (!revision && !provisioned?.revision)
          ? undefined
          : SETTING_UP,
  };
}
