-- Makes one login of `roles` match the spec. It runs in the app's database, as the superuser.
\getenv role ROLE
\getenv password ROLE_PASSWORD
\getenv owner OWNER
BEGIN;
SELECT format('CREATE ROLE %I IN ROLE berth_roles', :'role')
WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = :'role') \gexec
ALTER ROLE :"role" LOGIN :createdb PASSWORD :'password' VALID UNTIL 'infinity';
ALTER ROLE :"role" IN DATABASE :"DBNAME" SET default_transaction_read_only = :read_only;
GRANT CONNECT ON DATABASE :"DBNAME" TO :"role";

-- Not pg_read_all_data, which also shows every role's password hash.
ALTER DEFAULT PRIVILEGES FOR ROLE :"owner" GRANT USAGE ON SCHEMAS TO :"role";
ALTER DEFAULT PRIVILEGES FOR ROLE :"owner" REVOKE ALL ON TABLES FROM :"role";
ALTER DEFAULT PRIVILEGES FOR ROLE :"owner" REVOKE ALL ON SEQUENCES FROM :"role";
ALTER DEFAULT PRIVILEGES FOR ROLE :"owner" GRANT :tables ON TABLES TO :"role";
ALTER DEFAULT PRIVILEGES FOR ROLE :"owner" GRANT :sequences ON SEQUENCES TO :"role";
SELECT format('GRANT USAGE ON SCHEMA %I TO %I', nspname, :'role')
FROM pg_namespace WHERE pg_get_userbyid(nspowner) IN (:'owner', 'pg_database_owner') \gexec
SELECT format('REVOKE ALL ON %1$s FROM %2$I CASCADE; GRANT %3$s ON %1$s TO %2$I', oid::regclass, :'role',
  CASE relkind WHEN 'S' THEN :'sequences' ELSE :'tables' END)
FROM pg_class
WHERE pg_get_userbyid(relowner) = :'owner' AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND relpersistence <> 't' \gexec
COMMIT;
