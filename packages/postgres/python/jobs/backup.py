"""Dumps the database, with its roles beside it, and keeps this database's newest $KEEP dumps."""

import fcntl
import json
import os
import time
from pathlib import Path

from job import Failure, dumps, finish, read_metadata, run, sql, sql_file, wait_for_server

PARTIAL = Path("dump.partial")
FULL = "The backup volume is full. Raise backup.size, or lower backup.keep."


def name_at(seconds: float) -> str:
    return time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(seconds))


def expire(identity: str) -> None:
    """Dumps of an earlier database of this name may be all that is left of it, and are never removed."""
    # A system identifier starts with the time of its initdb.
    created = name_at(int(identity.partition("/")[0]) >> 32)

    def is_own(name: str) -> bool:
        noted = read_metadata(name).get("identity")
        return noted == identity if noted else name >= created

    for name in [name for name in dumps() if is_own(name)][int(os.environ["KEEP"]) :]:
        Path(f"{name}.dump").unlink()
        Path(f"{name}.json").unlink(missing_ok=True)


def dump(metadata: str) -> None:
    run("pg_dump", "--format=custom", f"--file={PARTIAL}")
    # Reads every block back.
    run("pg_restore", "--file=/dev/null", str(PARTIAL))
    while name_at(time.time()) in dumps():
        time.sleep(0.2)
    name = name_at(time.time())
    Path(f"{name}.json").write_bytes(metadata.encode())
    run("sync", f"{name}.json")
    PARTIAL.rename(f"{name}.dump")
    run("sync", ".")


def back_up() -> None:
    # A scheduled and a requested backup can meet.
    with Path(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for partial in Path().glob("*.partial"):
            partial.unlink()
        wait_for_server()
        metadata = sql(sql_file("metadata.sql"))
        identity = json.loads(metadata)["identity"]
        # Before as well, so that a lower KEEP makes room.
        expire(identity)
        try:
            dump(metadata)
        except (Failure, OSError) as error:
            raise Failure(FULL) if "No space left on device" in str(error) else error from None
        finally:
            PARTIAL.unlink(missing_ok=True)
        expire(identity)


if __name__ == "__main__":
    finish(back_up)
