"""Patroni's sitecustomize, for what it has no setting for. Its hooks inherit this file."""

import logging
import sys


class WithoutRepeats(logging.Filter):
    """Before 4.1, Patroni logs "no action" in every cycle."""

    last = ""

    def filter(self, record: logging.LogRecord) -> bool:
        before, self.last = self.last, record.getMessage()
        return not (self.last == before and before.startswith("no action."))


logging.getLogger("patroni.__main__").addFilter(WithoutRepeats())
# Patroni leaves this line out only when "no action" follows it.
logging.getLogger("patroni.ha").addFilter(lambda record: not record.getMessage().startswith("Lock owner:"))

if sys.argv[0].endswith("patroni"):
    import patroni.postgresql

    # A stopping primary gives up its lock once it sees that Postgres has shut down, and would look only once a second.
    patroni.postgresql.STOP_POLLING_INTERVAL = 0.05
