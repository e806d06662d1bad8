import { names } from '@berth/application';
import type { DatabaseFigures } from '@berth/inspect';
import type { User } from '../access/user.ts';
import { readApplication } from '../application/read.ts';
import type { ApplicationRef } from '../trpc.ts';
import type { FiguresCache } from './figures-cache.ts';

/** Whoever may read the Application gets the figures. Tables and statements are for those who could log in anyway. */
export async function databaseFigures(
  { user, figures }: { user: User; figures: FiguresCache },
  ref: ApplicationRef,
): Promise<DatabaseFigures & { detailsDenial: string | null }> {
  const resource = await readApplication(user, ref);
  const secret = { namespace: ref.namespace, name: names(ref.name).connectionSecret };
  const detailsDenial = await user.denial({ verb: 'get', resource: 'secrets', ...secret });
  const context = { resource, details: detailsDenial === null };
  return { ...(await figures.forceFetch(`${resource.metadata.uid}/${context.details}`, { context })), detailsDenial };
}
