import { type ApplicationResource, dnsLabel, objectName, specSchema } from '@berth/application';
import { z } from 'zod';
import type { User } from '../access/user.ts';
import { managedBy, readApplication, shownMetadata } from '../application/read.ts';
import { checkDraft, type Manifest, manifestInput } from '../editor/draft.ts';
import { imageIssues } from '../editor/images.ts';
import { isSaved } from '../editor/is-saved.ts';
import type { Winner } from '../editor/merge.ts';
import { type Review, review } from '../editor/review.ts';
import { reviewSecrets, type Secrets, secretNames, secretsInput, writeSecrets } from '../editor/secrets.ts';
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
  secrets?: Secrets;
  /** Of a copy: its annotation for kubectl, which no draft may have. */
  annotations?: Record<string, string>;
}

const change = z.object({
  base: manifestInput,
  draft: manifestInput,
  overwrite: z.boolean().optional(),
  seen: z.string().max(64).optional(),
  keep: z.enum(['mine', 'theirs']).optional(),
  secrets: secretsInput.optional(),
});

function write(
  { user, namespaces }: Editor,
  { base, draft: manifest, overwrite, seen, keep, annotations }: Change,
  mode: WriteMode,
): Promise<Written> {
  const draft = checkDraft(manifest);
  if (namespaces.length > 0 && !namespaces.includes(draft.metadata.namespace)) {
    throw invalidFields([{ path: 'metadata.namespace', message: "This Berth doesn't watch that namespace" }]);
  }
  const badImages = imageIssues(draft.spec, base?.spec);
  if (badImages.length > 0) throw invalidFields(badImages);
  if (!base)
    return createApplication(
      user,
      annotations ? { ...draft, metadata: { ...draft.metadata, annotations } } : draft,
      mode,
    );
  return saveApplication(user, { base: base as ApplicationResource, draft, overwrite, seen, keep }, mode);
}

async function dryRunAndReview(editor: Editor, input: Change): Promise<{ shown: Review; after: ApplicationResource }> {
  const [written, { secrets = {} }] = [await write(editor, input, { dryRun: true }), input];
  const [plain, more] = await Promise.all([review(editor, written), reviewSecrets(editor.user, written, secrets)]);
  const { registry } = secretNames(written.after, secrets);
  // That Secret is missing only until the save.
  const warnings = [...plain.warnings.filter((each) => !registry || !each.includes(registry)), ...more.warnings];
  return { shown: { ...plain, effects: [...plain.effects, ...more.effects], warnings }, after: written.after };
}

export async function commit(editor: Editor, input: Change): Promise<ApplicationRef & { generation: number }> {
  await writeSecrets(editor.user, (await dryRunAndReview(editor, input)).after, input.secrets ?? {});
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

  review: userProcedure
    .input(change.partial({ base: true }))
    .mutation(async ({ ctx, input }) => (await dryRunAndReview(ctx, input)).shown),

  create: userProcedure
    .input(change.pick({ draft: true, secrets: true }))
    .mutation(({ ctx, input }) => commit(ctx, input)),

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
