/** The extensions of images/postgres. patroni.cluster.test.ts compares them with the image. */
export const EXTENSIONS =
  `amcheck autoinc bloom btree_gin btree_gist citext cube dblink dict_int dict_xsyn earthdistance
  file_fdw fuzzystrmatch hstore insert_username intagg intarray isn lo ltree moddatetime pageinspect pg_buffercache
  pg_freespacemap pg_prewarm pg_stat_statements pg_surgery pg_trgm pg_visibility pg_walinspect pgcrypto pgrowlocks
  pgstattuple plpgsql postgres_fdw refint seg sslinfo tablefunc tcn tsm_system_rows tsm_system_time unaccent uuid-ossp
  vector xml2`.split(/\s+/);

/** Its libraries to preload that are no extension. */
export const MODULES = ['auth_delay', 'auto_explain', 'passwordcheck'];
