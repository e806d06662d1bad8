import * as fc from 'fast-check';

const ROLES = ['analyst', 'Odd "Name"', 'ci'];
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/**
 * Each adds one kind of thing to the schema `s`, in which the app's role has the table `t`. `role` is another role.
 * They run as the superuser, and `app` wraps what the app's role does.
 */
const FEATURES = {
  'an untrusted extension': () => 'CREATE EXTENSION IF NOT EXISTS pg_stat_statements',
  'a trusted extension': ({ app, s }) =>
    app(
      `CREATE EXTENSION IF NOT EXISTS citext SCHEMA public; CREATE TABLE ${s}.mail (a public.citext UNIQUE); INSERT INTO ${s}.mail VALUES ('A@b')`,
    ),
  'a policy': ({ app, s, role }) =>
    app(`ALTER TABLE ${s}.t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; CREATE POLICY own ON ${s}.t TO CURRENT_USER USING (true);
      CREATE POLICY odd ON ${s}.t TO ${role} USING (id % 2 = 1)`),
  grants: ({ app, s, role }) =>
    app(`GRANT USAGE ON SCHEMA ${s} TO ${role}; GRANT SELECT, UPDATE (note) ON ${s}.t TO ${role}`),
  'a grant passed on': ({ app, s, role }) =>
    `${app(`CREATE TABLE ${s}.shared (); GRANT USAGE ON SCHEMA ${s} TO ${role}; GRANT SELECT ON ${s}.shared TO ${role} WITH GRANT OPTION`)};
      SET ROLE ${role}; GRANT SELECT ON ${s}.shared TO PUBLIC; RESET ROLE`,
  'default privileges': ({ app, s, role }) =>
    app(`ALTER DEFAULT PRIVILEGES IN SCHEMA ${s} GRANT SELECT ON TABLES TO ${role}`),
  "another role's table": ({ s, role }) =>
    `CREATE TABLE ${s}.theirs (id serial PRIMARY KEY, t int REFERENCES ${s}.t); INSERT INTO ${s}.theirs (t) VALUES (1); ALTER TABLE ${s}.theirs OWNER TO ${role}`,
  "the superuser's table and view": ({ s, role }) =>
    `CREATE TABLE ${s}.audit AS SELECT 1 AS n; CREATE VIEW ${s}.seen AS TABLE ${s}.t; GRANT SELECT ON ${s}.audit, ${s}.seen TO ${role}`,
  "the superuser's definer function": ({ s }) =>
    `CREATE FUNCTION ${s}.who() RETURNS name SECURITY DEFINER LANGUAGE sql SET log_statement = 'all' AS 'SELECT current_user'`,
  'an internal function': ({ s, role }) =>
    `CREATE FUNCTION ${s}.size(text) RETURNS int LANGUAGE internal IMMUTABLE LEAKPROOF AS 'textlen'; ALTER FUNCTION ${s}.size OWNER TO ${role};
      CREATE INDEX ON ${s}.t (${s}.size(note))`,
  'a base type': ({ s }) =>
    `CREATE TYPE ${s}.code; CREATE FUNCTION ${s}.code_in(cstring) RETURNS ${s}.code LANGUAGE internal IMMUTABLE STRICT AS 'int4in';
      CREATE FUNCTION ${s}.code_out(${s}.code) RETURNS cstring LANGUAGE internal IMMUTABLE STRICT AS 'int4out';
      CREATE TYPE ${s}.code (INPUT = ${s}.code_in, OUTPUT = ${s}.code_out, LIKE = int4); CREATE CAST (${s}.code AS int4) WITHOUT FUNCTION;
      CREATE TABLE ${s}.codes AS SELECT '7'::${s}.code AS code`,
  'an event trigger': ({ s, n }) =>
    `CREATE FUNCTION ${s}.on_drop() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
      CREATE EVENT TRIGGER on_drop_${n} ON sql_drop EXECUTE FUNCTION ${s}.on_drop(); COMMENT ON EVENT TRIGGER on_drop_${n} IS 'kept'`,
  'a foreign table': ({ s, n, role }) =>
    `CREATE FOREIGN DATA WRAPPER w${n}; CREATE SERVER v${n} FOREIGN DATA WRAPPER w${n}; GRANT USAGE ON FOREIGN SERVER v${n} TO ${role};
      CREATE USER MAPPING FOR ${role} SERVER v${n} OPTIONS (a 'b'); CREATE FOREIGN TABLE ${s}.far (a int) SERVER v${n}`,
  publications: ({ app, s, n }) =>
    `CREATE PUBLICATION all${n} FOR ALL TABLES WITH (publish = 'insert'); ${app(`CREATE PUBLICATION one${n} FOR TABLE ${s}.t`)}`,
  partitions: ({ app, s }) =>
    app(`CREATE TABLE ${s}.p (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY CHECK (id > 0)) PARTITION BY RANGE (id);
      CREATE TABLE ${s}.p1 PARTITION OF ${s}.p DEFAULT; INSERT INTO ${s}.p DEFAULT VALUES`),
  'a materialized view': ({ app, s }) => app(`CREATE MATERIALIZED VIEW ${s}.total AS SELECT count(*) FROM ${s}.t`),
  'checks that no longer hold': ({ app, s }) =>
    app(`CREATE FUNCTION ${s}.ok(int) RETURNS bool LANGUAGE sql AS 'SELECT true'; CREATE DOMAIN ${s}.fine AS int CHECK (${s}.ok(VALUE));
      CREATE TABLE ${s}.old (a int CHECK (${s}.ok(a)), b ${s}.fine); INSERT INTO ${s}.old VALUES (1, 2);
      CREATE OR REPLACE FUNCTION ${s}.ok(int) RETURNS bool LANGUAGE sql AS 'SELECT false'`),
  'a function that needs the search path': ({ app, s, n }) =>
    app(`CREATE FUNCTION public.twice${n}(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT $1 * 2';
      CREATE FUNCTION ${s}.bare(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN twice${n}($1); END';
      CREATE TABLE ${s}.made (a int, b int GENERATED ALWAYS AS (${s}.bare(a)) STORED); INSERT INTO ${s}.made VALUES (4)`),
  'a trigger and comments': ({ app, s }) =>
    app(`CREATE FUNCTION ${s}.touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.note = ''touched''; RETURN NEW; END';
      CREATE TRIGGER touch BEFORE INSERT ON ${s}.t FOR EACH ROW EXECUTE FUNCTION ${s}.touch(); COMMENT ON TABLE ${s}.t IS 'it''s
      \\! two lines'`),
  'a large object': ({ app, role, n }) =>
    app(`SELECT lo_from_bytea(${900 + n}, 'large'); GRANT SELECT ON LARGE OBJECT ${900 + n} TO ${role}`),
  'a membership': ({ role }) => `GRANT pg_monitor, ${role} TO reader WITH ADMIN OPTION`,
  settings: ({ role, s, database }) =>
    `ALTER ROLE ${role} SET statement_timeout = '5s'; ALTER DATABASE ${database} SET search_path = public, ${s};
      REVOKE TEMPORARY ON DATABASE ${database} FROM PUBLIC; GRANT CREATE ON DATABASE ${database} TO ${role}`,
};

