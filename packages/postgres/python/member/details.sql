-- Three lines of JSON. It begins in the database postgres, where the agent has pg_stat_statements.
SELECT to_regclass('public.pg_stat_statements') IS NOT NULL
  AND current_setting('pg_stat_statements.max', true) IS NOT NULL AS tracked \gset
\if :tracked
SELECT coalesce(jsonb_agg(each), '[]') FROM (
  SELECT left(query, 10000) AS statement, calls, total_exec_time AS "totalMs", mean_exec_time AS "meanMs",
    max_exec_time AS "longestMs", rows
  FROM public.pg_stat_statements JOIN pg_database ON oid = dbid
  WHERE datname = :'database' AND userid <> 'postgres'::regrole AND query IS NOT NULL
  ORDER BY total_exec_time DESC LIMIT 10) each;
\else
SELECT 'null';
\endif

SELECT coalesce(jsonb_agg(each), '[]') FROM (
  SELECT pid, usename AS role, state, wait_event_type AS "waitsFor", query AS statement,
    extract(epoch FROM clock_timestamp() - coalesce(xact_start, query_start))::float AS seconds,
    CASE WHEN wait_event_type = 'Lock' THEN pg_blocking_pids(pid) ELSE '{}' END AS "blockedBy"
  FROM pg_stat_activity
  WHERE datname = :'database' AND backend_type = 'client backend' AND state <> 'idle'
  ORDER BY seconds DESC LIMIT 25) each;

-- From the catalog alone: pg_total_relation_size would wait behind the very lock that one is looking for.
\connect -reuse-previous=on :connection
SELECT coalesce(jsonb_agg(each), '[]') FROM (
  SELECT own.oid::regclass::text AS name, pg_stat_get_live_tuples(own.oid) AS "liveRows", own.reltuples AS "knownRows",
    sum(file.size) AS bytes, coalesce(sum(file.size) FILTER (WHERE part.relkind = 'i'), 0) AS "indexBytes"
  FROM pg_class own
  CROSS JOIN LATERAL (
    SELECT own.oid UNION ALL SELECT own.reltoastrelid UNION ALL SELECT indexrelid FROM pg_index WHERE indrelid = own.oid
  ) parts (oid)
  JOIN pg_class part ON part.oid = parts.oid
  -- A relation's files have 1 GiB each.
  CROSS JOIN LATERAL generate_series(0, part.relpages / 131072 + 8) segment
  CROSS JOIN LATERAL pg_stat_file(pg_relation_filepath(part.oid) || coalesce('.' || nullif(segment, 0), ''), true) file
  WHERE own.relkind IN ('r', 'm') AND own.oid >= 16384 AND own.relpersistence <> 't'
  GROUP BY own.oid, own.reltuples ORDER BY bytes DESC NULLS LAST LIMIT 10) each;
