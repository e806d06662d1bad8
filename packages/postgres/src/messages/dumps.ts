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

/** The termination message of backup.py, beside the list of dumps. `leftOut` has the server's other databases. */
export const BackedUp = z.object({ leftOut: z.array(z.string()).optional() });
export type BackedUp = z.infer<typeof BackedUp>;

export const DumpRole = z.object({
  rolname: z.string(),
  rolsuper: z.boolean(),
  rolinherit: z.boolean(),
  rolcreatedb: z.boolean(),
  rolcreaterole: z.boolean(),
  rolbypassrls: z.boolean(),
  rolcanlogin: z.boolean(),
  rolconnlimit: z.int(),
  rolpassword: z.string().nullable(),
  rolvaliduntil: z.string().nullable(),
});

export const DumpMembership = z.object({
  role: z.string(),
  member: z.string(),
  admin_option: z.boolean(),
  /** These two came with Postgres 16. */
  inherit_option: z.boolean().optional(),
  set_option: z.boolean().optional(),
});

export const DumpSetting = z.object({
  role: z.string().nullable(),
  everywhere: z.boolean(),
  config: z.array(z.string()),
});

export const DumpGrant = z.object({ role: z.string().nullable(), privilege: z.string(), grantable: z.boolean() });

/** NAME.json beside a dump, from metadata.sql. Older dumps lack some of it, or all. */
export const DumpMetadata = z
  .object({
    /** The server's system identifier and the database's OID. A restore changes it. */
    identity: z.string(),
    /** The system identifier of the database's first generation. */
    lineage: z.string(),
    bytes: z.int(),
    owner: z.string(),
    roles: z.array(DumpRole),
    memberships: z.array(DumpMembership),
    settings: z.array(DumpSetting),
    grants: z.array(DumpGrant),
    extensionOwners: z.record(z.string(), z.string()),
    superuserOnly: z.array(z.string()),
  })
  .partial();
