import {
  ACTIONS,
  type ApplicationResource,
  applicationKind,
  type CopyRequest,
  isFromArchive,
  maskLiterals,
  newCopy,
  normalizeDatabase,
  originOfData,
  refreshedCopy,
  retainedDataRefusal,
  selectorLabels,
  selectorString,
  timeOfDump,
  UNLOGGED,
} from '@berth/application';
import { kinds, messageOf } from '@berth/kube';
import { editSpec, FIELD_MANAGER } from '../commands/edit.ts';
import { unlessForbidden } from '../commands/rights.ts';
import type { Session } from '../commands/session.ts';
import { note } from '../terminal.ts';
import { type FollowFlags, follow, type Progress } from './follow.ts';
import { copyProgress, restoreJudge } from './progress.ts';
import { announce, optionsOf, type ReplaceFlags } from './restore.ts';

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

async function create({ client, ref, resource }: Session): Promise<ApplicationResource> {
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
  return created;
}

function replaceData(
  target: Session,
  source: ApplicationResource,
  request: CopyRequest,
  flags: FollowFlags,
): Promise<void> {
  const refreshed = refreshedCopy(source, target.resource, request);
  const restore = refreshed.metadata.annotations?.[ACTIONS.restore] ?? '';
  announce(refreshed, restore);
  const change = (): Promise<ApplicationResource> =>
    editSpec(target, (live) => ({ ...live, database: refreshed.spec.database }), { restore });
  return follow(target, flags, change, restoreJudge());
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
  let cameBack: ApplicationResource | undefined;
  const judge = (live: ApplicationResource): Progress => {
    if (!flags.replace || originOfData(live) !== 'retained') return copyProgress(live);
    cameBack = live;
    return { done: `The retained data of ${name} has come back, and is replaced next.` };
  };
  await follow(target, { ...flags, wait }, () => create(target), judge);
  if (cameBack) await replaceData({ ...target, resource: cameBack }, source, request, flags);
}
