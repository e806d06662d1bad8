"""Checks that the bucket has all WAL between two segments, and pushes what it lacks from this member."""

from __future__ import annotations

import contextlib
import tempfile
from pathlib import Path
from typing import Iterator

import catalog
from pgbackrest_push import STATUS, WAL
from repository import Repository, wal_folder


def history_of(segment: str) -> str:
    file = WAL / f"{segment[:8]}.history"
    return file.read_text() if file.exists() else ""


def missing(repository: Repository, first: str, last: str) -> Iterator[str]:
    listings: dict[str, set[str]] = {}
    for name in catalog.files_between(first, last, history_of(last)):
        folder = wal_folder() + ("" if "." in name else f"/{name[:16]}")
        if folder not in listings:
            listings[folder] = {file.partition("-")[0] for file in repository.files(folder)}
        if name not in listings[folder]:
            yield name


def push(repository: Repository, file: Path) -> bool:
    """From a copy, since a checkpoint may rename the segment and write over it meanwhile."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, file.name)
        with contextlib.suppress(FileNotFoundError):
            copy.write_bytes(file.read_bytes())
        if not file.exists():
            return False
        repository.on_stanza("archive-push", "--io-timeout=10", str(copy))
    return True


def catch_up(repository: Repository, first: str, last: str) -> None:
    """Pushes what a former primary had yet to push, before a marker brings on the checkpoint that removes it."""
    for name in missing(repository, first, last):
        if (STATUS / f"{name}.done").exists():
            push(repository, WAL / name)


def is_archived(repository: Repository, first: str, last: str) -> bool:
    """It pushes what is missing, as far as this member still has it."""
    is_related = catalog.descends_from(first, last, history_of(last))
    return is_related and all(push(repository, WAL / name) for name in missing(repository, first, last))
