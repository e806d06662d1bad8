import { type ApplicationResource, dashboardManager, diffFields, EDIT_NOTE, type EditNote } from '@berth/application';
import type { User } from '../access/user.ts';
import type { Edit } from './conflict.ts';
import { mergeSpecs } from './merge.ts';

/** The annotation that names the user as the author of that generation. */
async function editNote(user: User, note: Omit<EditNote, 'manager'>): Promise<Record<string, string>> {
  const manager = dashboardManager((await user.identity()).username);
  return { [EDIT_NOTE]: JSON.stringify({ ...note, manager } satisfies EditNote) };
}

/** The draft, with a note if `managedFields` won't tell the history enough: for a rollback, or a mere removal. */
export async function withEditNote(
  user: User,
  { base, draft, keep, rolledBackTo }: Edit,
  live: ApplicationResource,
): Promise<ApplicationResource> {
  const changes = diffFields(live.spec, mergeSpecs(base.spec, draft.spec, live.spec, keep));
  if (changes.length === 0 || (!rolledBackTo && changes.some(({ after }) => after !== undefined))) return draft;
  const { uid = '', generation = 0 } = live.metadata;
  const note = await editNote(user, { uid, generation: generation + 1, rolledBackTo });
  return { ...draft, metadata: { ...draft.metadata, annotations: { ...draft.metadata.annotations, ...note } } };
}
