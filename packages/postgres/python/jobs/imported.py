"""The database that an import fills: how it is made, and what is settled after the dump's last statement."""

from __future__ import annotations

import os
import secrets
from typing import TYPE_CHECKING

import roles
import verdicts
from job import SAFE_SETTINGS, Failure, sql, sql_steps, texts, try_sql
from loader import hand_over, in_spec
from roles import literal, name
from script import Error, Script

if TYPE_CHECKING:
    from messages import Loaded

STEPS = sql_steps("import.sql")
# It gets the app's name at the end, so that no statement of a dump made with --create can act on it.
DATABASE = "berth_import"
NO_TRIGGERS = "SET ON PARAMETER session_replication_role"
NO_SETTINGS = (
    "A plain dump holds the database's own settings, such as search_path and timezone, only if it is made with"
    " --create. If the source has any, repeat its ALTER DATABASE statements."
)


class Import:
    def __init__(self) -> None:
        self.user = os.environ["APP_USER"]
        self.login = {"PGUSER": self.user, "PGPASSWORD": secrets.token_hex(24), "PGDATABASE": DATABASE}
        self.login["PGOPTIONS"] = SAFE_SETTINGS
        self.left_out: list[str] = []
        self.encoding = "UTF8"
        self.has_settings = False
        # Statements that have failed, and get another try.
        self.for_roles: list[Error] = []
        self.settings: list[Error] = []

    def prepare(self) -> None:
        user = name(self.user)
        for database in (name(os.environ["APP_DATABASE"]), DATABASE):
            sql(f"DROP DATABASE IF EXISTS {database} WITH (FORCE)")
        sql(f"CREATE DATABASE {DATABASE} OWNER {user}")
        # For tables that force row-level security, and for those of an extension such as PostGIS.
        sql(f"ALTER ROLE {user} BYPASSRLS PASSWORD {literal(self.login['PGPASSWORD'])}")
        sql(f"GRANT pg_write_all_data TO {user}")
        # Supabase's dumps of rows set it, so that no trigger fires a second time. Postgres 15 brought the right.
        try_sql(f"GRANT {NO_TRIGGERS} TO {user}")
        self.collation = sql(STEPS["collation"], PGDATABASE=DATABASE)

    def on_database(self, words: list[str]) -> None:
        self.has_settings = True
        options = {key: value.strip("'") for key, sign, value in zip(words, words[1:], words[2:]) if sign == "="}
        theirs = next(
            (options[key] for key in ("ICU_LOCALE", "LC_COLLATE", "LOCALE") if key in options), self.collation
        )
        if len({each.partition(".")[0].replace("_", "-") for each in (theirs, self.collation)}) > 1:
            self.left_out.append(
                f"The source's collation {theirs}. Text is sorted by {self.collation}, unless a column has COLLATE."
            )

    def errors_of(self, *statements: bytes) -> list[Error]:
        errors: list[Error] = []
        Script([f"SET client_encoding = {literal(self.encoding)};\n".encode(), *statements]).run(
            self.login, errors.append
        )
        return errors

    def make_policies(self) -> None:
        """Left out, a policy would change who sees which rows. So the roles that it names are made, with no rights."""
        errors, tried = self.for_roles, {roles.LOADED, roles.STAND_IN, roles.BERTHS, "replicator"}
        while errors:
            named = {error.message[6:].rpartition('"')[0] for error in errors if error.message.startswith('role "')}
            missing = sorted(role for role in named - tried if not role.startswith("pg_"))
            if not missing:
                break
            tried.update(missing)
            for role in missing:
                sql(roles.ensure_role(role) + (roles.adopt(role) if role in in_spec("SPEC_ROLES") else ""))
                if role not in in_spec("SPEC_ROLES"):
                    self.left_out.append(f"The role {role} was made for a policy. It has no login and no rights.")
            errors = self.errors_of(*(error.statement for error in errors))
        self.left_out += filter(None, map(verdicts.left_out_by, errors))
        self.left_out += texts(STEPS["policies-for-others"], PGDATABASE=DATABASE)

    def apply_setting(self, error: Error) -> None:
        words, assignment = error.words, error.statement.partition(b" SET ")[2]
        setting = "".join(words[words.index("SET") + 1 :][:1]).strip('"').lower()
        is_own = "." in setting and setting.partition(".")[0] not in texts(STEPS["module-names"])
        # A source is often made read-only for its move.
        if words[1] == "DATABASE" and setting != "default_transaction_read_only":
            right = f"SET ON PARAMETER {name(setting)}"
            # Before Postgres 15 there is no such right.
            try_sql(f"GRANT {right} TO {name(self.user)}" if is_own else "")
            errors = self.errors_of(f"ALTER DATABASE {DATABASE} SET ".encode() + assignment)
            try_sql(f"REVOKE {right} FROM {name(self.user)}" if is_own else "")
            if not errors:
                return
        # An app's own settings can be secrets.
        shown = f"{setting} TO …;" if "." in setting else assignment.decode(errors="replace").strip()[:200]
        target = f"DATABASE {name(os.environ['APP_DATABASE'])}" if words[1] == "DATABASE" else f"ROLE {words[2]}"
        self.left_out.append(f"A setting of the source: ALTER {target} SET {shown}")

    def check_text(self) -> None:
        try:
            sql(STEPS["check-text"], **self.login)
        except Failure as failure:
            table = str(failure).partition("invalid text in ")[2]
            raise verdicts.invalid_text(f"The table {table}") if table else failure from None

    def finish(self) -> Loaded:
        if self.encoding == "SQL_ASCII":
            self.check_text()
        self.make_policies()
        # It runs the expressions of indexes, which may fail. Autovacuum then does the rest.
        self.errors_of(b"ANALYZE;\n")
        for error in self.settings:
            self.apply_setting(error)
        user, database = name(self.user), name(os.environ["APP_DATABASE"])
        if schemas := ", ".join(texts(STEPS["schemas-off-the-path"], **self.login)):
            path = sql("SHOW search_path", **self.login)
            self.left_out.append(
                f"The extensions in {schemas} are not on the search path. If they were on the source's, run"
                f" ALTER DATABASE {database} SET search_path = {path}, {schemas}."
            )
        try_sql(f"REVOKE {NO_TRIGGERS} FROM {user}")
        sql("DROP SCHEMA berth_import CASCADE", PGDATABASE=DATABASE)
        sql(
            f"""ALTER ROLE {user} NOBYPASSRLS PASSWORD NULL; REVOKE pg_write_all_data FROM {user};
            SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = '{DATABASE}';
            ALTER DATABASE {DATABASE} RENAME TO {database}"""
        )
        return hand_over(list(dict.fromkeys(self.left_out)), "" if self.has_settings else NO_SETTINGS)
