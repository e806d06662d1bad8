import { z } from 'zod';

/** What locate_dump.py found. `bytes` is the room that the restored database needs. */
export const FoundDump = z.object({ backup: z.string(), bytes: z.number() });
export type FoundDump = z.infer<typeof FoundDump>;

/** The termination message of a Job that loads a dump into a candidate. */
export const Loaded = z.object({
  /** Whole sentences on what a user should know. They follow "Restored …." in the status. */
  text: z.string().optional(),
  /** One line for each thing that was left out, or made in another's place. */
  leftOut: z.array(z.string()).optional(),
});
export type Loaded = z.infer<typeof Loaded>;
