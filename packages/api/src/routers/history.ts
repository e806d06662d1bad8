import {
  type ApplicationResource,
  contentOf,
  DEFAULT_ROLLBACK_PARTS,
  dnsLabel,
  isSameRelease,
  ROLLBACK_PARTS,
  TRIGGERS,
} from '@berth/application';
import { Refused, whyNoRelease } from '@berth/commands';
import { CURSOR, type EntryFilter, type RecoveredRevision } from '@berth/history';
import { z } from 'zod';
import { rightTo } from '../access/rights.ts';
import type { User } from '../access/user.ts';
import { readApplication, shownMetadata } from '../application/read.ts';
import type { Backend } from '../context.ts';
import { checkDraft } from '../editor/draft.ts';
import { review } from '../editor/review.ts';
import { saveApplication } from '../editor/write.ts';
import { ApiError } from '../errors.ts';
import { differingParts, planRollback } from '../releases/rollback.ts';
import { type ApplicationRef, readerProcedure, router, userProcedure } from '../trpc.ts';

const time = z.union([z.iso.datetime({ offset: true }), z.iso.date()]).transform((text) => new Date(text));

const filter = z.object({
  namespace: dnsLabel.optional(),
  name: dnsLabel.optional(),
  trigger: z.enum(TRIGGERS).optional(),
  outcome: z.enum(['changed', 'failed']).optional(),
  search: z.string().trim().max(200).optional(),
  from: time.optional(),
  to: time.optional(),
});

const page = filter.extend({
  cursor: z.string().regex(CURSOR, 'Use the nextCursor of the page before').nullish(),
  limit: z.int().min(1).max(200).default(50),
});

type Reader = Backend & { user: User };

/** The namespaces to read from; undefined for all. */
async function readableNamespaces(
  { user, history }: Reader,
  { namespace, name }: Partial<ApplicationRef>,
): Promise<string[] | undefined> {
  if (namespace) {
    await user.require(rightTo(name ? 'read' : 'list', { namespace, name }));
    return [namespace];
  }
  // An Application's name alone is looked up through the index of each namespace.
  if (!name && (await user.can(rightTo('list')))) return undefined;
  return [...(await user.namespacesAllowing('list', await history.namespaces()))];
}

async function scope(
  reader: Reader,
  ref: Partial<ApplicationRef>,
): Promise<Pick<EntryFilter, 'namespaces' | 'starts'>> {
  const namespaces = await readableNamespaces(reader, ref);
  return { namespaces, starts: namespaces && (await reader.starts.of(reader.user, namespaces)) };
}

const noSuchRevision = ({ name }: ApplicationRef): ApiError =>
  new ApiError('NOT_FOUND', `${name} has no such revision. It may have expired.`);

async function readRevisionAndLive(
  { user, history, starts }: Reader,
  input: ApplicationRef & { revision: number },
): Promise<{ revision: RecoveredRevision; live: ApplicationResource }> {
  const live = await readApplication(user, input);
  const revision = await history.recover(await starts.bound(user, input), input.revision, live.spec);
  if (!revision) throw noSuchRevision(input);
  return { revision, live };
}

const rollbackInput = z.object({
  revision: z.int(),
  parts: z.array(z.enum(ROLLBACK_PARTS)).default([...DEFAULT_ROLLBACK_PARTS]),
  keep: z.array(z.string().max(1000)).max(1000).default([]),
  /** The one that a dry run gave, so that no more is undone than was reviewed. */
  generation: z.int().optional(),
  dryRun: z.boolean().default(false),
});

export const historyRouter = router({
  list: userProcedure.input(page.prefault({})).query(async ({ ctx, input: { cursor, limit, ...input }, signal }) => {
    const scoped = { ...input, ...(await scope(ctx, input)) };
    return ctx.searches.run(() => ctx.history.list(scoped, { cursor: cursor ?? undefined, limit }), signal);
  }),

  chart: userProcedure
    .input(filter.extend({ range: z.enum(['1h', '24h', '7d', '30d']) }))
    .query(async ({ ctx, input, signal }) => {
      const scoped = { ...input, ...(await scope(ctx, input)) };
      return ctx.searches.run(() => ctx.history.chart(scoped, input.range), signal);
    }),

  revisions: readerProcedure.query(async ({ ctx, input }) =>
    ctx.history.revisions(await ctx.starts.bound(ctx.user, input)),
  ),

  undone: readerProcedure.query(async ({ ctx: { history, operator }, input }) => {
    const uid = operator.applications.get(input)?.metadata.uid;
    return (uid ? await history.undone(uid) : undefined) ?? null;
  }),

  compare: readerProcedure.input(z.object({ from: z.int(), to: z.int() })).query(async ({ ctx, input }) => {
    const comparison = await ctx.history.compare(await ctx.starts.bound(ctx.user, input), input);
    if (!comparison) throw noSuchRevision(input);
    return comparison;
  }),

  rollbackParts: readerProcedure.input(rollbackInput.pick({ revision: true })).query(async ({ ctx, input }) => {
    const { revision, live } = await readRevisionAndLive(ctx, input);
    return differingParts(revision, live.spec);
  }),

  rollback: readerProcedure.input(rollbackInput).mutation(async ({ ctx, input }) => {
    const { user } = ctx;
    await user.require(rightTo('edit', input));
    const { revision, live } = await readRevisionAndLive(ctx, input);
    const { generation } = live.metadata;
    if ((input.generation ?? generation) !== generation) {
      throw new ApiError('CONFLICT', `${input.name} has changed since that review. Review the rollback again.`);
    }
    const { spec, kept, target } = planRollback(revision, live, input);
    // It may end the suspension itself, or leave the release alone.
    const refusal = !isSameRelease(contentOf(spec), contentOf(live.spec)) && whyNoRelease({ ...live, spec });
    if (refusal && live.spec.suspend) throw new Refused(refusal);
    const base = { ...live, metadata: shownMetadata(live.metadata) };
    const edit = { base, draft: checkDraft({ ...base, spec }), rolledBackTo: target };
    const result = await review(ctx, await saveApplication(user, edit, { dryRun: true }));
    if (!input.dryRun) await saveApplication(user, edit, { dryRun: false });
    return { ...result, kept, target, generation };
  }),

  lastFetch: readerProcedure.query(async ({ ctx: { history, operator }, input }) => {
    const fetch = await history.lastFetch(input);
    const isOfThisApplication = fetch && fetch.uid === operator.applications.get(input)?.metadata.uid;
    return isOfThisApplication ? { at: fetch.at, outcome: fetch.outcome, message: fetch.message } : null;
  }),
});
