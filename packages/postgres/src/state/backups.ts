import { GROUP } from '@berth/application';
import { z } from 'zod';
import type { Format } from './stored.ts';

const [text, list] = [z.string().optional(), z.array(z.string()).optional()];

const schema = z.strictObject({
  available: list,
  lastSuccess: text,
  lastFailure: text,
  failure: text,
  leftOut: list,
  /** The request whose Job was created last. It outlasts that Job. */
  handled: text,
  /** Dumps that were deleted by name. The last backup's Job still lists them. */
  discarded: list,
});

export type BackupRecord = z.infer<typeof schema>;

/** On the backup claim, so that it outlives the Jobs and the Application. */
export const BACKUPS: Format<BackupRecord> = { annotation: `${GROUP}/backups`, schema, migrations: [] };
