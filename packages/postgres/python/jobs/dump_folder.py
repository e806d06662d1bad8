"""The dumps in the working directory: NAME.dump, with NAME.json beside it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, cast

from job import Failure

if TYPE_CHECKING:
    from messages import DumpMetadata


def dumps() -> list[str]:
    """Newest first."""
    return sorted((path.stem for path in Path().glob("*.dump")), reverse=True)


def find(wanted: str) -> str:
    available = dumps()
    dump = available[0] if wanted == "latest" and available else wanted
    if dump not in available:
        has = f"has: {' '.join(reversed(available[:20]))}" if available else "has none"
        raise Failure(f"There is no backup {wanted}. The volume {has}.")
    return dump


def read_metadata(dump: str) -> DumpMetadata:
    path = Path(f"{dump}.json")
    try:
        return cast("DumpMetadata", json.loads(path.read_bytes())) if path.exists() else {}
    except ValueError:
        raise Failure(f"The file {path}, with the roles of that backup, is damaged. Use another backup.") from None
