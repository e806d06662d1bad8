import { type Application, type ExternalSecret, type ExternalSecretStatus, GROUP, names } from '@berth/application';
import type { ConfigMap, Secret } from '@berth/kube';
import { type Binding, decode, encode, ownedBy, type Values } from '@berth/plan';

export type Target = Secret | ConfigMap;

export const REVISION_ANNOTATION = `${GROUP}/externalsecret-revision`;
export const MOUNT_PATH = '/external-secret';
// In a fixed order, so that the same state gives the same text.
const STATE_FIELDS =
  'target name revision digest changedAt fileOnlyKeys source refresh failure reason message since'.split(' ');
const VOLUME = 'berth-external-secret';

export const valuesOf = (target: Target): Values => (target.kind === 'Secret' ? decode(target) : (target.data ?? {}));

/** The key Secret: the HMAC key, and the state of the last fetch and write. */
export function renderKeySecret(app: Application, key: string, state: ExternalSecretStatus): Secret {
  const data = { key, ...encode({ state: JSON.stringify(state, STATE_FIELDS) }) };
  return ownedBy(app, 'externalsecret', {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: names(app.name).externalSecretKey },
    data,
  });
}

/** The target and, when `envFrom` can't take all of it, a second object with the keys that it can take. */
export function renderTargets(app: Application, source: ExternalSecret, values: Values, fileOnly: string[]): Target[] {
  const render = (name: string, content: Values): Target => {
    const data = source.target === 'Secret' ? encode(content) : content;
    return ownedBy(app, 'externalsecret', { apiVersion: 'v1', kind: source.target, metadata: { name }, data });
  };
  const { externalSecret, externalSecretVariables } = names(app.name);
  if (source.inject === 'files' || fileOnly.length === 0) return [render(externalSecret, values)];
  const variables = Object.fromEntries(Object.entries(values).filter(([key]) => !fileOnly.includes(key)));
  return [render(externalSecret, values), render(externalSecretVariables, variables)];
}

export function renderBinding(
  app: Application,
  { inject }: ExternalSecret,
  { target, revision = '', fileOnlyKeys = [] }: { target?: string; revision?: string; fileOnlyKeys?: string[] },
): Binding {
  const { externalSecret: name, externalSecretVariables } = names(app.name);
  const variables = { name: fileOnlyKeys.length > 0 ? externalSecretVariables : name };
  const isSecret = target === 'Secret';
  return {
    annotations: { [REVISION_ANNOTATION]: revision },
    ...(inject !== 'files' && { envFrom: [isSecret ? { secretRef: variables } : { configMapRef: variables }] }),
    ...(inject !== 'env' && {
      volumes: [{ name: VOLUME, ...(isSecret ? { secret: { secretName: name } } : { configMap: { name } }) }],
      volumeMounts: [{ name: VOLUME, mountPath: MOUNT_PATH, readOnly: true }],
    }),
  };
}
