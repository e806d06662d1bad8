"""Finds what to restore, before anything is touched. $SEARCH is a Search of recovery/request.ts, in JSON."""

import json
import os
import re
import time

import catalog
from job import Failure, finish_with, run
from repository import Repository, read_orders

# A running database extends its archive every 30 s.
LIVE_SECONDS = 45


def await_time(repository: Repository, moment: float) -> "dict[str, dict]":
    """The catalogs, once a database that is still running has archived everything up to this time."""
    while True:
        catalogs = repository.catalogs()
        spans = catalog.spans_of(catalogs)
        if not spans or not time.time() - LIVE_SECONDS < spans[-1][1]["until"] < moment:
            return catalogs
        time.sleep(1)


def plan(which: str, repository: Repository, catalogs: "dict[str, dict]", target: "float | None") -> dict:
    chosen = catalog.choose(catalogs, target)
    if not chosen:
        windows = catalog.summary(catalogs, None)["windows"][-5:]
        held = ", ".join(f"{window['from']} to {window['to']}" for window in windows)
        where = f"s3://{repository.location['bucket']}{repository.location['path']}"
        raise Failure(f"The archive doesn't hold that time. It has {held}." if held else f"{where} has no backup.")
    if not repository.can_decrypt(chosen["folder"]):
        raise Failure("That part of the archive has another passphrase, or none. Check passphraseSecretRef.")
    major, own = catalogs[chosen["folder"]]["major"], re.search(r"\) (\d+)", run("postgres", "--version"))[1]
    if major != own:
        raise Failure(f"The archive is from Postgres {major}, and the database's image has Postgres {own}.")
    if chosen["backup"] not in [each["label"] for each in Repository(repository.location, chosen["folder"]).backups()]:
        raise Failure(f"The base backup {chosen['backup']} is no longer in the bucket.")
    return {"found": {**chosen, "archive": which}}


def locate() -> dict:
    search, locations = json.loads(os.environ["SEARCH"]), read_orders()["locations"]
    if "resume" in search:
        repository, resume = Repository(locations["own"]), search["resume"]
        catalogs = repository.catalogs()
        folder, span = (catalog.spans_of(catalogs) or [(None, None)])[-1]
        # A restoreFrom that the archived database didn't have yet is a newer wish than its data.
        is_wanted = span and resume.get("restoreFrom") in (None, catalogs[folder].get("restoreFrom"))
        if is_wanted and span["until"] > resume.get("ignoreUntil", 0):
            return {**plan("own", repository, catalogs, None), "resumes": True}
    if "from" not in search:
        return {}
    repository, target = Repository(locations[search["from"]]), search.get("time")
    # A database's own latest WAL is archived when it stops.
    moment = target or (time.time() if search["from"] == "source" else 0)
    return plan(search["from"], repository, await_time(repository, moment), target)


if __name__ == "__main__":
    finish_with(locate)
