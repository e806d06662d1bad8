import { type Application, LABELS, names, selectorLabels } from '@berth/application';
import type { ConfigMap, NetworkPolicy, Service } from '@berth/kube';
import { ownedBy } from '@berth/plan';
import { PATRONI_PORT, POOLER_CONTROL_PORT, POSTGRES_PORT } from '../layout.ts';

const PORTS = [{ name: 'postgres', port: POSTGRES_PORT, targetPort: POSTGRES_PORT, protocol: 'TCP' }];

/** A restore replaces the database, so until it has ended, only its Job can reach Postgres. */
export function renderServices(app: Application, { isRestoring }: { isRestoring: boolean }): Service[] {
  const { primaryService, standbyService, restoreService } = names(app.name);
  const roles = isRestoring
    ? { [primaryService]: 'none', [standbyService]: 'none', [restoreService]: 'primary' }
    : { [primaryService]: 'primary', [standbyService]: 'replica' };
  return Object.entries(roles).map(([name, role]) =>
    ownedBy(app, 'database', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: {
        type: 'ClusterIP',
        selector: { ...selectorLabels(app.name, 'database'), [LABELS.role]: role },
        ports: PORTS,
      },
    }),
  );
}

interface Openness {
  openToAll?: boolean;
}

/** Postgres's port is open to the Application's own pods and to `allowFrom`, and `controlPort` only to the members. */
function policyFor(
  app: Application,
  component: string,
  name: string,
  controlPort: number,
  { openToAll }: Openness,
): NetworkPolicy {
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
        { from: openToAll ? undefined : clients, ports: [{ port: POSTGRES_PORT }] },
        {
          from: [{ podSelector: { matchLabels: selectorLabels(app.name, 'database') } }],
          ports: [{ port: controlPort }],
        },
      ],
    },
  });
}

export const renderNetworkPolicy = (app: Application, openness: Openness): NetworkPolicy =>
  policyFor(app, 'database', names(app.name).database, PATRONI_PORT, openness);

export function renderPoolerNetwork(app: Application, openness: Openness): [Service, NetworkPolicy] {
  const name = names(app.name).pooler;
  const spec = { type: 'ClusterIP', selector: selectorLabels(app.name, 'pooler'), ports: PORTS };
  return [
    ownedBy(app, 'pooler', { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec }),
    policyFor(app, 'pooler', name, POOLER_CONTROL_PORT, openness),
  ];
}

/** The CA certificate, for clients that verify the server. */
export function renderCaConfigMap(app: Application, certificate: string): ConfigMap {
  const metadata = { name: `${names(app.name).connectionSecret}-ca` };
  return ownedBy(app, 'database', { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { 'ca.crt': certificate } });
}
