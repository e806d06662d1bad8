import { dnsLabel } from '@berth/application';
import { z } from 'zod';
import { rightTo } from '../access/rights.ts';
import { invalidFields } from '../errors.ts';
import { applicationRef, router, userProcedure } from '../trpc.ts';

export const volumeRouter = router({
  retained: userProcedure.query(async ({ ctx: { operator, user } }) => {
    const retained = operator.retainedVolumes();
    const namespaces = retained.map(({ namespace }) => namespace);
    const allowed = await user.namespacesAllowing('list', await user.namespacesAllowing('claims', namespaces));
    return retained.filter(({ namespace }) => allowed.has(namespace));
  }),

  purge: userProcedure
    .input(applicationRef.extend({ volume: dnsLabel, confirm: z.string() }))
    .mutation(async ({ ctx: { operator, user }, input: { confirm, ...ref } }) => {
      await user.require(rightTo('list', ref), { ...rightTo('claims', ref), verb: 'delete' });
      if (confirm !== ref.volume) throw invalidFields([{ path: 'confirm', message: `Type ${ref.volume} to confirm` }]);
      await operator.purgeVolume(user.client, ref);
    }),
});
