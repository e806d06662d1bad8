import { type ApplicationResource, applicationKind, diffFields, isTree } from '@berth/application';
import type { User } from '../access/user.ts';
import type { Edit } from './conflict.ts';
import type { Draft } from './draft.ts';
import { saveApplication } from './write.ts';

/** Whether `stored` has every value of `sent`. The API server adds defaults, and drops nulls. */
function contains(stored: unknown, sent: unknown): boolean {
  if (Array.isArray(sent)) {
    return (
      Array.isArray(stored) &&
      stored.length === sent.length &&
      sent.every((item, index) => contains(stored[index], item))
    );
  }
  if (!isTree(sent)) return sent === undefined || sent === null || stored === sent;
  return Object.entries(sent).every(([key, value]) => contains(isTree(stored) ? stored[key] : undefined, value));
}

const authored = ({ metadata: { labels = {}, annotations = {} }, spec }: ApplicationResource): object => ({
  labels,
  annotations,
  spec,
});

/** Whether the cluster already holds what a create or a save would write. It is for a write whose response was lost. */
export async function isSaved(user: User, { base, draft, keep }: Partial<Edit> & { draft: Draft }): Promise<boolean> {
  const live = await user.client.get(applicationKind, draft.metadata);
  if (!live) return false;
  if (!base) return contains(authored(live), authored(draft));
  const { before = live, after } = await saveApplication(
    user,
    { base, draft, keep, overwrite: true },
    { dryRun: true },
  );
  return diffFields(authored(before), authored(after)).length === 0;
}
