import { setTimeout as sleep } from 'node:timers/promises';
import { type ApplicationResource, applicationKind, dnsLabel, objectName } from '@berth/application';
import { copyProgress, newCopy, originOfData, Refused, refreshCopy, retainedDataRefusal } from '@berth/commands';
import { z } from 'zod';
import { rightTo } from '../access/rights.ts';
import type { User } from '../access/user.ts';
import { ask } from '../application/ask.ts';
import { readApplication } from '../application/read.ts';
import type { Manifest } from '../editor/draft.ts';
import type { Services } from '../services.ts';
import { type ApplicationRef, applicationRef } from '../trpc.ts';

export const copyRequest = applicationRef.extend({
  to: applicationRef,
  at: z.string().max(64).default('latest'),
  secret: objectName.optional(),
  /** The copy's name again, to replace the data of one that exists, or whose data is retained. */
  replace: dnsLabel.optional(),
  holds: z.boolean().optional(),
  skipsUndo: z.boolean().optional(),
});

type Asker = Pick<Services, 'operator'> & { user: User };

const COMEBACK_MS = 10 * 60_000;
const POLL_MS = 1000;

/** Whoever may create the Application would get that data, and so may know of it. */
async function isRetained({ operator, user }: Asker, ref: ApplicationRef): Promise<boolean> {
  await user.require(rightTo('create', ref));
  return operator.retained().some(({ namespace, name }) => namespace === ref.namespace && name === ref.name);
}

/** What a copy of this name would replace. */
export async function copyTarget(asker: Asker, ref: ApplicationRef): Promise<'application' | 'retained' | 'nothing'> {
  if (await asker.user.client.get(applicationKind, ref)) return 'application';
  return (await isRetained(asker, ref)) ? 'retained' : 'nothing';
}

/** A restore that is asked for at creation does nothing, so the database must come back first. */
async function onceItHasData(user: User, ref: ApplicationRef): Promise<ApplicationResource> {
  for (const deadline = Date.now() + COMEBACK_MS; ; await sleep(POLL_MS)) {
    const live = await readApplication(user, ref);
    if (originOfData(live)) return live;
    const { state, message } = copyProgress(live);
    if (Date.now() > deadline || state === 'failed')
      throw new Refused(
        `${ref.name} was created, but its retained data is not replaced. Copy again once its database is ready. ${message}`,
      );
  }
}

type Made = ApplicationRef & { generation: number };

/** Makes a copy through `create`, or refreshes one. Both Applications are read with the user's own rights. */
export async function copyData(
  asker: Asker,
  { to, replace, namespace, name, ...options }: z.infer<typeof copyRequest>,
  create: (draft: Manifest) => Promise<Made>,
): Promise<Made> {
  const { user } = asker;
  const [source, request] = [await readApplication(user, { namespace, name }), { ...to, ...options }];
  const refresh = async (): Promise<Made> => {
    const { resource } = await ask(user, to, refreshCopy, { ...request, source });
    return { ...to, generation: resource.metadata.generation ?? 1 };
  };
  const draft = newCopy(source, request);
  const existing = await user.client.get(applicationKind, to);
  if (!existing && !(await isRetained(asker, to))) return create(draft);
  const taken = existing ? `${to.namespace} already has an Application named ${to.name}.` : retainedDataRefusal(to);
  if (replace !== to.name) throw new Refused(`${taken} Confirm to replace its data.`);
  if (existing) return refresh();
  await user.require(rightTo('edit', to));
  const created = await create(draft);
  return originOfData(await onceItHasData(user, to)) === 'source' ? created : refresh();
}
