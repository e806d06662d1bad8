"""Gives data a base backup before it goes live, so that the archive can restore it from its first moment."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from typing import TYPE_CHECKING

from causes import Throttled, repeated
from clients import admin
from repository import BRIEF_SECONDS, THROTTLED_PAUSES, ArchiveError, Repository, own_folder, wal_folder

if TYPE_CHECKING:
    from messages import Archiving, Catalog, Orders


def new_catalog(orders: Orders) -> Catalog:
    return {
        "version": 1,
        "created": time.time(),
        "database": admin("app-database"),
        "major": os.environ["POSTGRES_MAJOR"],
        "application": orders.get("application", ""),
        "restoreFrom": orders.get("restoreFrom"),
        "spans": [],
    }


def back_up(repository: Repository) -> None:
    with tempfile.TemporaryFile() as errors, repository.start_backup("full", errors) as backup:
        try:
            while backup.returncode is None:
                try:
                    backup.wait(BRIEF_SECONDS)
                except subprocess.TimeoutExpired:
                    # The backup itself would try for minutes.
                    repository.files()
        finally:
            backup.terminate()
        if backup.returncode != 0:
            errors.seek(0)
            raise repository.explain(errors.read())


def seed(archive: Archiving, orders: Orders) -> None:
    """Postgres must run as a primary, and archive with pgbackrest_push.py. The folder has no span, and so no reader
    sees it, until archiver.py opens one."""
    repository = Repository(archive, own_folder(archive))
    earlier = repository.read_catalog()
    if earlier and earlier["spans"]:
        raise ArchiveError("ArchiveFailed", f"The archive's folder {repository.folder} is in use. Restore again.")
    # First, since only a folder with a catalog expires.
    repository.write_catalog(new_catalog(orders))
    repository.create_stanza()
    if earlier:
        # An earlier attempt has written other WAL under the same names.
        repository.run("repo-rm", "--recurse", wal_folder(), is_encrypted=False)
    repeated(lambda: back_up(repository), Throttled, THROTTLED_PAUSES)
    base = repository.ended_backup()
    repository.write_catalog({**new_catalog(orders), "base": base})