const schemaOf = (features) =>
  fc.record({
    name: fc.constantFrom('sales', 'Two Words', 'DATA', 'ü'),
    role: fc.constantFrom(...ROLES),
    notes: fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 4 }),
    features,
  });

const names = Object.keys(FEATURES);
export const someFeatures = fc.array(schemaOf(fc.subarray(names)), { minLength: 1, maxLength: 2 });
export const allFeatures = [{ name: 'sales', role: ROLES[1], notes: ['a\tb'], features: names }];

/** The superuser's script that makes these schemas in `database`, whose owner is `owner`. */
export function scriptFor(schemas, { database, owner }) {
  const app = (sql) => `SET ROLE ${quoted(owner)}; ${sql}; RESET ROLE`;
  const statements = schemas.flatMap(({ name, role, notes, features }, n) => {
    const s = quoted(`${name}${n}`);
    const rows = ['first', ...notes].map(
      (note) => `(convert_from('\\x${Buffer.from(note.replaceAll('\0', '')).toString('hex')}', 'UTF8'))`,
    );
    return [
      app(
        `CREATE SCHEMA ${s}; CREATE TABLE ${s}.t (id serial PRIMARY KEY, note text); INSERT INTO ${s}.t (note) VALUES ${rows.join()}`,
      ),
      ...features.map((feature) => FEATURES[feature]({ app, s, n, role: quoted(role), database: quoted(database) })),
    ];
  });
  const roles = ROLES.map((role) => `CREATE ROLE ${quoted(role)} LOGIN CREATEDB CONNECTION LIMIT 5 PASSWORD 'theirs'`);
  return [...roles, 'CREATE ROLE reader NOINHERIT', ...statements, ''].join(';\n');
}

const SERVER_WIDE = `
  SELECT rolname, rolsuper, rolinherit, rolcreatedb, rolcanlogin, rolconnlimit, CASE WHEN oid <> datdba THEN rolpassword END
    FROM pg_authid, (SELECT datdba FROM pg_database WHERE datname = current_database()) d WHERE rolname !~ '^(pg_|postgres|replicator|berth_restore|berth_loaded)';
  SELECT roleid::regrole, member::regrole, admin_option FROM pg_auth_members WHERE member::regrole::text <> 'berth_restore';
  SELECT setrole::regrole, setdatabase = 0, setconfig FROM pg_db_role_setting;
  SELECT grantee::regrole, privilege_type FROM pg_database, aclexplode(coalesce(datacl, acldefault('d', datdba))) WHERE datname = current_database();
  SELECT extname, extowner::regrole FROM pg_extension;
  SELECT format('TABLE %s', oid::regclass) FROM pg_class WHERE relkind = 'm' \\gexec`;

/**
 * All that a database holds, as lines to compare. `run` runs a program as its superuser. Only the owner's name, and
 * the stand-in for the superuser, may differ between a database and its copy.
 */
export async function contentsOf(run, owner) {
  const dump = await run('pg_dump');
  const rest = await run('bash', '--norc', '-c', 'psql -XAtq -v ON_ERROR_STOP=1 <<<"$0"', SERVER_WIDE);
  const neutral = (text) =>
    text.replaceAll(new RegExp(`\\b${owner}\\b`, 'g'), 'OWNER').replaceAll('berth_restore', 'postgres');
  const lines = (text) =>
    neutral(text)
      .split('\n')
      .filter((line) => line && !/^\\(un)?restrict /.test(line));
  return [...lines(dump), ...lines(rest)].sort((a, b) => (a < b ? -1 : 1));
}
