import {
  type ApplicationResource,
  applicationKind,
  isFromArchive,
  maskLiterals,
  normalizeDatabase,
  selectorLabels,
  selectorString,
  timeOfDump,
} from '@berth/application';
import {
  type Asked,
  type CopyRequest,
  copyNotes,
  copyProgress,
  newCopy,
  originOfData,
  type Progress,
  refreshCopy,
  retainedDataRefusal,
  UNLOGGED,
} from '@berth/commands';
import { kinds, messageOf } from '@berth/kube';
import { ask, FIELD_MANAGER } from '../commands/ask.ts';
import { type FollowFlags, follow, printLines } from '../commands/follow.ts';
import { unlessForbidden } from '../commands/rights.ts';
import type { Session } from '../commands/session.ts';
import { note } from '../terminal.ts';
import { announce, optionsOf, printRestored, type ReplaceFlags } from './restore.ts';

export interface CopyFlags extends FollowFlags, ReplaceFlags {
  toNamespace?: string;
  at?: string;
  secret?: string;
  replace?: boolean;
}

const ADD_REPLACE = 'To replace its data, add --replace.';

/** Undefined if the user may not look. */
async function hasRetainedData({ client, ref: { namespace, name } }: Session): Promise<boolean | undefined> {
  const labelSelector = selectorString(selectorLabels(name, 'database'));
  const claims = await unlessForbidden(client.list(kinds.claim, { namespace, labelSelector }));
  return claims?.some(({ metadata }) => !metadata.deletionTimestamp);
}

async function create({ client, ref, resource }: Session, source: ApplicationResource): Promise<Asked> {
  const created = await client
    .create(applicationKind, resource, { fieldManager: FIELD_MANAGER })
    .catch((error: unknown) => {
      throw new Error(maskLiterals(messageOf(error)));
    });
  note(`Created ${ref.namespace}/${ref.name}. It runs no pod of the app until you scale it.`);
  const { restoreFrom } = normalizeDatabase(resource.spec.database);
  const { application, backup = '' } = restoreFrom ?? {};
  note(
    isFromArchive(restoreFrom)
      ? UNLOGGED
      : `It gets the dump of ${timeOfDump(backup)}, and nothing that was written since. For a new one: berth db backup ${application}`,
  );
  for (const sentence of copyNotes(source)) note(sentence);
  return { resource: created, spec: created.spec };
}

async function replaceData(
  target: Session,
  source: ApplicationResource,
  request: CopyRequest,
  flags: FollowFlags,
): Promise<void> {
  const input = { ...request, source };
  const { spec = target.resource.spec, request: restore } = refreshCopy.write(target.resource, input);
  announce({ ...target.resource, spec }, restore?.value ?? '');
  if (target.resource.spec.volumes) note('Only its database is replaced. Its volumes keep their files.');
  const write = (): Promise<Asked> => ask(target, refreshCopy, input);
  printRestored(target.ref, await follow(target, flags, { write, progress: refreshCopy.progress }));
}

export async function copy(session: Session, name: string, flags: CopyFlags): Promise<void> {
  const { client, resource: source } = session;
  const ref = { namespace: flags.toNamespace ?? session.ref.namespace, name };
  const request = { ...ref, ...optionsOf(flags), at: flags.at ?? 'latest', secret: flags.secret };
  const target = { ...session, ref, resource: newCopy(source, request) };
  const existing = await client.get(applicationKind, ref);
  if (existing && !flags.replace)
    throw new Error(`${ref.namespace} already has an Application named ${name}. ${ADD_REPLACE}`);
  if (existing) return replaceData({ ...target, resource: existing }, source, request, flags);

  const isRetained = await hasRetainedData(target);
  if (isRetained && !flags.replace) throw new Error(`${retainedDataRefusal(ref)} ${ADD_REPLACE}`);
  // A request that is there at creation does nothing. So even --no-wait must wait for retained data to come back.
  const wait = flags.wait !== false || (!!flags.replace && isRetained !== false);
  const cameBack = (live: ApplicationResource): boolean => !!flags.replace && originOfData(live) === 'retained';
  const progress = (live: ApplicationResource): Progress =>
    cameBack(live)
      ? { state: 'done', message: `The retained data of ${name} has come back, and is replaced next.` }
      : copyProgress(live);
  const done = await follow(target, { ...flags, wait }, { write: () => create(target, source), progress });
  printLines(done?.message);
  if (done && cameBack(done.live)) await replaceData({ ...target, resource: done.live }, source, request, flags);
}
