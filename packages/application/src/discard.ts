import { whyBlocked } from './blocked.ts';
import { isRestoring, parseRestoreRequest } from './restore.ts';
import type { ApplicationResource } from './schema/application.ts';

/** The names that `delivion.io/discard` takes. */
export function discardable({ status }: ApplicationResource): string[] {
  const { backups, kept = [] } = status?.database ?? {};
  return [...(backups?.available ?? []), ...kept.map(({ name }) => name)];
}

export function whyNotDiscardable(resource: ApplicationResource, name: string): string | undefined {
  const all = discardable(resource);
  if (!all.includes(name))
    return `${resource.metadata.name} has no dump or kept data of that name. It has ${all.join(', ') || 'none'}.`;
  const { restore } = resource.status?.database ?? {};
  const source = parseRestoreRequest(restore?.request ?? '');
  const isRead = isRestoring(restore) && 'name' in source && source.name === name;
  return (
    whyBlocked(resource) ??
    (isRead ? `A restore is reading ${name}. Wait until it has ended, or cancel it.` : undefined)
  );
}
