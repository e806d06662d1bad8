import type { ApplicationResource, ApplicationSpec } from '@berth/application';
import { isKubeError, type KubeClient, type KubeObject, kinds } from '@berth/kube';
import { containersOf, programsOf } from './template-warnings.ts';

interface Reference {
  kind: 'Secret' | 'ConfigMap';
  name?: string;
  key?: string;
  optional?: boolean;
}

const MOST_READ = 25;

function referencesOf(spec: ApplicationSpec): Reference[] {
  const both = (secret?: Omit<Reference, 'kind'>, configMap?: Omit<Reference, 'kind'>): Reference[] => [
    { ...secret, kind: 'Secret' },
    { ...configMap, kind: 'ConfigMap' },
  ];
  return [
    ...programsOf(spec)
      .flatMap(({ env }) => env ?? [])
      .flatMap(({ valueFrom }) => both(valueFrom?.secretKeyRef, valueFrom?.configMapKeyRef)),
    ...containersOf(spec)
      .flatMap(({ envFrom }) => envFrom ?? [])
      .flatMap(({ secretRef, configMapRef }) => both(secretRef, configMapRef)),
    ...(spec.template.spec.volumes ?? []).flatMap(({ secret, configMap, projected }) => [
      ...both({ name: secret?.secretName, optional: secret?.optional }, configMap),
      ...(projected?.sources ?? []).flatMap((source) => both(source.secret, source.configMap)),
    ]),
  ].filter(({ name, optional }) => name && !optional);
}

/**
 * The Secrets, ConfigMaps and keys without which no pod starts. It reads with the user's own rights, and says nothing
 * of what the user may not read, nor of what is `planned`.
 */
export async function missingReferences(
  client: KubeClient,
  { metadata: { namespace }, spec }: ApplicationResource,
  planned: KubeObject[],
): Promise<string[]> {
  const wanted = referencesOf(spec).filter(
    ({ kind, name }) => !planned.some((object) => object.kind === kind && object.metadata.name === name),
  );
  const byObject = [...Map.groupBy(wanted, ({ kind, name }) => `${kind} ${name}`)].slice(0, MOST_READ);
  const warnings = byObject.map(async ([what, references]) => {
    const [{ kind, name = '' }] = references as [Reference];
    try {
      const live = await (kind === 'Secret'
        ? client.get(kinds.secret, { namespace, name })
        : client.get(kinds.configMap, { namespace, name }));
      if (!live) return [`There is no ${what} in ${namespace}. New pods can't start until there is.`];
      const keys = new Set(references.flatMap(({ key }) => (!key || Object.hasOwn(live.data ?? {}, key) ? [] : key)));
      return keys.size > 0
        ? [`The ${what} has no key ${[...keys].join(', ')}. New pods can't start until it has.`]
        : [];
    } catch (error) {
      if (isKubeError(error)) return [];
      throw error;
    }
  });
  return (await Promise.all(warnings)).flat();
}
