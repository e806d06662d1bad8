import { type Application, LABELS, labelsFor, names, selectorLabels } from '@berth/application';
import type { Deployment, KubeObject, Secret } from '@berth/kube';
import { type Binding, decode, ownedBy, podProblem, progressing, type Readiness } from '@berth/plan';
import { refused } from '../identity.ts';
import { ADMIN_PATH, hostOf, POOLED, POSTGRES_PORT } from '../layout.ts';
import type { Observed } from '../observe.ts';
import { type Container, scriptPod } from '../pods/pod.ts';
import { podTemplate } from '../pods/pod-settings.ts';
import { renderJobScripts } from '../pods/scripts.ts';
import { LOGIN, type Login } from './connection.ts';
import { renderPoolerNetwork } from './network.ts';

export interface PoolerPlan {
  /** It also runs for the pods that still use it. */
  runs: boolean;
  /** The connection Secret names it. */
  isUsed: boolean;
  readiness?: Readiness;
}

const STARTING = {
  ...progressing('StartingPooler', 'The pooler has no ready pod.'),
  deadline: { ms: 5 * 60_000, advice: 'See the events of its Deployment. Its image needs pgbouncer on its PATH.' },
};

export function planPooler(app: Application, observed: Observed, login: Login, live: Secret | undefined): PoolerPlan {
  const { pooler, pooledClients, hasData, pods } = observed;
  const wasUsed = 'DIRECT_DATABASE_URL' in decode(live);
  const isUnfit = /\p{Cc}|^md5[0-9a-f]{32}$|^SCRAM-SHA-256\$/u.test(login.password);
  if (!app.database.pooler || isUnfit) {
    const message = "PgBouncer can't use a password with a control character, or one that looks like a hash.";
    return {
      runs: wasUsed || pooledClients > 0,
      isUsed: false,
      readiness: app.database.pooler ? refused(message) : undefined,
    };
  }
  const isReady = !!pooler?.status?.readyReplicas;
  const problem = podProblem(pods.filter(({ metadata }) => metadata.labels?.[LABELS.component] === 'pooler'));
  const cause = problem?.state === 'stalled' ? { ...problem, message: `The pooler: ${problem.message}` } : STARTING;
  return { runs: true, isUsed: isReady || wasUsed || !hasData, readiness: isReady ? undefined : cause };
}

/** For the pods: how they are marked, and the variables that take a release command past the pooler. */
export function poolerBinding(app: Application, connection: Secret): Pick<Binding, 'annotations' | 'directEnv'> {
  if (!('DIRECT_DATABASE_URL' in decode(connection))) return {};
  const secretKeyRef = { name: connection.metadata.name, key: 'DIRECT_DATABASE_URL' };
  return {
    annotations: { [POOLED]: 'true' },
    directEnv: [
      { name: 'DATABASE_URL', valueFrom: { secretKeyRef } },
      { name: 'PGHOST', value: hostOf(app, names(app.name).primaryService) },
    ],
  };
}

interface PoolerInputs {
  image: string;
  connection: Secret;
  maxConnections: number;
}

function renderDeployment(app: Application, { image, connection, maxConnections }: PoolerInputs): Deployment {
  const { pooler, primaryService, adminSecret } = names(app.name);
  const replicas = Math.min(2, app.database.clustersize);
  const container: Container = {
    name: 'pgbouncer',
    image,
    env: [
      ...['PGUSER', 'PGPASSWORD', 'PGDATABASE'].map((key) => ({
        name: key,
        valueFrom: { secretKeyRef: { name: connection.metadata.name, key } },
      })),
      { name: 'PGHOST', value: hostOf(app, primaryService) },
      // That leaves room for one more pod during a rollout, and for direct clients.
      { name: 'POOL_SIZE', value: String(Math.floor((0.8 * maxConnections) / (replicas + 1))) },
    ],
    ports: [{ name: 'postgres', containerPort: POSTGRES_PORT }],
    readinessProbe: { tcpSocket: { port: POSTGRES_PORT }, periodSeconds: 2 },
    resources: {
      requests: { cpu: '25m', memory: '64Mi' },
      // A quota may need limits where the members have them.
      limits: app.database.resources?.limits ? { cpu: '1', memory: '256Mi' } : undefined,
    },
    volumeMounts: [{ name: 'tls', mountPath: ADMIN_PATH }],
  };
  const selector = { matchLabels: selectorLabels(app.name, 'pooler') };
  const apart = { weight: 100, podAffinityTerm: { topologyKey: 'kubernetes.io/hostname', labelSelector: selector } };
  const items = ['tls.crt', 'tls.key'].map((key) => ({ key, path: key }));
  const pod = scriptPod(renderJobScripts(app), 'pooler.py', container, {
    automountServiceAccountToken: false,
    affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [apart] } },
    volumes: [{ name: 'tls', secret: { secretName: adminSecret, items, defaultMode: 0o440 } }],
  });
  const annotations = { [LOGIN]: connection.metadata.annotations?.[LOGIN] ?? '' };
  const template = podTemplate(app, { labels: labelsFor(app.name, 'pooler'), annotations }, pod);
  const spec = { replicas, selector, template };
  return ownedBy(app, 'pooler', { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: pooler }, spec });
}

export const renderPooler = (app: Application, inputs: PoolerInputs): KubeObject[] => [
  ...renderPoolerNetwork(app),
  renderDeployment(app, inputs),
];
