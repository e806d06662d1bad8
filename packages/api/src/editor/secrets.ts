import { type ApplicationResource, configSecretName, names } from '@berth/application';
import { ignoredVariables, whyNoVariables } from '@berth/commands';
import { writeConfig } from '@berth/commands/perform';
import { kinds } from '@berth/kube';
import { z } from 'zod';
import type { User } from '../access/user.ts';
import { askerOf } from '../application/ask.ts';
import { invalidFields } from '../errors.ts';

/** What the form has that belongs in Secrets, and in no manifest. */
export const secretsInput = z.object({
  variables: z.record(z.string(), z.string()).optional(),
  registry: z
    .object({
      server: z.string().min(1).max(253),
      username: z.string().min(1).max(1000),
      password: z.string().min(1).max(16_384),
    })
    .optional(),
});

export type Secrets = z.infer<typeof secretsInput>;

const DOCKER_CONFIG = '.dockerconfigjson';
const REGISTRY_TYPE = 'kubernetes.io/dockerconfigjson';

/** Only those with something to write. */
export function secretNames(
  { metadata: { name }, spec }: ApplicationResource,
  { variables = {}, registry }: Secrets,
): { config?: string; registry?: string } {
  return {
    config: Object.keys(variables).length > 0 ? configSecretName(name, spec) : undefined,
    registry: registry && names(name).registry,
  };
}

/** Checks every right and value, so that no save ends halfway. It names no value. */
export async function reviewSecrets(
  user: User,
  { before, after }: { before?: ApplicationResource; after: ApplicationResource },
  secrets: Secrets,
): Promise<{ effects: string[]; warnings: string[] }> {
  const [{ namespace }, written, set] = [
    after.metadata,
    secretNames(after, secrets),
    Object.keys(secrets.variables ?? {}),
  ];
  const why =
    whyNoVariables(secrets.variables ?? {}) ?? (set.length > 0 && !after.spec.config && 'Variables need config: true');
  if (why) throw invalidFields([{ path: 'spec.config', message: why }]);
  const [config, registry] = await Promise.all(
    [written.config, written.registry].map(async (name) => {
      if (!name) return undefined;
      await user.require({ verb: 'get', resource: 'secrets', namespace, name });
      const live = await user.client.get(kinds.secret, { namespace, name });
      await user.require({ verb: live ? 'patch' : 'create', resource: 'secrets', namespace, name: live && name });
      return live;
    }),
  );
  if (registry && registry.type !== REGISTRY_TYPE)
    throw invalidFields([
      {
        path: 'spec.template.spec.imagePullSecrets',
        message: `The Secret ${written.registry} exists, and is no registry's login`,
      },
    ]);
  return {
    effects: [
      ...(written.config
        ? [
            `${set.join(', ')} ${set.length > 1 ? 'go' : 'goes'} into the Secret ${written.config}${before ? ', which makes a release' : ''}.`,
          ]
        : []),
      ...(written.registry
        ? [
            `The login for ${secrets.registry?.server} goes into the Secret ${written.registry}${registry ? ', in the place of the one there' : ''}.`,
          ]
        : []),
    ],
    warnings: [
      ...(config && !before?.spec.config
        ? [
            `The Secret ${written.config} exists already. The app also gets its other variables, and those of these names are replaced.`,
          ]
        : []),
      ...ignoredVariables(after.spec, set),
    ],
  };
}

/** Just before the Application, so that both make one release. */
export async function writeSecrets(user: User, after: ApplicationResource, secrets: Secrets): Promise<void> {
  const [{ fieldManager }, written] = [await askerOf(user), secretNames(after, secrets)];
  if (secrets.registry && written.registry) {
    const { server, username, password } = secrets.registry;
    const auths = { [server]: { username, password, auth: Buffer.from(`${username}:${password}`).toString('base64') } };
    const [metadata, data] = [
      { namespace: after.metadata.namespace, name: written.registry },
      { [DOCKER_CONFIG]: Buffer.from(JSON.stringify({ auths })).toString('base64') },
    ];
    await ((await user.client.get(kinds.secret, metadata))
      ? user.client.patch(kinds.secret, metadata, { data }, { fieldManager })
      : user.client.create(
          kinds.secret,
          { apiVersion: 'v1', kind: 'Secret', metadata, type: REGISTRY_TYPE, data },
          { fieldManager },
        ));
  }
  if (written.config)
    await writeConfig(user.client, fieldManager, after, { config: { values: secrets.variables ?? {} } });
}
