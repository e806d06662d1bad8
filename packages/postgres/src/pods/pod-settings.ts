import { type Application, LABELS, type PodTemplate } from '@berth/application';
import { withCommon } from '@berth/plan';
import type { Container, PodSpec } from './pod.ts';

// Spilo's postgres account.
const UID = 101;
const GID = 103;

// A sidecar would keep a Job from ending, and the NetworkPolicy doesn't admit a mesh's ports. Postgres has its own TLS.
export const MESH_OPT_OUT = {
  labels: { 'sidecar.istio.io/inject': 'false', 'istio.io/dataplane-mode': 'none' },
  annotations: { 'linkerd.io/inject': 'disabled' },
};

/** The `restricted` Pod Security level. */
function securityContext({ database: { pod } }: Application): PodSpec['securityContext'] {
  const { runAsUser, runAsGroup } = pod?.securityContext ?? {};
  // Without a uid, the cluster assigns one. A new uid needs a new fsGroup, or kubelet leaves the files unreadable to it.
  const group = runAsUser === UID ? GID : runAsUser;
  return {
    runAsNonRoot: true,
    runAsGroup: group,
    fsGroup: runAsGroup || group,
    // Postgres refuses a data folder whose mode was widened.
    fsGroupChangePolicy: 'OnRootMismatch',
    seccompProfile: { type: 'RuntimeDefault' },
    ...pod?.securityContext,
  };
}

/** The Application with the uid that its database's pods ask for: the spec's, else 101, or none where it is assigned. */
export function withUid(app: Application, isAssigned: boolean | undefined): Application {
  const { pod } = app.database;
  const securityContext = { ...(!isAssigned && { runAsUser: UID }), ...pod?.securityContext };
  return { ...app, database: { ...app.database, pod: { ...pod, securityContext } } };
}

/** initdb needs its uid in /etc/passwd, and the root file system is read-only. */
function withAccount(spec: PodSpec): PodSpec {
  const initContainers = spec.containers.map(
    ({ image, resources, securityContext }): Container => ({
      name: 'account',
      image,
      resources,
      securityContext,
      command: ['bash', '-c', 'cat /etc/passwd - <<<"berth:x:$UID:${GROUPS[0]}::/tmp:/bin/false" >/account/passwd'],
      volumeMounts: [{ name: 'account', mountPath: '/account' }],
    }),
  );
  const mount = { name: 'account', mountPath: '/etc/passwd', subPath: 'passwd', readOnly: true };
  return {
    ...spec,
    initContainers,
    containers: spec.containers.map((each) => ({ ...each, volumeMounts: [...(each.volumeMounts ?? []), mount] })),
    volumes: [...(spec.volumes ?? []), { name: 'account', emptyDir: {} }],
  };
}

/** All that the spec says about these pods, besides image and resources. Empty when it says nothing. */
export function podSettings({ commonLabels, commonAnnotations, database }: Application): unknown[] {
  const { serviceAccountAnnotations: _, securityContext = {}, ...rest } = database.pod ?? {};
  const { runAsUser = 'assigned', ...security } = securityContext;
  const settings = [commonLabels, commonAnnotations, rest, security].filter(
    (each) => Object.keys(each ?? {}).length > 0,
  );
  return runAsUser === UID ? settings : [...settings, runAsUser];
}

/** A member's or a Job's template, with `database.spec.pod` and the common metadata. */
export function podTemplate(app: Application, own: NonNullable<PodTemplate['metadata']>, spec: PodSpec): PodTemplate {
  const {
    labels,
    annotations,
    affinity,
    securityContext: given,
    serviceAccountAnnotations: _,
    ...rest
  } = app.database.pod ?? {};
  const metadata = withCommon(app, {
    labels: { ...MESH_OPT_OUT.labels, ...labels, ...own.labels } as Record<string, string>,
    annotations: { ...MESH_OPT_OUT.annotations, ...annotations, ...own.annotations } as Record<string, string>,
  });
  // Patroni's own: the Services select by the label, and the members read each other's state from the annotation.
  delete metadata.labels[LABELS.role];
  delete metadata.annotations.status;
  const placed = {
    ...spec,
    ...rest,
    affinity: affinity ? { ...spec.affinity, ...affinity } : spec.affinity,
    securityContext: securityContext(app),
  };
  return { metadata, spec: given?.runAsUser === UID ? placed : withAccount(placed) };
}
