"""Fetches a WAL file that a replay's first attempt didn't get. Its arguments are the archive, the folder, the file and
where to put it."""

from __future__ import annotations

import json
import shlex
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, cast

from causes import ArchiveError, Unreachable, repeated
from repository import STANZA, Repository, read_orders

if TYPE_CHECKING:
    from messages import Which

GET = ("archive-get", f"--stanza={STANZA}", "--io-timeout=10")
# With pgBackRest's own 10 s for each attempt, that outlasts a minute's outage.
OUTAGE_PAUSES = (1, 5, 15)
FAILURE = Path(tempfile.gettempdir(), "fetch-error")
MISSING = 3


def restore_command(which: Which, folder: str) -> str:
    """Postgres takes any exit code up to 125 for the end of the WAL, and would then stop early without a word."""
    first = f'pgbackrest {" ".join(GET)} %f "%p"; c=$?; [ $c -le 1 ] && exit $c'
    again = f'python3 {Path(__file__).absolute()} {which} {shlex.quote(folder)} %f "%p"'
    return f"{first}; {again}; case $? in 0) exit 0;; {MISSING}) exit 1;; esac; exit 255"


def main(which: str, folder: str, name: str, path: str) -> int:
    repository, target = Repository(read_orders()["locations"][cast("Which", which)], folder), Path(path)
    target.unlink(missing_ok=True)
    try:
        repeated(lambda: repository.run(*GET, name, path, accepted=(0, 1)), Unreachable, OUTAGE_PAUSES)
    except ArchiveError as error:
        FAILURE.write_text(json.dumps([error.reason, str(error)]))
        return 1
    return 0 if target.exists() else MISSING


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
