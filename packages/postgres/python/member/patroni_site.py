"""Patroni's sitecustomize, for what it has no setting for. Its hooks inherit this file."""

import logging
import sys
import time
from collections.abc import Callable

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
        self: patroni.postgresql.Postgresql, *args: object, on_shutdown: "Callable | None" = None, **kwargs: object
    ) -> bool:
        """`on_shutdown` is for a postmaster that stays to archive WAL, and begins with a sleep of a second."""

        def unless_exited(*locations: int) -> None:
            postmaster = self.is_running()
            if postmaster and psutil.wait_procs([postmaster], timeout=0.5)[1]:
                on_shutdown(*locations)

        return stop(self, *args, on_shutdown=on_shutdown and unless_exited, **kwargs)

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


if sys.argv[0].endswith("patroni"):
    hasten_failover()
    start_as_primary()
