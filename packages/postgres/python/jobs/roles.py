"""The SQL that brings a dump's roles over."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from messages import DumpGrant, DumpMembership, DumpMetadata, DumpRole, DumpSetting

STAND_IN = "berth_restore"
# The candidate waits for a role of this name.
LOADED = "berth_loaded"
# Its members are the roles that provision.py manages.
BERTHS = "berth_roles"
# Members of these have a superuser's rights, or can get them.
NOT_GRANTED = {
    "postgres",
    "replicator",
    STAND_IN,
    "pg_execute_server_program",
    "pg_read_server_files",
    "pg_write_server_files",
}


def name(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def literal(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"


def ensure_role(role: str) -> str:
    create = literal(f"CREATE ROLE {name(role)}")
    return f"SELECT {create} WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = {literal(role)}) \\gexec\n"


def adopt(role: str) -> str:
    """Lets provision.py make the spec's role of one that only stands for a name in the dump."""
    return f"{ensure_role(BERTHS)}GRANT {BERTHS} TO {name(role)};"


def attributes(role: DumpRole) -> str:
    """All but SUPERUSER and REPLICATION."""
    has = {
        "INHERIT": role["rolinherit"],
        "CREATEDB": role["rolcreatedb"],
        "CREATEROLE": role["rolcreaterole"],
        "BYPASSRLS": role["rolbypassrls"],
        "LOGIN": role["rolcanlogin"],
    }
    flags = " ".join(word if is_set else f"NO{word}" for word, is_set in has.items())
    until = f"VALID UNTIL {literal(role['rolvaliduntil'])}" if role["rolvaliduntil"] else ""
    limit = f"CONNECTION LIMIT {int(role['rolconnlimit'])}"
    return f"ALTER ROLE {name(role['rolname'])} {flags} {limit} PASSWORD {literal(role['rolpassword'])} {until};"


def membership(grant: DumpMembership) -> str:
    if "set_option" in grant:
        flags = map(bool, (grant["admin_option"], grant["inherit_option"], grant["set_option"]))
        options = "WITH ADMIN {}, INHERIT {}, SET {}".format(*flags)
    else:
        options = "WITH ADMIN OPTION" if grant["admin_option"] else ""
    return f"GRANT {name(grant['role'])} TO {name(grant['member'])} {options};"


def setting(entry: DumpSetting, database: str) -> str:
    """Straight into the catalog, since ALTER ... SET would quote a list such as search_path a second time."""
    oid = "0" if entry["everywhere"] else f"(SELECT oid FROM pg_database WHERE datname = {literal(database)})"
    role = f"{literal(name(entry['role']))}::regrole" if entry["role"] else "0"
    config = ", ".join(map(literal, entry["config"]))
    return f"INSERT INTO pg_db_role_setting VALUES ({oid}, {role}, ARRAY[{config}]);"


def database_grant(grant: DumpGrant, database: str) -> str:
    privilege = {"CREATE": "CREATE", "CONNECT": "CONNECT", "TEMPORARY": "TEMPORARY"}[grant["privilege"]]
    role = name(grant["role"]) if grant["role"] else "PUBLIC"
    return f"GRANT {privilege} ON DATABASE {name(database)} TO {role} {'WITH GRANT OPTION' * grant['grantable']};"


def rights(metadata: DumpMetadata, database: str) -> str:
    """Gives the roles their rights, once none of the dump's code is left to run."""
    grants = metadata.get("grants")
    statements = [
        f"ALTER ROLE {STAND_IN} NOLOGIN PASSWORD NULL;",
        f"REVOKE pg_write_all_data FROM {STAND_IN};",
        # Whatever the dump's own functions may have set.
        "DELETE FROM pg_db_role_setting;",
        *map(attributes, metadata.get("roles", [])),
        *(membership(grant) for grant in metadata.get("memberships", []) if grant["role"] not in NOT_GRANTED),
        *(setting(entry, database) for entry in metadata.get("settings", [])),
        f"REVOKE {'CREATE' if grants is None else 'ALL'} ON DATABASE {name(database)} FROM PUBLIC;",
        *(database_grant(grant, database) for grant in grants or []),
    ]
    return "\n".join(statements)
