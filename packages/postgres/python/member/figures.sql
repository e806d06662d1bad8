SELECT jsonb_build_object(
  'connections', (SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'),
  'maxConnections', current_setting('max_connections')::int,
  'transactions', xact_commit + xact_rollback,
  'blocksHit', blks_hit,
  'blocksRead', blks_read,
  'lagBytes', (SELECT greatest(0, max(pg_current_wal_lsn() - replay_lsn)) FROM pg_stat_replication),
  'lagSeconds', (SELECT coalesce(round(extract(epoch FROM max(replay_lag)), 3), 0) FROM pg_stat_replication))
FROM pg_stat_database WHERE datname = :'database' AND NOT pg_is_in_recovery();
