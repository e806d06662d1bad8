"""Restarts Postgres when the operator asks, and tells which parameters Postgres runs with.

The operator plans its next step from these facts together, so they are only ever read and reported together. They come
from Postgres, since Patroni's pending_restart is a guess made a second after a reload, which the next reload can erase.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import subprocess
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, cast

from clients import OWN_SETTINGS, patroni, psql, say

if TYPE_CHECKING:
    from messages import AgentReport

# Patroni starts a standby with at least the primary's value of these, and writes that to postgresql.conf, so Postgres
# sees nothing pending. Each has the least value that Patroni takes, and the one that it uses otherwise.
LIMITS = {
    "max_connections": (25, 100),
    "max_locks_per_transaction": (32, 64),
    "max_prepared_transactions": (0, 0),
    "max_wal_senders": (3, 10),
    "max_worker_processes": (2, 8),
}
UNKNOWN = "unknown"


class InEffect(TypedDict):
    digest: str | None
    isStandby: bool
    limits: dict[str, str]
    isPending: bool


def digest_in(file: Path) -> str | None:
    found = re.search(r"berth\.parameters\W+(\w+)", file.read_text(errors="replace")) if file.exists() else None
    return found[1] if found else None


def has_other_limits(limits: dict[str, str], wanted: dict[str, str]) -> bool:
    for name, (least, default) in LIMITS.items():
        text = wanted.get(name, str(default))
        # Postgres also reads octal, hexadecimal and fractions.
        if re.fullmatch(r"0|[1-9][0-9]*", text) and int(limits[name]) != (int(text) if int(text) >= least else default):
            return True
    return False


class Parameters:
    def __init__(self, data: Path, restart_request: Path) -> None:
        self.data = data
        # Patroni saves its copy of the shared settings once it has acted on them.
        self.saved = data / "patroni.dynamic.json"
        self.restart_request = restart_request
        self.restarted = restart_request.read_text()
        self.report: AgentReport = {"restarted": self.restarted, "parameters": UNKNOWN}
        self.primary_limits: list[str] = []
        self.situation: object = None

    def is_behind(self) -> bool:
        return self.report["restarted"] != self.restarted or self.report.get("parameters") != digest_in(self.saved)

    def restart_if_asked(self) -> None:
        token = self.restart_request.read_text()
        if token == self.restarted:
            return
        say("restarting Postgres for new parameters")
        if patroni("POST", "/restart", {}, timeout=600)[0] == 200:
            self.restarted = token

    def read_primary_limits(self) -> list[str]:
        """As far as this standby has replayed."""
        command, env = ["pg_controldata", str(self.data)], {**os.environ, "LC_ALL": "C"}
        output = subprocess.run(command, env=env, capture_output=True, text=True, timeout=30, check=False).stdout
        return re.findall(r"^max_.*", output, re.MULTILINE) or self.primary_limits

    def refresh(self) -> None:
        """While Postgres doesn't answer, the report stays as it is."""
        if not self.saved.exists():
            return
        saved = cast("dict[str, object]", json.loads(self.saved.read_bytes())["postgresql"]["parameters"])
        wanted = {name.lower(): str(value) for name, value in saved.items()}
        digest = wanted["berth.parameters"]
        # A change that reaches Patroni while Postgres is starting isn't written until the next start.
        is_unwritten = digest != digest_in(self.data / "postgresql.conf")
        answer = psql(Path(__file__).with_name("parameters.sql").read_text(), PGOPTIONS=OWN_SETTINGS).stdout
        if not answer:
            return
        now = cast(InEffect, json.loads(answer))
        if not is_unwritten and now["digest"] != digest:
            self.report["parameters"] = now["digest"] or UNKNOWN
            return
        is_limited = has_other_limits(now["limits"], wanted)
        if is_limited and now["isStandby"]:
            self.primary_limits = self.read_primary_limits()
        situation = (digest, now["isStandby"], self.primary_limits)
        if situation != self.situation:
            self.situation, self.report["situation"] = situation, secrets.token_hex(4)
        self.report["restarted"], self.report["parameters"] = self.restarted, digest
        self.report["pendingRestart"] = is_unwritten or is_limited or now["isPending"]
