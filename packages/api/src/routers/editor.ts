import { type ApplicationResource, dnsLabel, objectName, specSchema } from '@berth/application';
import { z } from 'zod';
import type { User } from '../access/user.ts';
import { managedBy, readApplication, shownMetadata } from '../application/read.ts';
import { checkDraft, type Manifest, manifestInput } from '../editor/draft.ts';
import { imageIssues } from '../editor/images.ts';
import { isSaved } from '../editor/is-saved.ts';
import type { Winner } from '../editor/merge.ts';
import { type Review, review } from '../editor/review.ts';
import { testUrl, testWebhook } from '../editor/test-url.ts';
import { createApplication, saveApplication, type WriteMode, type Written } from '../editor/write.ts';
import { invalidFields } from '../errors.ts';
import type { Services } from '../services.ts';
import { type ApplicationRef, applicationRef, readerProcedure, userProcedure } from '../trpc.ts';

type Editor = Services & { user: User };

interface Change {
  base?: Manifest;
  draft: Manifest;
  overwrite?: boolean;
  seen?: string;
  keep?: Winner;
}

const change = z.object({
  base: manifestInput,
  draft: manifestInput,
  overwrite: z.boolean().optional(),
  seen: z.string().max(64).optional(),
  keep: z.enum(['mine', 'theirs']).optional(),
});

function write(
  { user, namespaces }: Editor,
  { base, draft: manifest, overwrite, seen, keep }: Change,
  mode: WriteMode,
): Promise<Written> {
  const draft = checkDraft(manifest);
  if (namespaces.length > 0 && !namespaces.includes(draft.metadata.namespace)) {
    throw invalidFields([{ path: 'metadata.namespace', message: "This Berth doesn't watch that namespace" }]);
  }
  const badImages = imageIssues(draft.spec, base?.spec);
  if (badImages.length > 0) throw invalidFields(badImages);
  if (!base) return createApplication(user, draft, mode);
  return saveApplication(user, { base: base as ApplicationResource, draft, overwrite, seen, keep }, mode);
}

export async function dryRunAndReview(editor: Editor, input: Change): Promise<Review> {
  return review(editor, await write(editor, input, { dryRun: true }));
}

export async function commit(editor: Editor, input: Change): Promise<ApplicationRef & { generation: number }> {
  await dryRunAndReview(editor, input);
  const { namespace = '', name, generation = 1 } = (await write(editor, input, { dryRun: false })).after.metadata;
  return { namespace, name, generation };
}

export const editorProcedures = {
  /** The one procedure that returns inline secrets. */
  edit: readerProcedure.query(async ({ ctx, input }) => {
    const { apiVersion, kind, metadata, spec } = await readApplication(ctx.user, input);
    const resource: ApplicationResource = { apiVersion, kind, metadata: shownMetadata(metadata), spec };
    return { resource, managedBy: managedBy(metadata) };
  }),

  review: userProcedure.input(change.partial({ base: true })).mutation(({ ctx, input }) => dryRunAndReview(ctx, input)),

  create: userProcedure.input(change.pick({ draft: true })).mutation(({ ctx, input }) => commit(ctx, input)),

  save: userProcedure.input(change).mutation(({ ctx, input }) => commit(ctx, input)),

  /** It writes nothing. As a mutation, it keeps the draft out of the URL. */
  isSaved: userProcedure
    .input(change.pick({ base: true, draft: true, keep: true }).partial({ base: true }))
    .mutation(({ ctx, input: { base, draft, keep } }) =>
      isSaved(ctx.user, { base: base as ApplicationResource | undefined, draft: checkDraft(draft), keep }),
    ),

  testUrl: userProcedure
    .input(
      z.object({
        namespace: dnsLabel,
        source: specSchema.shape.externalsecret.unwrap(),
        serviceAccountName: objectName.optional(),
      }),
    )
    .mutation(({ ctx, input }) => testUrl(ctx, input)),

  testWebhook: userProcedure
    .input(applicationRef.extend(specSchema.shape.notify.unwrap().shape))
    .mutation(({ ctx, input }) => testWebhook(ctx, input)),
};
