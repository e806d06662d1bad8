\set poolers 0
SELECT to_regclass('public.pg_stat_statements') IS NOT NULL
  AND current_setting('pg_stat_statements.max', true) IS NOT NULL AS tracked \gset
\if :tracked
-- The transactions with which PgBouncer hands a connection from one client to the next.
SELECT coalesce(sum(calls), 0) AS poolers FROM public.pg_stat_statements JOIN pg_database ON oid = dbid
WHERE datname = :'database' AND (query = 'DISCARD ALL' OR query LIKE 'SET application_name=%') \gset
\endif

SELECT jsonb_build_object(
  'connections', (SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'),
  'maxConnections', current_setting('max_connections')::int,
  'transactions', xact_commit + xact_rollback,
  'poolerTransactions', :poolers,
  'blocksHit', blks_hit,
  'blocksRead', blks_read,
  'lagBytes', (SELECT greatest(0, max(pg_current_wal_lsn() - replay_lsn)) FROM pg_stat_replication),
  'lagSeconds', (SELECT coalesce(round(extract(epoch FROM max(replay_lag)), 3), 0) FROM pg_stat_replication))
FROM pg_stat_database WHERE datname = :'database' AND NOT pg_is_in_recovery();
