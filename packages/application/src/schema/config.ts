import { z } from 'zod';
import { objectName } from './common.ts';

export const configSchema = z.union(
  [
    z.boolean(),
    z.strictObject({
      secretName: objectName.optional().describe('The Secret to take them from. Default: <app>-config.'),
    }),
  ],
  'Use true, false or an object',
);

export const configStatusSchema = z.strictObject({
  secretName: z.string().describe('The Secret that the variables come from.'),
  observedVersion: z.string().optional().describe('Its resourceVersion that this status is about.'),
  snapshot: z.string().optional().describe("The immutable Secret with the newest release's variables."),
  names: z.array(z.string()).optional().describe('Their names.'),
});
