import { z } from 'zod';
import { copyData, copyRequest, copyTarget } from '../database/copy.ts';
import { databaseFigures } from '../database/figures.ts';
import { lastSpec } from '../database/last-spec.ts';
import { ApiError, invalidFields } from '../errors.ts';
import { applicationRef, readerProcedure, router, userProcedure } from '../trpc.ts';
import { commit } from './editor.ts';

export const databaseRouter = router({
  retained: userProcedure.query(async ({ ctx: { operator, user } }) => {
    const retained = operator.retained();
    const namespaces = retained.map(({ namespace }) => namespace);
    const allowed = await user.namespacesAllowing('list', await user.namespacesAllowing('claims', namespaces));
    return retained.filter(({ namespace }) => allowed.has(namespace));
  }),

  lastSpec: readerProcedure.query(({ ctx, input }) => lastSpec(ctx, input)),

  figures: readerProcedure.query(({ ctx, input }) => databaseFigures(ctx, input)),

  copyTarget: readerProcedure.query(({ ctx, input }) => copyTarget(ctx, input)),

  copy: userProcedure
    .input(copyRequest)
    .mutation(({ ctx, input }) =>
      copyData(ctx, input, (draft) => commit(ctx, { draft, annotations: draft.metadata.annotations })),
    ),

  purge: userProcedure
    .input(applicationRef.extend({ confirm: z.string() }))
    .mutation(async ({ ctx: { operator, user }, input: { namespace, name, confirm } }) => {
      // Check all rights first: a partial purge leaves a database that can't start.
      await user.require(...operator.purgeRights(namespace));
      if (confirm !== name) throw invalidFields([{ path: 'confirm', message: `Type ${name} to confirm` }]);
      if (!operator.retained().some((each) => each.namespace === namespace && each.name === name)) {
        throw new ApiError('CONFLICT', `${name} has no retained database. A database in use can't be purged.`);
      }
      await operator.purge(user.client, { namespace, name });
    }),
});
