-- What a restore needs and pg_dump leaves out, as one JSON object.
WITH this AS (SELECT * FROM pg_database WHERE datname = current_database()),
  roles AS (SELECT * FROM pg_authid WHERE rolname !~ '^(pg_.*|postgres|replicator|berth_restore|berth_loaded)$')
SELECT jsonb_build_object(
  'identity', (SELECT system_identifier FROM pg_control_system()) || '/' || this.oid,
  'bytes', pg_database_size(this.oid),
  'owner', pg_get_userbyid(datdba),
  'roles', ARRAY(SELECT to_jsonb(roles) - 'oid' FROM roles),
  'memberships', ARRAY(
    SELECT to_jsonb(m) || jsonb_build_object('role', pg_get_userbyid(roleid), 'member', pg_get_userbyid(member))
    FROM pg_auth_members m WHERE member IN (SELECT oid FROM roles)),
  'settings', ARRAY(
    SELECT jsonb_build_object('role', rolname, 'everywhere', setdatabase = 0, 'config', setconfig)
    FROM pg_db_role_setting LEFT JOIN roles ON roles.oid = setrole
    WHERE setdatabase IN (0, this.oid) AND (rolname IS NOT NULL OR (setrole, setdatabase) = (0, this.oid))),
  'grants', ARRAY(
    SELECT jsonb_build_object('role', rolname, 'privilege', privilege_type, 'grantable', is_grantable)
    FROM aclexplode(coalesce(datacl, acldefault('d', datdba))) LEFT JOIN pg_roles ON pg_roles.oid = grantee),
  'extensionOwners', (SELECT jsonb_object_agg(oid::text, pg_get_userbyid(extowner)) FROM pg_extension),
  -- Functions and types that only a superuser can create, as "catalog OID". 16384 is the first OID of a user's object.
  'superuserOnly', ARRAY(
    SELECT p.tableoid || ' ' || p.oid FROM pg_proc p JOIN pg_language l ON l.oid = prolang
    WHERE p.oid >= 16384 AND CASE prokind
      WHEN 'a' THEN EXISTS (SELECT FROM pg_aggregate WHERE aggfnoid = p.oid AND 'internal'::regtype IN (aggtranstype, aggmtranstype))
      ELSE NOT lanpltrusted OR proleakproof OR prosupport <> 0 OR EXISTS (
        SELECT FROM unnest(proconfig) setting WHERE lower(split_part(setting, '=', 1)) NOT IN (
          SELECT lower(name) FROM pg_settings WHERE context = 'user' UNION SELECT 'role'))
      END
    UNION ALL
    SELECT tableoid || ' ' || oid FROM pg_type
    WHERE oid >= 16384 AND (typtype = 'b' OR oid IN (SELECT rngtypid FROM pg_range WHERE rngcanonical <> 0))))
FROM this;
