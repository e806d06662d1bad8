import { type Application, type Dependency, dependencyName, GROUP, LABELS } from '@berth/application';
import type { KubeObject, Secret } from '@berth/kube';
import { type Binding, decode, encode, keyedHash, labelledFor, ownedBy, type Values } from '@berth/plan';
import { fileOnlyKeys } from '../external-secret/document/variables.ts';

export const SALT = `${GROUP}/salt`;

export const variablesName = (app: Application, name: string): string => `${dependencyName(app.name, name)}-variables`;

/** It has no owner reference, so only a purge or data/dependencies.ts removes it. */
export function renderDependency(app: Application, name: string, { manifest }: Dependency): KubeObject {
  const { metadata = {}, status: _, ...rest } = manifest;
  const labels = { ...metadata.labels, [LABELS.dependency]: name };
  return labelledFor(app, 'dependency', {
    ...rest,
    metadata: { ...metadata, name: dependencyName(app.name, name), labels },
  });
}

/** What the connection Secret gives as variables. A key store, say, can't be one. */
export function variablesOf(data: Record<string, Buffer>, prefix = ''): Values {
  const values = Object.fromEntries(Object.entries(data).map(([key, bytes]) => [prefix + key, bytes.toString()]));
  const unfit = fileOnlyKeys(values);
  return Object.fromEntries(
    Object.entries(values).filter(([key, value]) => !unfit.includes(key) && !value.includes('\uFFFD')),
  );
}

/** A copy, so that pods still start while the operator makes its Secret again. */
export function renderVariables(app: Application, name: string, values: Values, salt: string): Secret {
  const metadata = { name: variablesName(app, name), annotations: { [SALT]: salt } };
  return ownedBy(app, 'dependency', { apiVersion: 'v1', kind: 'Secret', metadata, data: encode(values) });
}

export function renderBinding(copies: Secret[]): Binding {
  const hashes = copies.map((copy) =>
    keyedHash(
      copy.metadata.annotations?.[SALT] ?? '',
      Object.entries(decode(copy)).sort(([a], [b]) => (a < b ? -1 : 1)),
    ),
  );
  return {
    envFrom: copies.map(({ metadata: { name } }) => ({ secretRef: { name } })),
    annotations: hashes.length > 0 ? { [`${GROUP}/dependencies`]: hashes.join(',') } : undefined,
  };
}
