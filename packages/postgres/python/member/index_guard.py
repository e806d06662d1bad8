"""Keeps clients off a member whose indexes are sorted for another image, and has the primary build them again."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING

import collations
from clients import say
from collations import ReindexError, query

if TYPE_CHECKING:
    from messages import AgentReport

# The roles that may connect from other pods. pg_hba.conf includes this file: see patroni-config.ts.
ADMITTED = Path("/tmp/admitted")
EVERYONE, SUPERUSER = "all", "postgres"
RECHECK_SECONDS = 60
END_SESSIONS = """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE backend_type = 'client backend' AND usename <> 'postgres' AND client_addr <> '127.0.0.1'"""


def admit(roles: str) -> None:
    written = ADMITTED.with_suffix(".new")
    written.write_text(roles)
    written.replace(ADMITTED)


def admit_at_start(data: Path) -> None:
    """Data that this image has not checked is closed from Postgres's first moment."""
    admit(SUPERUSER if (data / "PG_VERSION").exists() and not collations.is_stamped(data) else EVERYONE)


class IndexGuard:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.report: AgentReport = {} if ADMITTED.read_text() == EVERYONE else {"indexes": "unchecked"}
        # Since it became the primary, every index has been sorted by this server.
        self.has_sorted = False

    def close(self) -> None:
        self.report = {**self.report, "indexes": "stale"}
        if ADMITTED.read_text() == EVERYONE:
            (self.data / collations.STAMP).unlink(missing_ok=True)
            admit(SUPERUSER)
            query(f"SELECT pg_reload_conf(); SELECT pg_sleep(0.1); {END_SESSIONS}")

    def open(self) -> None:
        if self.report:
            admit(EVERYONE)
            query("SELECT pg_reload_conf()")
            self.report = {}
        # A full disk must not keep clients out.
        with contextlib.suppress(OSError):
            if not collations.is_stamped(self.data):
                collations.stamp(self.data)

    def check(self) -> bool:
        """Gives whether Postgres is a standby."""
        is_standby = query("SELECT pg_is_in_recovery()") == "t"
        count = collations.count_stale_indexes()
        if is_standby:
            self.has_sorted = False
            self.close() if count else self.open()
            return True
        if self.has_sorted:
            # A copy of template0 has the versions of the image that ran initdb.
            if count:
                collations.record_versions()
            return False
        if count:
            self.close()
            say(f"rebuilding {count} indexes, since this image has another version of their collation")
        collations.rebuild_stale_indexes()
        self.open()
        self.has_sorted = True
        return False

    def run(self) -> None:
        was_standby, due = None, 0.0
        while True:
            is_standby = (self.data / "standby.signal").exists()
            if (self.data / "postmaster.pid").exists() and (is_standby != was_standby or time.monotonic() >= due):
                # A demoted primary may have replayed another image's indexes.
                self.has_sorted = self.has_sorted and not is_standby
                try:
                    was_standby = self.check()
                    due = time.monotonic() + (2 if self.report else RECHECK_SECONDS)
                except ReindexError as error:
                    say(f"checking or rebuilding the indexes failed: {error}")
                    if self.report:
                        self.report = {**self.report, "reindexError": str(error)}
                    was_standby, due = is_standby, time.monotonic() + RECHECK_SECONDS
                except OSError:
                    time.sleep(0 if self.report else 1)
            time.sleep(0.25)
