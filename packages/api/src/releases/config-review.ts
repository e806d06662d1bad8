import { type ApplicationResource, configSecretName, describeConfigChange } from '@berth/application';
import { Refused } from '@berth/commands';
import { kinds } from '@berth/kube';
import type { User } from '../access/user.ts';

/** What going back to a snapshot does, by names only. It needs the rollback's rights, so a missing one shows in the review. */
export async function reviewConfigRollback(
  user: User,
  { metadata: { namespace, name: application }, spec }: ApplicationResource,
  { snapshot, target }: { snapshot: string; target?: string },
): Promise<string> {
  const name = configSecretName(application, spec);
  const [live, kept] = await Promise.all(
    [name, snapshot].map(async (each) => {
      await user.require({ verb: 'get', resource: 'secrets', namespace, name: each });
      return user.client.get(kinds.secret, { namespace, name: each });
    }),
  );
  await user.require({ verb: live ? 'patch' : 'create', resource: 'secrets', namespace, name: live && name });
  if (!kept) throw new Refused(`The Secret ${snapshot} with that release's configuration is gone.`);
  const [now, then] = [live?.data ?? {}, kept.data ?? {}];
  const set = Object.keys(then).filter((each) => then[each] !== now[each]);
  const removed = Object.keys(now).filter((each) => !Object.hasOwn(then, each));
  const change = set.length + removed.length > 0 ? ` That ${describeConfigChange({ set, removed })}.` : '';
  return `The configuration goes back to that of ${target}, which restarts every process.${change}`;
}
