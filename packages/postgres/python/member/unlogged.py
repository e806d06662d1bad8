"""Keeps unlogged tables through a cut-over under a Patroni that Berth doesn't patch.

It would start the new primary as a standby, which empties them. But it adopts a primary that is already running.
"""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

from clients import NAME, kubernetes, patroni
from patroni_site import TESTED_VERSIONS

ADOPTION_SECONDS = 30


def output(*command: str) -> str:
    env = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False).stdout


def has_lock() -> bool:
    with contextlib.suppress(OSError):
        lock = kubernetes("GET", f"configmaps/{NAME.rpartition('-')[0]}-leader")
        return lock["metadata"].get("annotations", {}).get("leader") == NAME
    return False


def start_primary(data: Path) -> bool:
    """Gives whether it did. No client can reach this Postgres."""
    if not any(data.glob("base/*/*_init")) or (data / "standby.signal").exists():
        return False
    if output("patroni", "--version").strip().rpartition(" ")[2] in TESTED_VERSIONS:
        return False
    if " shut down\n" not in output("pg_controldata") or not has_lock():
        return False
    options = f"-h '' -k {os.environ['PGHOST']} -c autovacuum=off"
    return subprocess.run(["pg_ctl", "start", "--silent", "-o", options], check=False).returncode == 0


def hand_to_patroni() -> None:
    """Patroni restarts a primary as a primary, and with its own settings."""
    deadline = time.monotonic() + ADOPTION_SECONDS
    while time.monotonic() < deadline:
        status, body = patroni("GET", "/primary")
        if status == 200 and json.loads(body)["state"] == "running" and patroni("POST", "/restart", {}, 60)[0] == 200:
            return
        time.sleep(0.1)
    # It must not stay deaf. Patroni starts it again.
    output("pg_ctl", "stop", "--mode=fast")
