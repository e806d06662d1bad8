"""Fills a candidate's database $APP_DATABASE from the dump $BACKUP.

The role berth_restore, which is no superuser, does all that can run the dump's own code: see contents.py. It also owns
what the superuser owned.
"""

from __future__ import annotations

import itertools
import os
import re
import secrets
from typing import TYPE_CHECKING

import contents
import roles
from contents import Entry, Rights
from dump_folder import find, read_metadata
from job import Failure, finish_with, run, sql, sql_steps, try_sql
from loader import WORKERS, candidate, hand_over, in_spec
from roles import BERTHS, LOADED, STAND_IN, literal, name

if TYPE_CHECKING:
    from messages import Loaded

# Entries in one transaction, which holds a few locks for each.
BATCH = 500
UNPRIVILEGED = Rights(superuser=False, keep_owner=False)
STEPS = sql_steps("steps.sql")
UNFILLED = "These materialized views could not be refreshed, and are empty"
FILTERED = "Refresh these materialized views from the app, since row-level security may have hidden rows from them"


class Restore:
    def __init__(self, dump: str) -> None:
        self.file = f"{dump}.dump"
        self.user, self.database = os.environ["APP_USER"], os.environ["APP_DATABASE"]
        self.login = {"PGUSER": STAND_IN, "PGPASSWORD": secrets.token_hex(24), "PGOPTIONS": ""}
        self.is_lending = True
        self.roles: set[str] = set()
        self.left_out: list[str] = []
        self.metadata = read_metadata(dump)
        owner = self.metadata.get("owner") or self.owner_in_dump()
        self.owner = self.metadata["owner"] = self.user if owner == "postgres" else owner

    def owner_in_dump(self) -> str:
        listing = run("pg_restore", "--create", "--list", self.file)
        database = listing.partition(" dbname: ")[2].partition("\n")[0]
        return listing.partition(f" DATABASE - {database} ")[2].partition("\n")[0]

    def step(self, title: str) -> None:
        sql(STEPS[title], PGDATABASE=self.database)

    def add_role(self, role: str) -> None:
        """It has no rights yet, since it is lent to the dump's code."""
        if role in self.roles or role == LOADED:
            raise Failure(f"The backup needs the role {role}, which can't be made. Use another backup.")
        self.roles.add(role)
        sql(f"{roles.ensure_role(role)}GRANT {name(role)} TO {STAND_IN}")

    def prepare(self) -> None:
        password = literal(self.login["PGPASSWORD"])
        sql(f"CREATE ROLE {STAND_IN} LOGIN BYPASSRLS PASSWORD {password} IN ROLE pg_write_all_data")
        # The app's role goes by the name that the dump knows, until the end.
        if self.owner != self.user:
            sql(f"ALTER ROLE {name(self.user)} RENAME TO {name(self.owner)}")
        for role in {self.owner, *(role["rolname"] for role in self.metadata.get("roles", []))}:
            self.add_role(role)
        sql(f"GRANT CREATE ON DATABASE {name(self.database)} TO PUBLIC")
        self.step("lend")

    def pg_restore(
        self, entries: list[Entry], rights: Rights, mode: str = "--single-transaction", row_security: bool = True
    ) -> None:
        options = [mode, "--exit-on-error", "--no-tablespaces", "--dbname=", "--use-list=/dev/stdin"]
        options += ["--enable-row-security"] if row_security else []
        options += [] if rights.keep_owner else ["--no-owner"]
        options += [f"--role={rights.role}"] if rights.role else []
        env = {"PGDATABASE": self.database, **({} if rights.superuser else self.login)}
        try:
            run("pg_restore", *options, self.file, stdin=contents.use_list(entries), **env)
        except Failure as failure:
            # A value would follow in quotes, or after a colon.
            rows = re.search(r'COPY failed for table "(.*?)": ERROR:  ([^":]*)', str(failure))
            if not rows:
                raise
            raise Failure(f"The rows of {rows[1]} can't be restored: {rows[2].strip()}. Use another backup.") from None

    def restore(self, entries: list[Entry], rights: Rights) -> None:
        """Not every dump has a list of roles. One that is missing is made, and its batch is tried again."""
        while entries:
            try:
                self.pg_restore(entries[:BATCH], rights)
                entries = entries[BATCH:]
            except Failure as failure:
                missing = re.search(r'ERROR:  role "(.*)" does not exist$', str(failure))
                if missing:
                    self.add_role(missing[1])
                    if self.is_lending:
                        self.step("lend")
                elif rights.role:
                    # An extension that its owner can't create here.
                    rights = rights._replace(role=None)
                else:
                    raise

    def restore_objects(self, entries: list[Entry]) -> None:
        def kind_of(entry: Entry) -> tuple[str, Rights]:
            if entry.is_rows:
                return "rows", UNPRIVILEGED
            if entry.is_index or entry.text.startswith("FK CONSTRAINT "):
                return "indexes", UNPRIVILEGED
            # Each extension alone, so that one which needs the superuser doesn't change the others' owner.
            alone = entry.oid if entry.catalog == contents.PG_EXTENSION else ""
            return alone, contents.rights_for(entry, self.metadata)

        for (kind, rights), group in itertools.groupby(entries, kind_of):
            if kind == "rows":
                self.step("before-rows")
            if kind in ("rows", "indexes"):
                self.pg_restore(list(group), rights, f"--jobs={WORKERS}")
            else:
                self.restore(list(group), rights)
            if kind == "rows":
                self.step("after-rows")
            if rights.superuser:
                self.step("lend")
        self.step("take-back")
        self.is_lending = False

    def refreshes(self, entry: Entry, row_security: bool) -> bool:
        try:
            self.pg_restore([entry], UNPRIVILEGED, row_security=row_security)
        except Failure:
            return False
        return True

    def view_name(self, entry: Entry) -> str:
        """The dump's list has names unquoted, and they may have spaces."""
        return sql(
            f"""SELECT string_agg(format('%I.%I', schemaname, matviewname), ', ') FROM pg_matviews WHERE
            starts_with({literal(entry.text)}, concat('MATERIALIZED VIEW DATA ', schemaname, ' ', matviewname, ' '))""",
            PGDATABASE=self.database,
        )

    def refresh_views(self, entries: list[Entry]) -> str:
        """A dump has no rows of a materialized view, and its query may give others today. Names those to look at."""
        views: dict[str, list[str]] = {UNFILLED: [], FILTERED: []}
        for entry in entries:
            # Without row security, Postgres refuses a query that a policy would filter.
            if not self.refreshes(entry, row_security=False):
                outcome = FILTERED if self.refreshes(entry, row_security=True) else UNFILLED
                views[outcome].append(self.view_name(entry))
        return " ".join(f"{outcome}: {', '.join(names)}." for outcome, names in views.items() if names)

    def settle_names(self) -> None:
        """The app's role and the spec's roles get their names, and never the rights of another role that had them."""
        listed = {role["rolname"] for role in self.metadata.get("roles", [])}
        berths = {grant["member"] for grant in self.metadata.get("memberships", []) if grant["role"] == BERTHS}
        for role in sorted({self.user, *in_spec("SPEC_ROLES")} & self.roles - {self.owner}):
            if role == self.user or role in listed - berths:
                sql(f"ALTER ROLE {name(role)} RENAME TO {name('restored_' + role)}")
                self.left_out.append(f"The backup's role {role} is now restored_{role}, since the spec uses its name.")
            else:
                sql(roles.adopt(role))
        if self.owner != self.user:
            sql(f"ALTER ROLE {name(self.owner)} RENAME TO {name(self.user)}")
        sql(f"ALTER ROLE {name(self.user)} LOGIN PASSWORD NULL")

    def fill(self, entries: list[Entry]) -> Loaded:
        def of(phase: str) -> list[Entry]:
            return [entry for entry in entries if contents.phase_of(entry) == phase]

        self.prepare()
        self.restore_objects(of("objects"))
        self.restore(of("grants"), Rights(superuser=True, keep_owner=True))
        warning = self.refresh_views(of("refresh"))
        # It runs the expressions of indexes, which may fail. Autovacuum then does the rest.
        try_sql("ANALYZE", PGDATABASE=self.database, **self.login)
        self.step("finish")
        # Last, since they would fire in any later session of the superuser.
        self.restore(of("event triggers"), Rights(superuser=True, keep_owner=False))
        sql(roles.rights(self.metadata, self.database))
        self.settle_names()
        if sql(f"SELECT count(*) FROM pg_shdepend WHERE refobjid = '{STAND_IN}'::regrole AND dbid <> 0") == "0":
            sql(f"DROP OWNED BY {STAND_IN}; DROP ROLE {STAND_IN};")
        return hand_over(self.left_out, warning)


def restore_dump() -> Loaded:
    restore = Restore(find(os.environ["BACKUP"]))
    entries = contents.read(restore.file)
    with candidate():
        return restore.fill(entries)


if __name__ == "__main__":
    finish_with(restore_dump)
