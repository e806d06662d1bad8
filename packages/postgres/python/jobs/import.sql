-- What an import does around the dump's own statements. 16384 is the first OID of a user's object.

-- step: has-tables
SELECT count(*) FROM pg_class c WHERE oid >= 16384 AND relkind IN ('r', 'p', 'm', 'f') AND relpersistence <> 't'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')

-- step: guard
-- The app's role could run these, but they are for the source's roles and subscribers. An extension's script may.
CREATE SCHEMA berth_import;
CREATE FUNCTION berth_import.refuse() RETURNS event_trigger LANGUAGE plpgsql SET search_path = pg_catalog AS $$ BEGIN
  IF NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
    RAISE feature_not_supported USING MESSAGE = 'it belongs to the source''s server';
  END IF;
END $$;
CREATE EVENT TRIGGER berth_import ON ddl_command_start
WHEN TAG IN ('GRANT', 'REVOKE', 'ALTER DEFAULT PRIVILEGES', 'CREATE PUBLICATION', 'CREATE SUBSCRIPTION')
EXECUTE FUNCTION berth_import.refuse();
ALTER EVENT TRIGGER berth_import ENABLE ALWAYS;

-- step: check-text
-- COPY doesn't check text that is declared as SQL_ASCII. convert_to does.
SET search_path = pg_catalog;
SELECT format('DO %L', format(
  'BEGIN PERFORM count(convert_to(ROW(%s)::text, getdatabaseencoding())) FROM ONLY %s;
  EXCEPTION WHEN character_not_in_repertoire THEN RAISE USING MESSAGE = %L; END',
  string_agg(quote_ident(attname), ', '), attrelid::regclass, 'invalid text in ' || attrelid::regclass))
FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
WHERE attrelid >= 16384 AND relkind = 'r' AND attnum > 0 AND NOT attisdropped AND atttypid <> 'bytea'::regtype
GROUP BY attrelid \gexec

-- step: policies-for-others
SELECT format('The policy %I on %s is not for the app''s role, and that table forces row-level security.'
  ' If the app needs it, run ALTER POLICY %1$I ON %2$s TO CURRENT_USER.', polname, polrelid::regclass)
FROM pg_policy JOIN pg_class c ON c.oid = polrelid
WHERE relrowsecurity AND relforcerowsecurity AND NOT polroles && ARRAY[0::oid, relowner]

-- step: schemas-off-the-path
-- Heroku and Supabase put theirs on the path in ways that no dump shows.
SELECT DISTINCT quote_ident(nspname) FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace
WHERE extrelocatable AND extname <> 'pg_stat_statements' AND nspname <> ALL (current_schemas(true)) ORDER BY 1

-- step: collation
SELECT coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale', datcollate)
FROM pg_database d WHERE datname = current_database()

-- step: module-names
-- Their settings may be for a superuser only, which doesn't show until they are loaded.
SELECT name::text FROM pg_available_extensions
UNION SELECT split_part(pg_ls_dir(setting), '.', 1) FROM pg_config WHERE name = 'PKGLIBDIR'

-- step: extensions
SELECT name || CASE WHEN trusted THEN ' trusted' ELSE '' END
FROM pg_available_extensions JOIN pg_available_extension_versions USING (name) WHERE version = default_version
