import { configSecretName } from '@berth/application';
import { configure } from '@berth/commands';
import { kinds } from '@berth/kube';
import { z } from 'zod';
import { answerOf, ask } from '../application/ask.ts';
import { readApplication } from '../application/read.ts';
import { ApiError } from '../errors.ts';
import { applicationRef, readerProcedure, router, userProcedure } from '../trpc.ts';

export const configRouter = router({
  /** null removes a variable. */
  set: userProcedure
    .input(applicationRef.extend({ variables: z.record(z.string(), z.string().nullable()) }))
    .mutation(async ({ ctx, input }) => answerOf(await ask(ctx.user, input, configure, input))),

  /** It writes nothing. As a mutation, its answer is in no cache. */
  reveal: readerProcedure
    .input(z.object({ variable: z.string().max(253) }))
    .mutation(async ({ ctx: { user }, input }) => {
      const ref = {
        namespace: input.namespace,
        name: configSecretName(input.name, (await readApplication(user, input)).spec),
      };
      await user.require({ verb: 'get', resource: 'secrets', ...ref });
      const { data = {} } = (await user.client.get(kinds.secret, ref)) ?? {};
      if (!Object.hasOwn(data, input.variable))
        throw new ApiError('NOT_FOUND', `The Secret ${ref.name} has no such variable.`);
      return { value: Buffer.from(data[input.variable] ?? '', 'base64').toString() };
    }),
});
