import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ApplicationResource,
  applicationKind,
  CopyRefused,
  dnsLabel,
  findCondition,
  newCopy,
  objectName,
  originOfData,
  refreshedCopy,
  retainedDataRefusal,
} from '@berth/application';
import { z } from 'zod';
import { rightTo } from '../access/rights.ts';
import type { User } from '../access/user.ts';
import { readApplication } from '../application/read.ts';
import type { Manifest } from '../editor/draft.ts';
import { ApiError } from '../errors.ts';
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
    const [ready, stalled] = [findCondition(live.status, 'DatabaseReady'), findCondition(live.status, 'Stalled')];
    if (Date.now() > deadline || (stalled && stalled.reason === ready?.reason && ready.reason !== 'Unschedulable'))
      throw new CopyRefused(
        `${ref.name} was created, but its retained data is not replaced. Copy again once its database is ready. ${ready?.message ?? ''}`.trim(),
      );
  }
}

/** Makes or refreshes a copy, through `commit`. Both Applications are read with the user's own rights. */
export async function copyData<Result>(
  asker: Asker,
  { to, replace, namespace, name, ...options }: z.infer<typeof copyRequest>,
  commit: (change: { base?: Manifest; draft: Manifest }) => Promise<Result>,
): Promise<Result> {
  const { user } = asker;
  const [source, request] = [await readApplication(user, { namespace, name }), { ...to, ...options }];
  const refresh = (base: ApplicationResource): Promise<Result> =>
    commit({ base, draft: refreshedCopy(source, base, request) });
  try {
    const draft = newCopy(source, request);
    const existing = await user.client.get(applicationKind, to);
    if (!existing && !(await isRetained(asker, to))) return await commit({ draft });
    const taken = existing ? `${to.namespace} already has an Application named ${to.name}.` : retainedDataRefusal(to);
    if (replace !== to.name) throw new CopyRefused(`${taken} Confirm to replace its data.`);
    if (existing) return await refresh(existing);
    await user.require(rightTo('edit', to));
    const created = await commit({ draft });
    const live = await onceItHasData(user, to);
    return originOfData(live) === 'source' ? created : await refresh(live);
  } catch (error) {
    throw error instanceof CopyRefused ? new ApiError('CONFLICT', error.message) : error;
  }
}
