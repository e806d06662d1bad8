import { dnsLabel, HEALTH_STATES, type HealthState } from '@berth/application';
import { z } from 'zod';
import type { Row } from './row.ts';

export const listQuery = z.object({
  search: z.string().max(200).optional(),
  namespace: dnsLabel.optional(),
  health: z.array(z.enum(HEALTH_STATES)).optional(),
  database: z.boolean().optional(),
  sort: z.enum(['name', 'namespace', 'health', 'replicas', 'age']).default('name'),
  order: z.enum(['asc', 'desc']).default('asc'),
  /** An offset. */
  cursor: z.int().min(0).nullish(),
  limit: z.int().min(1).max(500).default(100),
});

export type ListQuery = z.infer<typeof listQuery>;

export interface ListPage {
  items: Row[];
  /** How many match. */
  total: number;
  /** How many match in each state, before the filter on health. */
  counts: Record<HealthState, number>;
  /** How many the user may see. */
  visible: number;
  nextCursor?: number;
}
