-- What Postgres runs with. A new session has the postmaster's view of all of it, as of one reload.
SELECT jsonb_build_object(
  'digest', current_setting('berth.parameters', true),
  'isStandby', pg_is_in_recovery(),
  'limits', jsonb_object_agg(name, setting) FILTER (WHERE context = 'postmaster' AND name LIKE 'max\_%'),
  -- Patroni changes the settings of recovery with the role, and ALTER SYSTEM is none of Berth's doing.
  'isPending', bool_or(pending_restart AND name !~ '^(recovery_target|hot_standby$)' AND lower(name) NOT IN (
    SELECT lower(name) FROM pg_file_settings WHERE sourcefile LIKE '%/postgresql.auto.conf' AND name IS NOT NULL)))
FROM pg_settings;
