import { z } from 'zod';

export const REQUEST_PHASES = ['Pending', 'Running', 'Succeeded', 'Failed', 'Refused'] as const;

export const requestSchema = z.strictObject({
  value: z.string().describe("The annotation's value."),
  phase: z.enum(REQUEST_PHASES).describe('It ends as Succeeded, as Failed, or as Refused if it never began.'),
  message: z.string().describe('What it waits for, what it is doing, or how it ended.'),
  result: z.string().optional().describe('What it made or acts on, such as a dump, a Job or a release.'),
});

export const requestsStatusSchema = z.record(
  z.string(),
  requestSchema.extend({
    earlier: z
      .array(requestSchema)
      .optional()
      .describe('The open and the last few ended requests before it, newest first.'),
  }),
);

export type RequestStatus = z.infer<typeof requestSchema>;
