"""Restarts Postgres when the operator asks, and tells which parameters it has loaded and whether they need a restart.

The operator plans its next step from these facts together, so they are only ever read and reported together.
"""

import json
import re
from pathlib import Path

from clients import patroni, say


def digest_in(file: Path) -> "str | None":
    found = file.exists() and re.search(r"berth\.parameters\W+(\w+)", file.read_text(errors="replace"))
    return found[1] if found else None


class Parameters:
    def __init__(self, data: Path, restart_request: Path) -> None:
        self.data = data
        self.restart_request = restart_request
        self.restarted = restart_request.read_text()
        self.report: dict = {"restarted": self.restarted}

    def loaded(self) -> "str | None":
        """Patroni knows whether a restart is due a second after writing postgresql.conf, and then saves its copy."""
        return digest_in(self.data / "patroni.dynamic.json")

    def is_behind(self) -> bool:
        return self.report["restarted"] != self.restarted or self.report.get("parameters") != self.loaded()

    def restart_if_asked(self) -> None:
        token = self.restart_request.read_text()
        if token == self.restarted:
            return
        say("restarting Postgres for new parameters")
        if patroni("POST", "/restart", {}, timeout=600)[0] == 200:
            self.restarted = token

    def read_status(self) -> dict:
        """Patroni's status, from which the report is brought up to date while Postgres runs."""
        loaded = self.loaded()
        status = json.loads(patroni("GET", "/patroni")[1])
        if status.get("state") == "running":
            # A change that reaches Patroni while Postgres is starting isn't written until the next start.
            is_unwritten = loaded and loaded != digest_in(self.data / "postgresql.conf")
            is_pending = status.get("pending_restart") or is_unwritten or None
            self.report.update(restarted=self.restarted, parameters=loaded, pendingRestart=is_pending)
        return status
