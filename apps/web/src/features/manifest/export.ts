import {
  type ApplicationResource,
  isTree,
  MASK,
  maskedFields,
  maskLiterals,
  maskSpec,
  replaceMasked,
} from '@berth/application';
import { cleanManifest, withoutTrackingMetadata } from './clean.ts';
import { HIDDEN, toYaml } from './yaml.ts';

export interface Exported {
  yaml: string;
  /** The fields whose secret values were left out. */
  hidden: string[];
  /** The variables' values that don't look like secrets. Each is left out too, unless it is kept. */
  literals: { id: string; name: string; value: string }[];
}

/** A manifest is of no use without its source's address, so only the credentials and the query are hidden. */
function withoutCredentials(source: string): string {
  return maskLiterals(source)
    .replace(/^(\w+:\/\/)[^/?#]*@/, `$1${MASK}@`)
    .replace(/([?#]).*$/, `$1${MASK}`);
}

/** The manifest to keep in Git: what its author wrote, less the secrets, for any namespace. `kept` has IDs of `literals`. */
export function exportManifest(resource: ApplicationResource, kept: string[] = []): Exported {
  const spec = structuredClone(maskSpec(resource.spec));
  const { containers, initContainers = [] } = spec.template.spec;
  const holders = [...containers, ...initContainers, ...Object.values(spec.processes ?? {})];
  const literals = holders.flatMap(({ env = [] }, holder) =>
    (env as { name: string; value?: string }[]).flatMap((variable, index) => {
      const { name, value } = variable;
      if (!value || value.includes(MASK)) return [];
      const id = `${holder}/${index}`;
      if (!kept.includes(id)) variable.value = MASK;
      return { id, name, value };
    }),
  );
  const source = resource.spec.externalsecret;
  if (typeof source === 'string') spec.externalsecret = withoutCredentials(source);
  else if (source?.url && isTree(spec.externalsecret)) spec.externalsecret.url = withoutCredentials(source.url);
  const metadata = maskLiterals({ ...resource.metadata, namespace: undefined });
  const manifest = withoutTrackingMetadata(cleanManifest({ metadata, spec }));
  return {
    // The API server rejects a map where it expects a string, so the export can't be applied with the mask as a
    // password.
    yaml: toYaml(replaceMasked(manifest, (text) => ({ [HIDDEN]: text }))),
    hidden: maskedFields(manifest),
    literals,
  };
}
