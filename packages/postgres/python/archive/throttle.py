"""Slows the sessions that write, for which Postgres has no setting, by stopping their processes for moments."""

from __future__ import annotations

import contextlib
import re
import subprocess
import time
from pathlib import Path

# Far below any timeout of Postgres and Patroni, which may wait for a lock that a stopped process holds.
PAUSE_SECONDS, RUN_SECONDS = 0.5, 0.01
# These free the volume, or keep the standbys in step.
SPARED = re.compile(rb"postgres: (\S+: )?(archiver|checkpointer|background writer|walwriter|walsender|logger)\b")
# A process of its own, so that they go on even if this one is killed.
PAUSE = f'kill -STOP "$@"; sleep {PAUSE_SECONDS}; kill -CONT "$@"'


def bytes_written(postmaster: str) -> dict[str, str]:
    """To files, by the ID of each session's process."""
    written = {}
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_child = f"\nPPid:\t{postmaster}\n".encode() in (process / "status").read_bytes()
            if is_child and not SPARED.match((process / "cmdline").read_bytes()):
                written[process.name] = (process / "io").read_text().split()[3]
    return written


class Throttle:
    def __init__(self, postmaster: str) -> None:
        self.postmaster = postmaster
        self.before: dict[str, str] = {}

    def pause(self) -> None:
        """Those that have written since the first call."""
        now = bytes_written(self.postmaster)
        writers = [pid for pid, count in now.items() if self.before.setdefault(pid, count) != count]
        if writers:
            command = ["sh", "-c", PAUSE, "sh", *writers]
            subprocess.run(command, stderr=subprocess.DEVNULL, start_new_session=True, check=False)
        time.sleep(RUN_SECONDS)
