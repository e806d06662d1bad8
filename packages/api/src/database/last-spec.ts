import { type ApplicationSpec, isTree, normalizeDatabase } from '@berth/application';
import type { User } from '../access/user.ts';
import type { Backend } from '../context.ts';
import type { ApplicationRef } from '../trpc.ts';

/** From the history, so with secrets masked. Each is absent once its revisions have expired. */
export interface LastSpec {
  spec?: ApplicationSpec;
  /** The settings that its database last ran with, which `database: false` no longer has. */
  database?: ApplicationSpec['database'];
}

export async function lastSpec(
  { history, starts, user }: Backend & { user: User },
  application: ApplicationRef,
): Promise<LastSpec> {
  const ref = await starts.bound(user, application);
  let newest: ApplicationSpec | undefined;
  for (const { id } of await history.revisions(ref)) {
    const spec = await history.revision(ref, id);
    newest ??= spec;
    const { enable, existingSecret } = normalizeDatabase(spec?.database);
    const hasSettings = isTree(spec?.database) && spec.database.spec !== undefined;
    if (!existingSecret && (enable || hasSettings)) return { spec: newest, database: spec?.database };
  }
  return { spec: newest };
}
