"""Patroni's sitecustomize, for what it has no setting for. Its hooks inherit this file."""

from __future__ import annotations

import contextlib
import logging
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from patroni.ha import Ha
    from patroni.postgresql import Postgresql

# The patches reach into Patroni's internals, so any other version runs as it is. images/postgres/setup.sh pins this.
TESTED_VERSIONS = ("4.0.7",)
# kube-proxy applies a change of endpoints up to a second late.
LINGER_SECONDS = 2


class WithoutRepeats(logging.Filter):
    """Before 4.1, Patroni logs "no action" in every cycle."""

    last = ""

    def filter(self, record: logging.LogRecord) -> bool:
        before, self.last = self.last, record.getMessage()
        return not (self.last == before and before.startswith("no action."))


logging.getLogger("patroni.__main__").addFilter(WithoutRepeats())
# Patroni leaves this line out only when "no action" follows it.
logging.getLogger("patroni.ha").addFilter(lambda record: not record.getMessage().startswith("Lock owner:"))


def hasten_failover() -> None:
    import patroni.postgresql
    import psutil
    from lock_expiry import elect_at_expiry
    from patroni.ha import Ha

    elect_at_expiry(Ha)
    # A stopping primary gives up its lock once it sees that Postgres has shut down, and would look only once a second.
    patroni.postgresql.STOP_POLLING_INTERVAL = 0.05
    stop, shutdown = patroni.postgresql.Postgresql.stop, Ha.shutdown

    def stop_without_delay(
        self: Postgresql, *args: object, on_shutdown: Callable[[int, int], None] | None = None, **kwargs: object
    ) -> bool:
        """`on_shutdown` is for a postmaster that stays to archive WAL, and begins with a sleep of a second."""

        def unless_exited(checkpoint: int, previous: int) -> None:
            postmaster = self.is_running()
            if on_shutdown and postmaster and psutil.wait_procs([postmaster], timeout=0.5)[1]:
                on_shutdown(checkpoint, previous)

        return bool(stop(self, *args, on_shutdown=on_shutdown and unless_exited, **kwargs))

    def shut_down_and_linger(self: Ha) -> None:
        """While the pod has its address, a client that is still sent there is refused, and doesn't hang."""
        has_successor = self.is_leader() and self.cluster and len(self.cluster.members) > 1
        # It is no longer served, and the standbys ask it before they elect.
        self.patroni.api.socket.close()
        shutdown(self)
        if has_successor:
            time.sleep(LINGER_SECONDS)

    patroni.postgresql.Postgresql.stop, Ha.shutdown = stop_without_delay, shut_down_and_linger


def start_as_primary() -> None:
    """A cut-over gives a member the lock before it starts. Patroni would start Postgres as a standby and promote it,
    which takes longer and empties unlogged tables. It starts one that has crashed as the primary."""
    from patroni.ha import Ha

    recover = Ha.recover

    def recover_as_primary(self: Ha) -> object:
        postgres = self.state_handler
        is_clean = postgres.state == "stopped" and postgres.controldata().get("Database cluster state") == "shut down"
        if is_clean and self.has_lock(False):
            postgres.set_state("crashed")
            postgres.set_role("primary")
        return recover(self)

    Ha.recover = recover_as_primary


def leave_last_marker() -> None:
    """An empty commit, up to which archiver.py can extend the archive's window once Postgres has stopped."""
    query = """SELECT extract(epoch FROM clock_timestamp()), pg_walfile_name(pg_current_wal_insert_lsn()),
      pg_current_xact_id()"""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        result = subprocess.run(["psql", "-XAtc", query], capture_output=True, timeout=1, check=True)
        Path("/tmp/last-marker").write_bytes(result.stdout)


def archive_at_stop() -> None:
    from patroni.ha import Ha
    from patroni.postgresql import Postgresql

    stop, demote = Postgresql.stop, Ha.demote

    def mark_and_stop(self: Postgresql, mode: str = "fast", *args: object, **kwargs: object) -> bool:
        if mode == "fast" and self.role == "primary":
            # Patroni's own use of this is for Citus.
            kwargs["before_shutdown"] = leave_last_marker
        return bool(stop(self, mode, *args, **kwargs))

    def demote_in_good_order(self: Ha, mode: str) -> object:
        """Deleting an Application takes the lock, or the right to renew it, before the pod. Patroni would stop Postgres
        at once, with its last WAL unarchived. A clean shutdown ends all sessions just as soon."""
        lock = self.dcs._kinds.get(self.dcs.leader_path)
        holder = lock and (lock.metadata.annotations or {}).get("leader")
        is_replaced = holder and holder != self.state_handler.name
        return demote(self, "offline" if mode == "immediate-nolock" and not is_replaced else mode)

    Postgresql.stop, Ha.demote = mark_and_stop, demote_in_good_order


def patch() -> None:
    from patroni.version import __version__

    if __version__ not in TESTED_VERSIONS:
        return
    hasten_failover()
    start_as_primary()
    if shutil.which("pgbackrest"):
        archive_at_stop()


if sys.argv[0].endswith("patroni"):
    patch()
