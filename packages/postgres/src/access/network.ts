import { type Application, LABELS, names, selectorLabels } from '@berth/application';
import type { ConfigMap, NetworkPolicy, Service } from '@berth/kube';
import { ownedBy } from '@berth/plan';
import { PATRONI_PORT, POOLER_CONTROL_PORT, POSTGRES_PORT } from '../layout.ts';

const PORTS = [{ name: 'postgres', port: POSTGRES_PORT, targetPort: POSTGRES_PORT, protocol: 'TCP' }];

const service = (app: Application, name: string, selector: Record<string, string>): Service =>
  ownedBy(app, 'database', {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name },
    spec: { type: 'ClusterIP', selector, ports: PORTS },
  });

/** `isClosed`: the members' data may yet be given up, so no client may write to it. */
export function renderServices(app: Application, { isClosed }: { isClosed: boolean }): Service[] {
  const { primaryService, standbyService } = names(app.name);
  return Object.entries({ [primaryService]: 'primary', [standbyService]: 'replica' }).map(([name, role]) =>
    service(app, name, { ...selectorLabels(app.name, 'database'), [LABELS.role]: isClosed ? 'none' : role }),
  );
}

/** The way from a loader to the candidate of the Job `job`. Only the database's Jobs may take it. */
export function renderCandidateNetwork(app: Application, job: string): [Service, NetworkPolicy] {
  const name = names(app.name).restoreService;
  const jobs = selectorLabels(app.name, 'backup');
  const candidate = { ...jobs, 'job-name': job };
  const ingress = [{ from: [{ podSelector: { matchLabels: jobs } }], ports: [{ port: POSTGRES_PORT }] }];
  return [
    service(app, name, candidate),
    ownedBy(app, 'database', {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: { name },
      spec: { podSelector: { matchLabels: candidate }, policyTypes: ['Ingress'], ingress },
    }),
  ];
}

/** Postgres's port is open to the Application's own pods and to `allowFrom`, and `controlPort` only to the members. */
function policyFor(app: Application, component: string, name: string, controlPort: number): NetworkPolicy {
  const own = { podSelector: { matchLabels: { [LABELS.application]: app.name } } };
  const clients = app.database.allowFrom ? [own, ...app.database.allowFrom] : [{ podSelector: {} }];
  return ownedBy(app, component, {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name },
    spec: {
      podSelector: { matchLabels: selectorLabels(app.name, component) },
      policyTypes: ['Ingress'],
      ingress: [
        { from: clients, ports: [{ port: POSTGRES_PORT }] },
        {
          from: [{ podSelector: { matchLabels: selectorLabels(app.name, 'database') } }],
          ports: [{ port: controlPort }],
        },
      ],
    },
  });
}

export const renderNetworkPolicy = (app: Application): NetworkPolicy =>
  policyFor(app, 'database', names(app.name).database, PATRONI_PORT);

export function renderPoolerNetwork(app: Application): [Service, NetworkPolicy] {
  const name = names(app.name).pooler;
  const spec = { type: 'ClusterIP', selector: selectorLabels(app.name, 'pooler'), ports: PORTS };
  return [
    ownedBy(app, 'pooler', { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec }),
    policyFor(app, 'pooler', name, POOLER_CONTROL_PORT),
  ];
}

/** The CA certificate, for clients that verify the server. */
export function renderCaConfigMap(app: Application, certificate: string): ConfigMap {
  const metadata = { name: `${names(app.name).connectionSecret}-ca` };
  return ownedBy(app, 'database', { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { 'ca.crt': certificate } });
}
