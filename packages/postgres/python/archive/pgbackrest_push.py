"""Postgres's archive_command. It drops WAL rather than let it fill the volume, and archiver.py then finds the hole.

pgBackRest's own limit is checked only before a push, which can hang for minutes, and knows nothing of free space.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from catalog import SEGMENT_BYTES
from repository import STANZA, Repository, own_folder, read_orders

if TYPE_CHECKING:
    from messages import Archiving

LAST_ERROR = Path("/tmp/push-error")
DROPPED = Path("/tmp/wal-dropped")


def must_drop(wal: Path, disk_bytes: float) -> bool:
    waiting = sum(1 for _ in (wal / "archive_status").glob("*.ready"))
    # Some volumes share their node's disk, so the claim's size counts as well as the free space.
    is_tight = shutil.disk_usage(wal).free < max(disk_bytes / 8, 4 * SEGMENT_BYTES)
    return waiting * SEGMENT_BYTES > disk_bytes / 2 or (is_tight and waiting > 2)


def push(path: Path, archive: Archiving) -> int:
    repository = Repository(archive, own_folder(archive))
    process = None
    while not must_drop(path.parent, archive["diskBytes"]):
        arguments = ["archive-push", f"--stanza={STANZA}", "--io-timeout=10", str(path.absolute())]
        process = process or repository.start(*arguments)
        try:
            _, errors = process.communicate(timeout=0.5)
        except subprocess.TimeoutExpired:
            continue
        if process.returncode == 0:
            LAST_ERROR.unlink(missing_ok=True)
            return 0
        error = repository.explain(errors)
        LAST_ERROR.with_suffix(".new").write_text(json.dumps([error.reason, str(error)]))
        LAST_ERROR.with_suffix(".new").replace(LAST_ERROR)
        print(f"berth: {error}", file=sys.stderr)
        return 1
    if process:
        process.kill()
    DROPPED.touch()
    print(f"berth: {path.name} is not archived, since the WAL that waits would fill the volume", file=sys.stderr)
    return 0


if __name__ == "__main__":
    orders = read_orders()
    sys.exit(push(Path(sys.argv[1]), orders["archive"]) if "archive" in orders else 0)
