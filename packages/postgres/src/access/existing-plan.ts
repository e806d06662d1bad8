import { type Application, names } from '@berth/application';
import { type Deployment, kinds, type Pod, type Secret } from '@berth/kube';
import {
  type Binding,
  type CacheReader,
  deploymentReadiness,
  desired,
  ownedBy,
  type Plan,
  progressing,
  type Readiness,
  ready,
  stalled,
} from '@berth/plan';
import { type Connection, connectionSecret, connectionVariables, LOGIN, renderBinding, saltOf } from './connection.ts';

export interface ObservedCopy {
  /** The source's connection, or a message that says what it lacks. Undefined while there is no such Secret. */
  connection?: Connection | string;
  name: string;
  live?: Secret;
  /** Used if there is no copy yet. */
  salt: string;
  /** The app's Deployment and pods. Set only while Berth's own Postgres still runs. */
  clients?: { deployment?: Deployment; pods: Pod[] };
}

export function observeCopy(app: Application, read: CacheReader): Pick<ObservedCopy, 'name' | 'live' | 'clients'> {
  const { connectionSecret: usual, deployment } = names(app.name);
  // Use the usual name, unless the source Secret has it, or it holds the connection to Berth's own Postgres, which old
  // pods still use.
  const other = `${usual}-connection`;
  const isTaken = read
    .list(kinds.secret)
    .some(({ metadata }) => metadata.name === other || metadata.annotations?.[LOGIN]);
  const name = isTaken || app.database.existingSecret?.name === usual ? other : usual;
  const clients = {
    deployment: read.peek(kinds.deployment, deployment),
    pods: [...read.pods('app'), ...read.pods('process')],
  };
  return {
    name,
    live: read.get(kinds.secret, name),
    clients: read.list(kinds.statefulSet).length > 0 ? clients : undefined,
  };
}

/** Whether every pod of the app has this binding, and is ready. */
function hasRolled({ deployment, pods }: NonNullable<ObservedCopy['clients']>, { annotations = {} }: Binding): boolean {
  const templates = [
    deployment?.spec?.template,
    ...pods.filter(({ status }) => !['Failed', 'Succeeded'].includes(status?.phase ?? '')),
  ];
  const isBound = Object.entries(annotations).every(([key, value]) =>
    templates.every((each) => each?.metadata?.annotations?.[key] === value),
  );
  return isBound && deploymentReadiness(deployment, pods).state === 'ready';
}

function readinessOf(source: string, connection: ObservedCopy['connection']): Readiness {
  if (!connection)
    return progressing('WaitingForSecret', `Waiting for the Secret ${source} to be written in this namespace.`);
  if (typeof connection === 'string') return stalled('SecretIncomplete', `The Secret ${source} ${connection}.`);
  return ready('External', `The connection comes from the Secret ${source}.`);
}

/** Copies another operator's connection under Berth's variable names. While it is unusable, the last copy stays. */
export function planCopy(
  app: Application,
  source: string,
  { connection, name, live, salt, clients }: ObservedCopy,
): Plan {
  const isUsable = typeof connection === 'object';
  const sslmode = isUsable && new URLSearchParams(connection.query).get('sslmode');
  const variables = isUsable && { ...connectionVariables(connection), ...(sslmode && { PGSSLMODE: sslmode }) };
  const lastCopy = live?.metadata.annotations?.[LOGIN] ? undefined : live;
  const copy = variables ? ownedBy(app, 'database', connectionSecret(name, saltOf(live) ?? salt, variables)) : lastCopy;
  return {
    sequences: [desired([copy], isUsable ? 'replace' : 'leave')],
    // Berth's own Postgres goes on serving the old pods until the new ones have taken over.
    prune: copy && (!clients || hasRolled(clients, renderBinding([], copy))) ? undefined : 'never',
    report(results) {
      const served = copy && results(copy).applied ? copy : lastCopy;
      return {
        readiness: readinessOf(source, connection),
        binding: served
          ? { ...renderBinding([], served), unready: isUsable ? undefined : `the Secret ${source}` }
          : { waitingFor: `the Secret ${source}` },
        status: { database: { existingSecret: source, secretName: served?.metadata.name } },
      };
    },
  };
}
