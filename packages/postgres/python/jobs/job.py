"""What the Jobs share. They connect as the superuser, and those on dumps run in the folder with them."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Callable

from repository import ArchiveError

# A database's owner can set these for everyone who connects to it.
OWN_SETTINGS = (
    "-c search_path=pg_catalog -c role=none -c default_transaction_read_only=off -c standard_conforming_strings=on"
    " -c statement_timeout=0 -c lock_timeout=0 -c idle_session_timeout=0 -c client_encoding=UTF8"
    # Some statements hold passwords.
    " -c log_statement=none -c log_min_error_statement=panic -c log_min_duration_statement=-1"
    " -c pg_stat_statements.track=none"
)
SERVER_WAIT_SECONDS = 30
# Kubernetes keeps 4,096 bytes of a termination message.
MOST_LISTED = 120
LONGEST_TEXT = 500


class Failure(Exception):
    """Its text is shown in the Application's status."""


def run(*command: str, stdin: str = "", **env: str) -> str:
    env = {**os.environ, "PGOPTIONS": OWN_SETTINGS, **env}
    result = subprocess.run(
        command, input=stdin, env=env, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if result.returncode == -9:
        raise Failure(f"{command[0]} ran out of memory. Raise the memory limit in backup.resources.")
    if result.returncode != 0:
        # Later lines can quote rows.
        lines = result.stderr.splitlines() or [f"{command[0]} ended with code {result.returncode}."]
        raise Failure(next((line for line in lines if "error:" in line.lower()), lines[0]))
    return result.stdout


def sql(script: str, **env: str) -> str:
    return run("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", stdin=script, **env).rstrip("\n")


def sql_file(name: str) -> str:
    return Path(__file__).with_name(name).read_text()


def wait_for_server() -> None:
    """A Service's route lags behind a new primary. If the wait is in vain, the first query says why."""
    deadline = time.monotonic() + SERVER_WAIT_SECONDS
    while subprocess.run(["pg_isready", "-q"], check=False).returncode != 0 and time.monotonic() < deadline:
        time.sleep(0.5)


def dumps() -> "list[str]":
    """Newest first."""
    return sorted((path.stem for path in Path().glob("*.dump")), reverse=True)


def read_metadata(name: str) -> dict:
    """What metadata.sql noted beside a dump. Those of release 0.1 have none."""
    path = Path(f"{name}.json")
    return json.loads(path.read_text()) if path.exists() else {}


def finish_with(work: "Callable[[], dict]", always: "Callable[[], dict]" = dict) -> None:
    """Ends the Job with the message that job-state.ts reads: what `work` gives, or a failure's text."""
    failed = False
    try:
        result = work()
    except (Failure, ArchiveError, OSError) as error:
        failed, result = True, {"text": str(error)}
    text = result.get("text", "")
    message = json.dumps({**always(), **result, "text": text[:LONGEST_TEXT]}, ensure_ascii=False)
    Path(os.environ.get("TERMINATION_LOG", "/dev/termination-log")).write_bytes(message.encode())
    print(text, file=sys.stderr)
    sys.exit(1 if failed else 0)


def finish(work: "Callable[[], str | None]") -> None:
    """For a Job on the dumps, which it lists. `work` may give a warning."""
    finish_with(lambda: {"text": work() or ""}, lambda: {"available": dumps()[:MOST_LISTED]})
