import * as fc from 'fast-check';
import { application } from './operator.ts';

const optional = (...values) => fc.constantFrom(undefined, ...values);

const postgres = fc.record({
  clustersize: optional(1, 3),
  deletionPolicy: optional('Retain', 'Delete'),
  backup: optional({ keep: 2 }, { schedule: '0 3 * * *', size: '2Gi' }),
  allowFrom: optional([]),
  pod: optional({ securityContext: { runAsUser: 1234 }, serviceAccountAnnotations: { identity: 'a' } }),
  resources: optional({ limits: { memory: '512Mi' } }),
  configmap: optional({ metadata: { name: 'settings' }, data: { EXTRA: 'a' } }),
  secret: optional({ metadata: { name: 'login' }, stringData: { POSTGRES_PASSWORD: 'given' } }),
});

const spec = fc.record({
  replicas: optional(0, 2),
  service: optional({ enable: false }, { type: 'NodePort' }, { ports: [{ port: 8, targetPort: 'web' }] }),
  healthCheck: optional('/healthz', true),
  processes: optional({ worker: { command: ['work'] } }, { worker: { replicas: 2 }, nightly: { schedule: '@daily' } }),
  commonLabels: optional({ team: 'shop' }, { role: 'web' }),
  commonAnnotations: optional({ 'example.org/owner': 'a' }),
  redis: optional(true, { cache: true }),
  volumes: optional(
    { uploads: { path: '/data' } },
    { uploads: { path: '/files', writers: 'many' }, more: { path: '/more' } },
  ),
  ingress: optional({ host: 'shop.example' }),
  database: fc.oneof(optional(true, false), fc.record({ enable: optional(false, true), spec: postgres })),
  externalsecret: optional('https://secrets.example/a', { url: 'https://secrets.example/b', target: 'ConfigMap' }),
});

/** Up to three versions of one Application. Some names are too long for a Service, or start with a digit. */
export const histories = fc
  .tuple(
    fc.constantFrom('shop', 'shop-db', '2048', 'a'.repeat(63)),
    fc.array(fc.tuple(spec, optional([{ containerPort: 80 }])), { minLength: 1, maxLength: 3 }),
  )
  .map(([name, versions]) =>
    versions.map(([each, ports]) => JSON.parse(JSON.stringify(application(name, each, { ports })))),
  );
