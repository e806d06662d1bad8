import { contentOf, isSameRelease, KEPT_RELEASES, withRelease } from '@berth/application';
import { z } from 'zod';
import { rightTo } from '../access/rights.ts';
import { readApplication, shownMetadata } from '../application/read.ts';
import { checkDraft } from '../editor/draft.ts';
import { review } from '../editor/review.ts';
import { saveApplication } from '../editor/write.ts';
import { ApiError } from '../errors.ts';
import { keptReleases, summarizeReleases } from '../releases/releases.ts';
import { readerProcedure, router } from '../trpc.ts';

const rollbackInput = z.object({
  release: z.int(),
  /** Those that a dry run gave, so that no more is undone than was reviewed. */
  uid: z.string().max(64).optional(),
  generation: z.int().optional(),
  dryRun: z.boolean().default(false),
});

export const releaseRouter = router({
  list: readerProcedure.query(async ({ ctx, input }) => {
    const live = await readApplication(ctx.user, input);
    return summarizeReleases(await keptReleases(ctx.client, live), live.spec);
  }),

  rollback: readerProcedure.input(rollbackInput).mutation(async ({ ctx, input }) => {
    const { user } = ctx;
    await user.require(rightTo('edit', input));
    const live = await readApplication(user, input);
    const { name, uid, generation } = live.metadata;
    if ((input.uid ?? uid) !== uid || (input.generation ?? generation) !== generation) {
      throw new ApiError('CONFLICT', `${name} has changed since that review. Review the rollback again.`);
    }
    const target = `release ${input.release}`;
    const { content } = (await keptReleases(ctx.client, live)).find(({ number }) => number === input.release) ?? {};
    if (!content) throw new ApiError('NOT_FOUND', `${name} has no ${target}. The last ${KEPT_RELEASES} are kept.`);
    if (isSameRelease(content, contentOf(live.spec))) {
      throw new ApiError('BAD_REQUEST', `Nothing would change: the spec is that of ${target}.`);
    }
    const base = { ...live, metadata: shownMetadata(live.metadata) };
    const edit = { base, draft: checkDraft({ ...base, spec: withRelease(live.spec, content) }), rolledBackTo: target };
    const result = await review(ctx, await saveApplication(user, edit, { dryRun: true }));
    if (!input.dryRun) await saveApplication(user, edit, { dryRun: false });
    return { ...result, target, uid, generation };
  }),
});
