import { dnsLabel, health, LABELS, maskLiterals, maskSpec, whyBlocked } from '@berth/application';
import { summarizePod } from '@berth/inspect';
import { kinds } from '@berth/kube';
import { z } from 'zod';
import { actionRequest, requestAction } from '../application/act.ts';
import { deleteApplication } from '../application/delete.ts';
import { readEvents } from '../application/events.ts';
import { managedBy, readApplication, shownMetadata } from '../application/read.ts';
import { patchApplication, resumeApplication, scaleProcess } from '../editor/write.ts';
import { listQuery } from '../list/list.ts';
import { followLog, logQuery } from '../logs/logs.ts';
import { logSearch, searchLog } from '../logs/search.ts';
import { applicationRef, readerProcedure, router, userProcedure } from '../trpc.ts';
import { editorProcedures } from './editor.ts';

const onApplication = userProcedure.input(applicationRef);

const scaleInput = z.object({ replicas: z.int32().min(0), process: dnsLabel.optional() });

export const applicationRouter = router({
  ...editorProcedures,

  list: userProcedure.input(listQuery.prefault({})).query(({ ctx, input }) => ctx.pages.read(ctx.user, input)),

  get: readerProcedure.query(async ({ ctx, input }) => {
    const resource = await readApplication(ctx.user, input);
    return {
      resource: {
        ...resource,
        metadata: maskLiterals(shownMetadata(resource.metadata)),
        spec: maskSpec(resource.spec),
      },
      health: health(resource),
      managedBy: managedBy(resource.metadata),
    };
  }),

  pods: readerProcedure.query(async ({ ctx, input: { namespace, name } }) => {
    const pods = await ctx.user.client.list(kinds.pod, { namespace, labelSelector: `${LABELS.application}=${name}` });
    return pods.map(summarizePod).sort((a, b) => a.component.localeCompare(b.component));
  }),

  events: readerProcedure.query(({ ctx, input }) => readEvents(ctx.user.client, input, ctx.operator.objectsOf(input))),

  logs: readerProcedure.input(logQuery).query(({ ctx, input, signal }) => followLog(ctx, input, signal)),

  searchLog: readerProcedure.input(logSearch).query(({ ctx, input, signal }) => searchLog(ctx.user, input, signal)),

  scale: onApplication.input(scaleInput).mutation(async ({ ctx, input: { process, replicas, ...ref } }) => {
    const scaled = process
      ? await scaleProcess(ctx.user, ref, { process, replicas })
      : await patchApplication(ctx.user, ref, { spec: { replicas } });
    const { autoscaler } = (process ? scaled.status?.processes?.[process] : scaled.status) ?? {};
    return { waits: whyBlocked(scaled) ?? (autoscaler && `The autoscaler ${autoscaler} sets the number of pods.`) };
  }),

  suspend: onApplication.input(z.object({ suspend: z.boolean() })).mutation(async ({ ctx, input }) => {
    if (input.suspend) await patchApplication(ctx.user, input, { spec: { suspend: true } });
    else await resumeApplication(ctx.user, input);
  }),

  act: onApplication.input(actionRequest).mutation(async ({ ctx, input }) => ({
    waits: whyBlocked(await requestAction(ctx.user, input)),
  })),

  delete: onApplication
    .input(z.object({ uid: z.string().max(64).optional(), generation: z.int().optional() }))
    .mutation(({ ctx, input }) => deleteApplication(ctx, input)),
});
