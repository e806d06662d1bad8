import { type Application, labelsFor, names, parseQuantity, selectorLabels } from '@berth/application';
import type { StatefulSet } from '@berth/kube';
import { digest, ownedBy, withCommon } from '@berth/plan';
import {
  ADMIN_PATH,
  DATA_VOLUME,
  JOINING_LABEL,
  PATRONI_PORT,
  POSTGRES_CONTAINER,
  POSTGRES_PORT,
  patroniLabels,
  RESTART_ANNOTATION,
  SCRIPTS_PATH,
  SETTINGS_ANNOTATION,
  SETUP_ANNOTATION,
  SUPERUSER,
} from '../layout.ts';
import { type Container, type PodSpec, scriptPod } from '../pods/pod.ts';
import { MESH_OPT_OUT, podSettings, podTemplate } from '../pods/pod-settings.ts';
import { renderMemberScripts } from '../pods/scripts.ts';
import { claimSpec, type Storage } from './claims.ts';
import { IDENTITY_ANNOTATION, identityDigest } from './cloud-identity.ts';
import { DATA_MOUNT, PGDATA, SOCKET_PATH } from './patroni-config.ts';

const field = (fieldPath: string): { fieldRef: { fieldPath: string } } => ({ fieldRef: { fieldPath } });

const DEFAULT_RESOURCES = { requests: { cpu: '25m', memory: '128Mi' } };

/**
 * A digest of what the spec determines in a member's pod. Quantities are parsed, since the API server normalizes them.
 */
export function settingsDigest(
  image: string | undefined,
  { requests, limits }: Container['resources'] = {},
  pod: unknown[] = [],
): string {
  const amounts = (list: Record<string, string> | undefined): unknown =>
    Object.entries(list ?? {})
      .map(([name, amount]) => `${name}=${parseQuantity(String(amount)).toFixed(3)}`)
      .sort();
  return digest([image, amounts(requests), amounts(limits), ...pod]);
}

function postgresContainer(app: Application): Container {
  return {
    name: POSTGRES_CONTAINER,
    env: [
      { name: 'PATRONI_NAME', valueFrom: field('metadata.name') },
      { name: 'PATRONI_KUBERNETES_NAMESPACE', valueFrom: field('metadata.namespace') },
      { name: 'PATRONI_KUBERNETES_POD_IP', valueFrom: field('status.podIP') },
      { name: 'POD_UID', valueFrom: field('metadata.uid') },
      { name: 'PRIMARY_HOST', value: names(app.name).primaryService },
      { name: 'PGDATA', value: PGDATA },
      { name: 'PGHOST', value: SOCKET_PATH },
      { name: 'PGUSER', value: SUPERUSER },
    ],
    ports: [
      { name: 'postgres', containerPort: POSTGRES_PORT },
      { name: 'patroni', containerPort: PATRONI_PORT },
    ],
    lifecycle: { preStop: { exec: { command: ['python3', `${SCRIPTS_PATH}/hand_over.py`] } } },
    readinessProbe: {
      httpGet: { path: '/readiness', port: PATRONI_PORT },
      periodSeconds: 2,
      timeoutSeconds: 3,
      failureThreshold: 3,
    },
    livenessProbe: {
      httpGet: { path: '/liveness', port: PATRONI_PORT },
      periodSeconds: 15,
      timeoutSeconds: 10,
      failureThreshold: 8,
    },
    volumeMounts: [
      { name: DATA_VOLUME, mountPath: DATA_MOUNT },
      { name: 'admin', mountPath: ADMIN_PATH },
      { name: 'pod', mountPath: '/etc/berth/pod' },
      { name: 'socket', mountPath: SOCKET_PATH },
      { name: 'shared-memory', mountPath: '/dev/shm' },
    ],
  };
}

/** Without what the spec determines. */
function memberSetup(app: Application): PodSpec {
  const { database, adminSecret } = names(app.name);
  const labelSelector = { matchLabels: selectorLabels(app.name, 'database') };
  const spread = Object.entries({ 'kubernetes.io/hostname': 100, 'topology.kubernetes.io/zone': 50 }).map(
    ([topologyKey, weight]) => ({ weight, podAffinityTerm: { topologyKey, labelSelector } }),
  );
  return scriptPod(renderMemberScripts(app), 'member.sh', postgresContainer(app), {
    serviceAccountName: database,
    terminationGracePeriodSeconds: 60,
    affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: spread } },
    volumes: [
      // Postgres accepts a key that root owns only if others can't read it.
      { name: 'admin', secret: { secretName: adminSecret, defaultMode: 0o440 } },
      {
        name: 'pod',
        downwardAPI: { items: [{ path: 'restart', ...field(`metadata.annotations['${RESTART_ANNOTATION}']`) }] },
      },
      { name: 'socket', emptyDir: {} },
      { name: 'shared-memory', emptyDir: { medium: 'Memory' } },
    ],
  });
}

export function renderStatefulSet(
  app: Application,
  { size, image, storage }: { size: number; image: string; storage: Storage },
): StatefulSet {
  const name = names(app.name).database;
  const setup = memberSetup(app);
  const resources = (app.database.resources as Container['resources']) ?? DEFAULT_RESOURCES;
  const annotations = {
    [SETUP_ANNOTATION]: digest([setup, MESH_OPT_OUT]),
    [SETTINGS_ANNOTATION]: settingsDigest(image, resources, podSettings(app)),
    [IDENTITY_ANNOTATION]: identityDigest(app.database.pod?.serviceAccountAnnotations),
  };
  const containers = setup.containers.map((each) => ({ ...each, image, resources }));
  const labels = { ...patroniLabels(app), [JOINING_LABEL]: 'true' };
  const claim = withCommon(app, { name: DATA_VOLUME, labels: labelsFor(app.name, 'database') });
  return ownedBy(app, 'database', {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name },
    spec: {
      replicas: size,
      serviceName: names(app.name).primaryService,
      podManagementPolicy: 'Parallel',
      // Berth replaces the pods itself: Kubernetes doesn't know which is the primary.
      updateStrategy: { type: 'OnDelete' },
      selector: { matchLabels: selectorLabels(app.name, 'database') },
      template: podTemplate(app, { labels, annotations }, { ...setup, containers }),
      volumeClaimTemplates: [{ metadata: claim, spec: claimSpec(storage) }],
    },
  });
}
