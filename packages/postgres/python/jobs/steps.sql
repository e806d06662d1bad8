-- What the superuser does in the app's database, between the parts of a restore. 16384 is the first OID of a user's object.

-- step: lend
-- Only a superuser can give an object to a role that may not create it in that schema.
SELECT format('GRANT ALL ON SCHEMA %I TO %I', nspname, rolname) FROM pg_namespace, pg_roles
WHERE nspname !~ '^(pg_|information_schema$)' AND pg_roles.oid >= 16384 AND pg_roles.oid <> nspowner
  AND pg_has_role('berth_restore', pg_roles.oid, 'MEMBER') \gexec
SELECT format('GRANT USAGE ON FOREIGN SERVER %I TO berth_restore', srvname) FROM pg_foreign_server \gexec

-- step: take-back
SELECT DISTINCT format('REVOKE ALL ON SCHEMA %I FROM %s', nspname, grantee::regrole) FROM pg_namespace, aclexplode(nspacl)
WHERE grantee >= 16384 AND grantee <> nspowner \gexec
SELECT format('REVOKE USAGE ON FOREIGN SERVER %I FROM berth_restore', srvname) FROM pg_foreign_server
WHERE srvowner <> 'berth_restore'::regrole \gexec

-- step: before-rows
-- Rows passed their checks when they were written. A check that reads the clock or other rows may fail now.
UPDATE pg_class SET relchecks = 0 WHERE relchecks > 0 AND oid >= 16384;
UPDATE pg_constraint SET contype = 't' WHERE contype = 'c' AND contypid >= 16384;
-- pg_restore empties the search path, which breaks functions that call others by their bare names.
UPDATE pg_proc SET proconfig = array_append(proconfig, 'search_path=berth_restore, ' || (
  SELECT string_agg(quote_ident(nspname), ', ' ORDER BY nspname <> 'public') FROM pg_namespace WHERE nspname !~ '^pg_'))
WHERE oid >= 16384 AND prokind = 'f' AND prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))
  AND NOT EXISTS (SELECT FROM unnest(proconfig) setting WHERE setting LIKE 'search\_path=%');

-- step: after-rows
UPDATE pg_class SET relchecks = checks
FROM (SELECT conrelid, count(*) AS checks FROM pg_constraint WHERE contype = 'c' GROUP BY 1) counted WHERE oid = conrelid;
UPDATE pg_constraint SET contype = 'c' WHERE contype = 't' AND contypid >= 16384;

-- step: finish
UPDATE pg_proc SET proconfig = nullif(proconfig[:cardinality(proconfig) - 1], '{}')
WHERE proconfig[cardinality(proconfig)] LIKE 'search\_path=berth\_restore, %';
-- No function of the dump runs as a superuser for whoever calls it.
SELECT format('ALTER ROUTINE %s OWNER TO berth_restore', p.oid::regprocedure) FROM pg_proc p JOIN pg_roles r ON r.oid = proowner
WHERE prosecdef AND rolsuper AND p.oid >= 16384
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = p.tableoid AND objid = p.oid AND deptype = 'e') \gexec
SELECT DISTINCT format('GRANT SET ON PARAMETER %I TO berth_restore', split_part(setting, '=', 1)) FROM pg_proc, unnest(proconfig) setting
WHERE proowner = 'berth_restore'::regrole AND split_part(setting, '=', 1) NOT IN (SELECT name FROM pg_settings WHERE context = 'user') \gexec
