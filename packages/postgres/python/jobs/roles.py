"""The SQL that brings a dump's roles over, and puts the restored database in the place of the empty one."""

STAND_IN = "berth_restore"
SCRATCH = "berth_restore"
REPLACED = "berth_replaced"
# Members of these have a superuser's rights, or can get them.
NOT_GRANTED = {
    "postgres",
    "replicator",
    STAND_IN,
    "pg_execute_server_program",
    "pg_read_server_files",
    "pg_write_server_files",
}
ATTRIBUTES = {
    "rolinherit": "INHERIT",
    "rolcreatedb": "CREATEDB",
    "rolcreaterole": "CREATEROLE",
    "rolbypassrls": "BYPASSRLS",
    "rolcanlogin": "LOGIN",
}


def name(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def literal(text: "str | None") -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"


def create_role(role: str) -> str:
    return f"CREATE ROLE {name(role)} ROLE {STAND_IN};"


def attributes(role: dict) -> str:
    """All but SUPERUSER and REPLICATION."""
    flags = " ".join(word if role[key] else f"NO{word}" for key, word in ATTRIBUTES.items())
    until = f"VALID UNTIL {literal(role['rolvaliduntil'])}" if role["rolvaliduntil"] else ""
    limit = f"CONNECTION LIMIT {int(role['rolconnlimit'])}"
    return f"ALTER ROLE {name(role['rolname'])} {flags} {limit} PASSWORD {literal(role['rolpassword'])} {until};"


def membership(grant: dict) -> str:
    # Postgres 15 has only the first.
    keys = [key for key in ("admin", "inherit", "set") if f"{key}_option" in grant]
    if len(keys) > 1:
        options = "WITH " + ", ".join(f"{key} {bool(grant[f'{key}_option'])}" for key in keys)
    else:
        options = "WITH ADMIN OPTION" if grant["admin_option"] else ""
    return f"GRANT {name(grant['role'])} TO {name(grant['member'])} {options};"


def setting(entry: dict) -> str:
    """Straight into the catalog, since ALTER ... SET would quote a list such as search_path a second time."""
    database = "0" if entry["everywhere"] else f"(SELECT oid FROM pg_database WHERE datname = '{SCRATCH}')"
    role = f"{literal(name(entry['role']))}::regrole" if entry["role"] else "0"
    config = ", ".join(map(literal, entry["config"]))
    return f"INSERT INTO pg_db_role_setting VALUES ({database}, {role}, ARRAY[{config}]);"


def database_grant(grant: dict) -> str:
    privilege = {"CREATE": "CREATE", "CONNECT": "CONNECT", "TEMPORARY": "TEMPORARY"}[grant["privilege"]]
    role = name(grant["role"]) if grant["role"] else "PUBLIC"
    return f"GRANT {privilege} ON DATABASE {SCRATCH} TO {role} {'WITH GRANT OPTION' * grant['grantable']};"


def switch_over(metadata: dict, user: str, database: str, dump: str) -> str:
    """One transaction. The dump's owner becomes the app's role, with the app's name and password."""
    owner, roles = metadata["owner"], metadata.get("roles", [])
    grants = metadata.get("grants")
    statements = [
        "BEGIN;",
        f"SELECT rolpassword AS verifier FROM pg_authid WHERE rolname = {literal(user)} \\gset",
        f"ALTER DATABASE {name(database)} OWNER TO postgres;",
        f"ALTER DATABASE {name(database)} RENAME TO {REPLACED};",
        f"ALTER ROLE {STAND_IN} NOLOGIN PASSWORD NULL;",
        f"REVOKE pg_write_all_data FROM {STAND_IN};",
        # Whatever the dump's own functions may have set.
        "DELETE FROM pg_db_role_setting;",
        *map(attributes, roles),
        *(membership(grant) for grant in metadata.get("memberships", []) if grant["role"] not in NOT_GRANTED),
        *map(setting, metadata.get("settings", [])),
        f"REVOKE {'CREATE' if grants is None else 'ALL'} ON DATABASE {SCRATCH} FROM PUBLIC;",
        *map(database_grant, grants or []),
    ]
    if owner != user:
        is_in_dump = any(role["rolname"] == user for role in roles)
        statements += [
            f"ALTER ROLE {name(user)} RENAME TO {name('restored_' + user)};"
            if is_in_dump
            else f"DROP ROLE {name(user)};",
            f"ALTER ROLE {name(owner)} RENAME TO {name(user)};",
        ]
    statements += [
        f"ALTER ROLE {name(user)} LOGIN PASSWORD :'verifier' VALID UNTIL 'infinity';",
        f"ALTER DATABASE {SCRATCH} RENAME TO {name(database)};",
        f"ALTER DATABASE postgres SET berth.restored = {literal(dump)};",
        "COMMIT;",
    ]
    return "\n".join(statements)
