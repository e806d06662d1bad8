import { names, whyNoVariable } from '@berth/application';
import type { Inputs } from '@/client/api.ts';
import type { Manifest } from '../../manifest/clean.ts';
import { getIn, setIn } from '../../manifest/tree.ts';

/** The form's values that go into Secrets. The manifest only names those. */
export interface SecretValues {
  variables: { name: string; value: string }[];
  registry: { server: string; username: string; password: string };
}

export type Secrets = NonNullable<Inputs['application']['review']['secrets']>;

export const NO_SECRETS: SecretValues = { variables: [], registry: { server: '', username: '', password: '' } };

const PULL_SECRETS = ['spec', 'template', 'spec', 'imagePullSecrets'];

export function readSecrets(
  { variables, registry }: SecretValues,
  literals: string[],
  unreadable: Map<string, string>,
): Secrets | undefined {
  const found = new Map<string, string>();
  variables.forEach(({ name: typed, value }, index) => {
    const name = typed.trim();
    if (!name && !value) return;
    const why = found.has(name)
      ? 'This name is used twice'
      : literals.includes(name)
        ? 'The container has a literal of this name, which would win'
        : whyNoVariable(name, value);
    if (why) unreadable.set(`secrets.variables.${index}.name`, why);
    found.set(name, value);
  });
  const hasLogin = Object.values(registry).some(Boolean);
  for (const [field, value] of Object.entries(registry))
    if (hasLogin && !value.trim()) unreadable.set(`secrets.registry.${field}`, 'Required');
  const login = { ...registry, server: registry.server.trim(), username: registry.username.trim() };
  return found.size > 0 || hasLogin
    ? { variables: Object.fromEntries(found), registry: hasLogin ? login : undefined }
    : undefined;
}

export function namingSecrets(manifest: Manifest, { variables = {}, registry }: Secrets = {}): Manifest {
  const configured =
    Object.keys(variables).length > 0 && !manifest.spec.config ? setIn(manifest, ['spec', 'config'], true) : manifest;
  const [name, listed] = [names(String(manifest.metadata.name)).registry, getIn(manifest, PULL_SECRETS)];
  const others: unknown[] = Array.isArray(listed) ? listed : [];
  const isNamed = !registry || others.some((each) => getIn(each, ['name']) === name);
  return (isNamed ? configured : setIn(configured, PULL_SECRETS, [...others, { name }])) as Manifest;
}
