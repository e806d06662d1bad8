"""What the agent can find out about its member. Nothing here changes anything."""

from __future__ import annotations

import json
import os
import re
import shutil
import socket
import struct
import subprocess
from pathlib import Path

from clients import admin, psql

PGDATA = Path(os.environ["PGDATA"])
SSL_REQUEST = struct.pack("!II", 8, 80877103)
OOM_COUNTERS = [Path("/sys/fs/cgroup/memory.events"), Path("/sys/fs/cgroup/memory/memory.oom_control")]


def is_hanging(seconds: float) -> bool:
    """Whether the postmaster listens but doesn't answer. One that is starting, or has no free slot, does answer."""
    with socket.socket(socket.AF_UNIX) as client:
        client.settimeout(seconds)
        try:
            client.connect(os.environ["PGHOST"] + "/.s.PGSQL.5432")
            client.sendall(SSL_REQUEST)
            client.recv(1)
        except (socket.timeout, BlockingIOError):
            return True
        except OSError:
            pass
    return False


def is_too_stale() -> bool:
    """Whether this standby needs WAL that the primary no longer has."""
    position = psql(
        """SELECT pg_last_wal_replay_lsn() WHERE pg_is_in_recovery()
        AND NOT EXISTS (SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming')"""
    ).stdout.strip()
    query = """SELECT min(substr(name, 9)) > substr(pg_walfile_name(:'position'::pg_lsn), 9)
        FROM pg_ls_waldir() WHERE name ~ '^[0-9A-F]{24}$'"""
    options = ["-h", os.environ["PRIMARY_HOST"], "-v", f"position={position}"]
    return bool(position) and psql(query, *options, PGPASSWORD=admin("superuser-password")).stdout.strip() == "t"


def has_checksum_failures() -> bool:
    return psql("SELECT sum(checksum_failures) > 0 FROM pg_stat_database").stdout.strip() == "t"


def low_free_bytes() -> int | None:
    """Free space, once little is left. It is rounded down to a power of two, so that reports stay rare."""
    total, _, free = shutil.disk_usage(PGDATA.parent)
    return (1 << free.bit_length()) >> 1 if free < max(total / 10, 32 << 20) else None


def is_whole_file_system() -> bool:
    """Whether the volume is a file system of its own, and not a directory of the node's, as with local-path."""
    mounts = (line.split() for line in Path("/proc/self/mountinfo").read_text().splitlines())
    return any(root == "/" and point == str(PGDATA.parent) for _, _, _, root, point, *_ in mounts)


def disk_use() -> tuple[int, int]:
    """Used and total bytes. A volume that shares its node's disk is measured against its claim's size.

    That is in Patroni's copy of its settings. Until a new member has one, an OSError says that nothing is known.
    """
    total, _, free = shutil.disk_usage(PGDATA.parent)
    if is_whole_file_system():
        return total - free, total
    claimed = int(json.loads((PGDATA / "patroni.dynamic.json").read_bytes()).get("berth", {}).get("diskBytes", total))
    if total < 1.5 * claimed:
        return total - free, total
    # A file that goes meanwhile makes du fail, but it still prints the sum.
    output = subprocess.run(["du", "-skx", str(PGDATA.parent)], capture_output=True, check=False).stdout
    return int(output.partition(b"\t")[0]) << 10, claimed


def oom_kills() -> int:
    texts = (counter.read_text() for counter in OOM_COUNTERS if counter.exists())
    return sum(int(count) for text in texts for count in re.findall(r"^oom_kill (\d+)", text, re.MULTILINE))
