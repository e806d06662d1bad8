"""Resolves $BACKUP to one dump, and says how much room it takes once restored."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from dump_folder import find, read_metadata
from job import finish_with

if TYPE_CHECKING:
    from messages import FoundDump

# For a dump whose database's size wasn't noted. A dump is compressed, and holds no index.
GROWTH = 6
EMPTY_DATABASE_BYTES = 8 * 2**20


def locate() -> FoundDump:
    dump = find(os.environ["BACKUP"])
    estimate = EMPTY_DATABASE_BYTES + GROWTH * Path(f"{dump}.dump").stat().st_size
    return {"backup": dump, "bytes": read_metadata(dump).get("bytes", estimate)}


if __name__ == "__main__":
    finish_with(locate)
