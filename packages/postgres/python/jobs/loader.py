"""What the two Jobs share that fill a candidate: a new server, which is thrown away if they fail."""

from __future__ import annotations

import contextlib
import json
import os
from typing import TYPE_CHECKING, Iterator

from job import Failure, ServerGone, other_databases, sql, wait_for_server
from roles import LOADED

if TYPE_CHECKING:
    from messages import Loaded

# Sessions at once. Each may use the server's maintenance_work_mem.
WORKERS = 4
# Its pod may have to wait for a node, a volume and an image.
CANDIDATE_WAIT_SECONDS = 1800


def in_spec(variable: str) -> list[str]:
    return [str(name) for name in json.loads(os.environ.get(variable) or "[]")]


@contextlib.contextmanager
def candidate() -> Iterator[None]:
    """Waits for its server, which is needed within the block."""
    os.environ["PGDATABASE"] = "postgres"
    wait_for_server(CANDIDATE_WAIT_SECONDS)
    try:
        yield
    except Failure as failure:
        raise failure if wait_for_server(0) else ServerGone(str(failure)) from None


def live_server() -> dict[str, str]:
    """The variables that lead to the database that is to be replaced. Empty if there is none."""
    host, port = os.environ.get("LIVE_HOST"), os.environ.get("LIVE_PORT", "5432")
    return {"PGHOST": host, "PGPORT": port, "PGDATABASE": "postgres", "PGCONNECT_TIMEOUT": "5"} if host else {}


def note_on_other_databases() -> str:
    try:
        others = other_databases(os.environ["APP_DATABASE"], **live_server()) if live_server() else []
    except Failure:
        # A server that is down is a reason to restore.
        return ""
    names = ", ".join(others[:5]) + (f" and {len(others) - 5} more" if len(others) > 5 else "")
    return f"The server's other databases stay with the data that is replaced: {names}." if others else ""


def hand_over(left_out: list[str], *sentences: str) -> Loaded:
    """Tells the candidate that it is full."""
    result: Loaded = {"text": " ".join(filter(None, [note_on_other_databases(), *sentences]))}
    if left_out:
        result["leftOut"] = left_out
    sql(f"CREATE ROLE {LOADED}")
    return result
