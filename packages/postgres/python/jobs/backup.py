"""Dumps the database, with its roles beside it, and keeps this database's newest $KEEP dumps.

With $DISCARD, it only deletes the dump of that name.
"""

from __future__ import annotations

import fcntl
import json
import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, cast

from dump_folder import dumps, read_metadata
from job import Failure, finish_with, other_databases, run, sql, sql_file, wait_for_server

if TYPE_CHECKING:
    from messages import BackedUp, DumpMetadata

PARTIAL = Path("dump.partial")
FULL = "The backup volume is full. Raise backup.size, or lower backup.keep."
# They must fit into the termination message.
MOST_LISTED = 120


def name_at(seconds: float) -> str:
    return time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(seconds))


def remove(name: str) -> None:
    Path(f"{name}.dump").unlink(missing_ok=True)
    Path(f"{name}.json").unlink(missing_ok=True)


def server_of(metadata: DumpMetadata) -> str:
    return metadata["identity"].partition("/")[0]


def is_own(name: str, present: DumpMetadata) -> bool:
    """Dumps of an earlier database of this name may be all that is left of it, and never expire."""
    try:
        noted = read_metadata(name)
    except Failure:
        return False
    if "identity" not in noted:
        # A system identifier starts with the time of its initdb.
        return name >= name_at(int(present["lineage"]) >> 32)
    if server_of(noted) == server_of(present):
        # Otherwise the database was dropped, and made again empty.
        return noted["identity"] == present["identity"]
    return noted.get("lineage", server_of(noted)) == present["lineage"]


def expire(present: DumpMetadata) -> None:
    for name in [name for name in dumps() if is_own(name, present)][int(os.environ["KEEP"]) :]:
        remove(name)


def dump(metadata: DumpMetadata) -> None:
    run("pg_dump", "--format=custom", f"--file={PARTIAL}")
    # Reads every block back.
    run("pg_restore", "--file=/dev/null", str(PARTIAL))
    while name_at(time.time()) in dumps():
        time.sleep(0.2)
    name = name_at(time.time())
    Path(f"{name}.json").write_text(json.dumps(metadata))
    run("sync", f"{name}.json")
    PARTIAL.rename(f"{name}.dump")
    run("sync", ".")


def back_up() -> BackedUp:
    wait_for_server()
    metadata = cast("DumpMetadata", json.loads(sql(sql_file("metadata.sql"))))
    metadata["lineage"] = os.environ.get("LINEAGE") or server_of(metadata)
    left_out = other_databases(os.environ["PGDATABASE"])
    try:
        # Before as well, so that a lower KEEP makes room.
        expire(metadata)
        dump(metadata)
    except (Failure, OSError) as error:
        raise Failure(FULL) if "No space left on device" in str(error) else error from None
    finally:
        PARTIAL.unlink(missing_ok=True)
    expire(metadata)
    return {"leftOut": left_out} if left_out else {}


def work() -> BackedUp:
    # A scheduled and a requested Job can meet.
    with Path(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for partial in Path().glob("*.partial"):
            partial.unlink()
        if "DISCARD" not in os.environ:
            return back_up()
        if os.environ["DISCARD"] in dumps():
            remove(os.environ["DISCARD"])
        return {}


if __name__ == "__main__":
    finish_with(work, lambda: {"available": dumps()[:MOST_LISTED]})
