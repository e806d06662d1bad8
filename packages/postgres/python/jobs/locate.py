"""Finds what to restore, before anything is touched. $SEARCH is a Search of messages/archive.ts, in JSON."""

from __future__ import annotations

import json
import os
import time
from typing import TYPE_CHECKING, cast

import catalog
from job import Failure, finish_with, run
from repository import Repository, read_orders

if TYPE_CHECKING:
    from messages import Catalog, Found, Located, Search, Which

# A running database extends its archive every 30 s.
LIVE_SECONDS = 45


def await_time(repository: Repository, moment: float) -> dict[str, Catalog]:
    """The catalogs, once a database that is still running has archived everything up to this time."""
    while True:
        catalogs = repository.catalogs()
        spans = catalog.spans_of(catalogs)
        if not spans or not time.time() - LIVE_SECONDS < spans[-1][1]["until"] < moment:
            return catalogs
        time.sleep(1)


def plan(which: Which, repository: Repository, catalogs: dict[str, Catalog], target: float | None) -> Found:
    chosen = catalog.choose(catalogs, target, which)
    if not chosen:
        windows = catalog.summary(catalogs, None)["windows"][-5:]
        held = ", ".join(f"{window['from']} to {window['to']}" for window in windows)
        where = f"s3://{repository.location['bucket']}{repository.location['path']}"
        raise Failure(f"The archive doesn't hold that time. It has {held}." if held else f"{where} has no backup.")
    if not repository.can_decrypt(chosen["folder"]):
        raise Failure("That part of the archive has another passphrase, or none. Check passphraseSecretRef.")
    major, own = catalogs[chosen["folder"]]["major"], run("postgres", "--version").partition(") ")[2].partition(".")[0]
    if major != own:
        raise Failure(f"The archive is from Postgres {major}, and the database's image has Postgres {own}.")
    if chosen["backup"] not in [each["label"] for each in Repository(repository.location, chosen["folder"]).backups()]:
        raise Failure(f"The base backup {chosen['backup']} is no longer in the bucket.")
    return chosen


def locate() -> Located:
    search, locations = cast("Search", json.loads(os.environ["SEARCH"])), read_orders()["locations"]
    if "resume" in search:
        repository, resume = Repository(locations["own"]), search["resume"]
        catalogs = repository.catalogs()
        for folder, span in catalog.spans_of(catalogs)[-1:]:
            # A restoreFrom that the archived database didn't have yet is a newer wish than its data.
            is_wanted = resume.get("restoreFrom") in (None, catalogs[folder].get("restoreFrom"))
            if is_wanted and span["until"] > resume.get("ignoreUntil", 0):
                return {"found": plan("own", repository, catalogs, None), "resumes": True}
    if "from" not in search:
        return {}
    repository, target = Repository(locations[search["from"]]), search.get("time")
    # A database's own latest WAL is archived when it stops.
    moment = target or (time.time() if search["from"] == "source" else 0)
    catalogs = await_time(repository, moment)
    if "folder" in search:
        catalogs = {folder: each for folder, each in catalogs.items() if folder.partition(".")[0] == search["folder"]}
        if not catalog.spans_of(catalogs):
            raise Failure("That data is no longer in the archive. Restore to a time within its windows.")
    return {"found": plan(search["from"], repository, catalogs, target)}


if __name__ == "__main__":
    finish_with(locate)
