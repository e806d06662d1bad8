import { z } from 'zod';
import { deletionPolicy, objectName, volumeSize } from './common.ts';

export const DEFAULT_REDIS_IMAGE = 'valkey/valkey:8.1';

const redisLongSchema = z.strictObject({
  memory: volumeSize.optional().describe('How much data it may hold. Default: 256Mi.'),
  disksize: volumeSize.optional().describe('The size of its volume. It can only grow. Default: 1Gi.'),
  cache: z.boolean().optional().describe('true: evict the least used keys, and store nothing on disk. Default: false.'),
  storageClassName: objectName.optional().describe("Its volume's class. It can't change. Default: the cluster's."),
  image: z.string().min(1).optional().describe(`An image of Valkey. Default: ${DEFAULT_REDIS_IMAGE}.`),
  deletionPolicy: deletionPolicy
    .optional()
    .describe('What happens to its volume when the Application itself is deleted. Default: Retain.'),
});

export const redisSchema = z.union([z.boolean(), redisLongSchema], 'Use true, false or an object');

export const redisStatusSchema = z.strictObject({
  host: z.string().describe('Its Service.'),
  secretName: z.string().describe('The Secret with REDIS_URL.'),
});

export type RedisLong = z.infer<typeof redisLongSchema>;
