import { randomBytes } from 'node:crypto';
import { generate } from 'selfsigned';
import { SEAWEEDFS } from './programs.ts';

export const OBJECT_STORE = 's3';

const BUCKET = 'archive';
const PORT = 8443;

export interface ObjectStore {
  /** For `database.spec.archive`, in any namespace that has `secret`. */
  archive: {
    url: string;
    endpoint: string;
    credentialsSecretRef: { name: string };
    caSecretRef: { name: string; key: string };
  };
  /** It exists in the server's namespace. */
  secret: { apiVersion: string; kind: string; metadata: { name: string }; stringData: Record<string, string> };
}

// pgBackRest refuses plain HTTP. Only the S3 port listens beyond the pod, since the others ask for no login.
const START = `
weed server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -volume.max=500 -master.volumeSizeLimitMB=256 -master.peers=none \
  -s3 -s3.ip.bind=0.0.0.0 -s3.port.https=${PORT} -s3.port.iceberg=0 -s3.cert.file=/tls/tls.crt -s3.key.file=/tls/tls.key &
until [ -e /data/ready ] || echo 's3.bucket.create -name ${BUCKET}' | weed shell -master=127.0.0.1:9333 -filer=127.0.0.1:8888 | grep -q 'created bucket'; do
  sleep 0.5
done
touch /data/ready
wait`;

export async function objectStoreObjects(namespace: string): Promise<{ items: object[]; store: ObjectStore }> {
  const host = `${OBJECT_STORE}.${namespace}.svc`;
  const pem = await generate([{ name: 'commonName', value: host }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: host }] }],
  });
  const random = (): string => randomBytes(16).toString('hex');
  const keys = { AWS_ACCESS_KEY_ID: random(), AWS_SECRET_ACCESS_KEY: random() };
  const [metadata, labels] = [{ name: OBJECT_STORE, namespace }, { app: OBJECT_STORE }];
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: OBJECT_STORE },
    stringData: { ...keys, 'ca.crt': pem.cert },
  };
  const server = { name: `${OBJECT_STORE}-server`, namespace };
  const container = {
    name: 'seaweedfs',
    image: SEAWEEDFS.image,
    command: ['sh', '-c', START],
    envFrom: [{ secretRef: { name: server.name } }],
    // A readiness probe would start a process every second for as long as the server runs.
    startupProbe: {
      exec: { command: ['test', '-e', '/data/ready'] },
      periodSeconds: 1,
      timeoutSeconds: 30,
      failureThreshold: 300,
    },
    volumeMounts: ['data', 'tls'].map((name) => ({ name, mountPath: `/${name}` })),
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
  const pod = {
    // SeaweedFS would take the Service's S3_PORT for a flag.
    enableServiceLinks: false,
    terminationGracePeriodSeconds: 1,
    securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [container],
    volumes: [
      { name: 'data', emptyDir: {} },
      { name: 'tls', secret: { secretName: server.name } },
    ],
  };
  return {
    items: [
      { ...secret, metadata },
      { ...secret, metadata: server, stringData: { ...keys, 'tls.crt': pem.cert, 'tls.key': pem.private } },
      { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [{ port: PORT }] } },
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata,
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
      },
    ],
    store: {
      secret,
      archive: {
        url: `s3://${BUCKET}/berth`,
        endpoint: `https://${host}:${PORT}`,
        credentialsSecretRef: { name: OBJECT_STORE },
        caSecretRef: { name: OBJECT_STORE, key: 'ca.crt' },
      },
    },
  };
}
