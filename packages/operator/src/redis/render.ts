import {
  type Application,
  DEFAULT_REDIS_IMAGE,
  GROUP,
  LABELS,
  labelsFor,
  names,
  parseQuantity,
  type RedisLong,
  selectorLabels,
  volumeClaimName,
} from '@berth/application';
import { REDIS_MONITOR, REDIS_PORT } from '@berth/inspect';
import type { NetworkPolicy, PersistentVolumeClaim, Secret, Service, StatefulSet } from '@berth/kube';
import { encode, keyedHash, labelledFor, ownedBy, withCommon } from '@berth/plan';

export type Redis = RedisLong & Required<Pick<RedisLong, 'memory' | 'disksize' | 'image'>>;

export function redisOf({ redis }: Application): Redis | undefined {
  const {
    memory = '256Mi',
    disksize = '1Gi',
    image = DEFAULT_REDIS_IMAGE,
    ...rest
  } = typeof redis === 'object' ? redis : {};
  return redis ? { ...rest, memory, disksize, image } : undefined;
}

/** On the pods of both the server and the app, so that a new password rolls them. */
export const loginMark = (password: string): Record<string, string> => ({
  [`${GROUP}/redis-login`]: keyedHash(password, 'redis'),
});

export const hostOf = ({ name, namespace }: Application): string => `${names(name).redis}.${namespace}.svc`;

/** That of the official image. */
export const UID = 999;
const SERVER_BYTES = 64 * 2 ** 20;

export const renderSecret = (app: Application, password: string): Secret =>
  ownedBy(app, 'redis', {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: names(app.name).redis },
    data: encode({ REDIS_URL: `redis://:${password}@${hostOf(app)}:${REDIS_PORT}/0`, REDIS_PASSWORD: password }),
  });

export const renderClaim = (app: Application, { disksize, storageClassName }: Redis): PersistentVolumeClaim =>
  labelledFor(app, 'redis', {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: volumeClaimName(app.name, 'redis'), labels: { [LABELS.volume]: 'redis' } },
    spec: { accessModes: ['ReadWriteOnce'], storageClassName, resources: { requests: { storage: disksize } } },
  });

/** As the database, it is open to its own namespace. */
export function renderNetwork(app: Application): [Service, NetworkPolicy] {
  const [metadata, selector] = [{ name: names(app.name).redis }, selectorLabels(app.name, 'redis')];
  const ports = [{ name: 'redis', port: REDIS_PORT, targetPort: REDIS_PORT, protocol: 'TCP' }];
  const ingress = [{ from: [{ podSelector: {} }], ports: [{ port: REDIS_PORT }] }];
  return [
    ownedBy(app, 'redis', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata,
      spec: { type: 'ClusterIP', selector, ports },
    }),
    ownedBy(app, 'redis', {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata,
      spec: { podSelector: { matchLabels: selector }, policyTypes: ['Ingress'], ingress },
    }),
  ];
}

const QUEUE = ['maxmemory-policy noeviction', 'appendonly yes', 'appendfsync always', 'aof-load-truncated yes'];
const CACHE = ['maxmemory-policy allkeys-lru'];

/**
 * A killed rewrite leaves a file that nothing else removes, and a client's SAVE would bring a cache's stale keys back.
 * The settings come on standard input, which keeps the password out of the process's arguments.
 */
const start = ({ memory, cache }: Redis): string => `rm -f /data/${cache ? 'dump.rdb' : 'temp-rewriteaof-*.aof'}
exec valkey-server - <<END
dir /data
save ""
requirepass $VALKEYCLI_AUTH
user ${REDIS_MONITOR} on nopass +info
maxmemory ${Math.round(parseQuantity(memory))}
${(cache ? CACHE : QUEUE).join('\n')}
END`;

/** A StatefulSet, since only that starts no pod before the one before has ended. Without `uid`, the cluster assigns one. */
export function renderServer(app: Application, redis: Redis, password: string, uid: number | undefined): StatefulSet {
  const [name, bytes] = [names(app.name).redis, Math.round(parseQuantity(redis.memory))];
  const valueFrom = { secretKeyRef: { name, key: 'REDIS_PASSWORD' } };
  const container = {
    name: 'valkey',
    image: redis.image,
    command: ['sh', '-c', start(redis)],
    // valkey-cli has changed the name of its variable.
    env: ['VALKEYCLI_AUTH', 'REDISCLI_AUTH'].map((each) => ({ name: each, valueFrom })),
    ports: [{ name: 'redis', containerPort: REDIS_PORT }],
    // It answers PING only once it has loaded its data.
    startupProbe: {
      exec: { command: ['sh', '-c', 'valkey-cli ping | grep -q PONG'] },
      periodSeconds: 1,
      timeoutSeconds: 10,
      // However long that takes, a kill would only start it over.
      failureThreshold: 1_000_000,
    },
    // Its last lines say whether a full disk ended it.
    terminationMessagePolicy: 'FallbackToLogsOnError',
    // A rewrite of the log forks, which can copy every page.
    resources: {
      requests: { cpu: '10m', memory: redis.memory },
      limits: { memory: `${Math.ceil((2 * bytes + SERVER_BYTES) / 2 ** 20)}Mi` },
    },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [{ name: 'data', mountPath: '/data' }],
  };
  const data = redis.cache
    ? { emptyDir: {} }
    : { persistentVolumeClaim: { claimName: volumeClaimName(app.name, 'redis') } };
  return ownedBy(app, 'redis', {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name },
    spec: {
      replicas: 1,
      serviceName: name,
      // The default policy never replaces a pod that isn't ready.
      podManagementPolicy: 'Parallel',
      selector: { matchLabels: selectorLabels(app.name, 'redis') },
      template: {
        metadata: withCommon(app, { labels: labelsFor(app.name, 'redis'), annotations: loginMark(password) }),
        spec: {
          enableServiceLinks: false,
          automountServiceAccountToken: false,
          securityContext: {
            runAsNonRoot: true,
            runAsUser: uid,
            fsGroup: uid,
            fsGroupChangePolicy: 'OnRootMismatch',
            seccompProfile: { type: 'RuntimeDefault' },
          },
          containers: [container],
          volumes: [{ name: 'data', ...data }],
        },
      },
    },
  });
}
