"""Fills the database $APP_DATABASE from the dump $BACKUP, whole or not at all.

The dump goes into a scratch database, which then takes the empty one's name. The role berth_restore, which is no
superuser, does all that can run the dump's own code: see contents.py. It also owns what the superuser owned.
"""

import itertools
import os
import re
import secrets
import tempfile

import contents
from contents import Entry, Rights
from job import Failure, dumps, finish, read_metadata, run, sql, sql_file, wait_for_server
from roles import REPLACED, SCRATCH, STAND_IN, create_role, literal, name, switch_over

MOST_MISSING_ROLES = 1000
STEPS = dict(re.findall(r"^-- step: (\S+)\n(.*?)(?=^-- step: |\Z)", sql_file("steps.sql"), re.MULTILINE | re.DOTALL))


def step(title: str) -> None:
    sql(STEPS[title], PGDATABASE=SCRATCH)


def drop_stand_in() -> None:
    if sql(f"SELECT to_regrole('{STAND_IN}')"):
        sql(f"DROP OWNED BY {STAND_IN}; DROP ROLE {STAND_IN};")


class Restore:
    def __init__(self, dump: str) -> None:
        self.file = f"{dump}.dump"
        self.password = secrets.token_hex(24)
        self.is_lending = True
        self.metadata = read_metadata(dump)
        if "owner" not in self.metadata:
            listing = run("pg_restore", "--create", "--list", self.file)
            database = re.search(r"^;\s+dbname: (.*)$", listing, re.MULTILINE)[1]
            self.metadata["owner"] = listing.partition(f" DATABASE - {database} ")[2].partition("\n")[0]
        if self.metadata["owner"] == "postgres":
            self.metadata["owner"] = os.environ["APP_USER"]

    def prepare(self) -> None:
        sql(f"DROP DATABASE IF EXISTS {SCRATCH} WITH (FORCE)")
        drop_stand_in()
        sql(f"CREATE ROLE {STAND_IN} LOGIN BYPASSRLS PASSWORD {literal(self.password)} IN ROLE pg_write_all_data")
        owner = self.metadata["owner"]
        for role in {owner, *(role["rolname"] for role in self.metadata.get("roles", []))}:
            exists = sql(f"SELECT count(*) FROM pg_roles WHERE rolname = {literal(role)}") == "1"
            # Only roles without any rights are lent to the dump's code. One that exists is from an earlier try.
            sql(
                f"ALTER ROLE {name(role)} NOSUPERUSER; GRANT {name(role)} TO {STAND_IN}"
                if exists
                else create_role(role)
            )
        sql(f"CREATE DATABASE {SCRATCH} OWNER {name(owner)} TEMPLATE template0")
        sql(f"GRANT CREATE ON DATABASE {SCRATCH} TO PUBLIC")
        step("lend")

    def pg_restore(self, entries: "list[Entry]", rights: Rights) -> None:
        options = ["--single-transaction", "--no-tablespaces", "--enable-row-security", f"--dbname={SCRATCH}"]
        options += [] if rights.keep_owner else ["--no-owner"]
        options += [f"--role={rights.role}"] if rights.role else []
        login = {} if rights.superuser else {"PGUSER": STAND_IN, "PGPASSWORD": self.password, "PGOPTIONS": ""}
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listing:
            listing.write("".join(f"{entry.line.partition(';')[0]};\n" for entry in entries))
            listing.flush()
            run("pg_restore", *options, f"--use-list={listing.name}", self.file, **login)

    def restore(self, entries: "list[Entry]", rights: Rights) -> None:
        """A dump of release 0.1 has no list of roles, so they are made as they turn out to be missing."""
        for _ in range(MOST_MISSING_ROLES):
            try:
                return self.pg_restore(entries, rights)
            except Failure as failure:
                missing = re.search(r'ERROR:  role "(.*)" does not exist$', str(failure))
                if missing:
                    sql(create_role(missing[1]))
                    if self.is_lending:
                        step("lend")
                elif rights.role:
                    # An extension that its owner can't create here.
                    rights = rights._replace(role=None)
                else:
                    raise
        raise Failure(f"The dump names more than {MOST_MISSING_ROLES} unknown roles.")

    def restore_objects(self, entries: "list[Entry]") -> None:
        def batch(entry: Entry) -> "tuple[bool, Rights, str]":
            is_rows = entry.is_a("TABLE DATA ")
            # Each extension alone, so that one which needs the superuser doesn't change the others' owner.
            alone = entry.oid if entry.catalog == contents.PG_EXTENSION else ""
            return is_rows, Rights(False, False) if is_rows else contents.rights_for(entry, self.metadata), alone

        for (is_rows, rights, _), group in itertools.groupby(entries, batch):
            if is_rows:
                step("before-rows")
            self.restore(list(group), rights)
            if is_rows:
                step("after-rows")
            if rights.superuser:
                step("lend")
        step("take-back")
        self.is_lending = False

    def refresh_views(self, entries: "list[Entry]") -> "list[str]":
        """A dump has no rows of a materialized view, and its query may fail on today's. Gives those left empty."""
        unfilled = []
        for entry in entries:
            try:
                self.pg_restore([entry], Rights(False, False))
            except Failure:
                unfilled.append(".".join(entry.text.split(" ")[3:-1]))
        return unfilled

    def fill(self) -> "list[str]":
        entries = contents.parse(run("pg_restore", "--list", self.file))

        def of(phase: str) -> "list[Entry]":
            return [entry for entry in entries if contents.phase_of(entry) == phase]

        self.prepare()
        self.restore_objects(of("objects"))
        self.restore(of("grants"), Rights(True, True))
        unfilled = self.refresh_views(of("refresh"))
        step("finish")
        # Last, since they would fire in any later session of the superuser.
        self.restore(of("event triggers"), Rights(True, False))
        return unfilled


def end_sessions(*databases: str) -> None:
    names = ", ".join(map(literal, databases))
    sql(f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname IN ({names})")


def restore() -> "str | None":
    wanted, available = os.environ["BACKUP"], dumps()
    dump = available[0] if wanted == "latest" and available else wanted
    if dump not in available:
        raise Failure(f"There is no backup {wanted}. The volume has: {' '.join(reversed(available[:20]))}.")
    wait_for_server()
    unfilled = []
    # An earlier pod of this Job may have got as far as the commit.
    restored = sql("SELECT current_setting('berth.restored', true)")
    if not restored:
        job = Restore(dump)
        unfilled = job.fill()
        end_sessions(SCRATCH, os.environ["APP_DATABASE"])
        sql(switch_over(job.metadata, os.environ["APP_USER"], os.environ["APP_DATABASE"], dump))
    sql(f"DROP DATABASE IF EXISTS {REPLACED} WITH (FORCE)")
    if sql(f"SELECT count(*) FROM pg_shdepend WHERE refobjid = to_regrole('{STAND_IN}') AND dbid <> 0") == "0":
        drop_stand_in()
    warning = (
        f" These materialized views could not be refreshed, and are empty: {', '.join(unfilled)}." if unfilled else ""
    )
    return f"The database was filled from the backup {restored or dump}.{warning}"


if __name__ == "__main__":
    finish(restore)
