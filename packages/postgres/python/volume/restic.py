"""A volume's restic repository, as the Job's variables give it."""

from __future__ import annotations

import contextlib
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import Iterator, NamedTuple, TypedDict

NO_REPOSITORY = 10
WRONG_PASSWORD = 12
# restic repeats a request for a quarter of an hour. The first one shows whether that is worth it.
PROBE_SECONDS = int(os.environ.get("PROBE_SECONDS", "45"))
# The tag of a snapshot that lacks a consistent copy of a SQLite database.
INCONSISTENT = "inconsistent"
# A request to a bucket takes about as long as reading this much, and a start of restic as long as so many requests.
REQUEST_BYTES, START_REQUESTS = 1 << 18, 500
STAMP = re.compile(r"(writer|second):([^:]+):(\d+):(\d+):([^:]+):([^:]+)")


class Failure(Exception):
    """Its message is for the user."""


class Node(TypedDict, total=False):
    path: str
    type: str
    size: int


class Stamp(NamedTuple):
    """The tag that says who wrote a snapshot. See succession.py."""

    # The UID of its first claim.
    writer: str
    # The turn of its first snapshot.
    since: int
    # One more than any that the repository had. Not a time, since another cluster has another clock.
    turn: int
    application: str
    claim: str
    is_second: bool

    def tag(self) -> str:
        kind = "second" if self.is_second else "writer"
        return f"{kind}:{self.writer}:{self.since}:{self.turn}:{self.application}:{self.claim}"


@dataclass
class Snapshot:
    id: str
    time: int
    tags: list[str]
    paths: list[str] = field(default_factory=list)
    # The ID of the snapshot that it was rewritten from.
    original: str = ""
    stamp: Stamp | None = None

    @staticmethod
    def tagged(name: str, time: int, tags: list[str], paths: tuple[str, ...] = (), original: str = "") -> Snapshot:
        """With the stamp taken out of its tags."""
        stamps = (
            Stamp(m[2], int(m[3]), int(m[4]), m[5], m[6], m[1] == "second") for m in map(STAMP.fullmatch, tags) if m
        )
        others = [each for each in tags if not STAMP.fullmatch(each)]
        return Snapshot(name, time, others, list(paths), original, next(stamps, None))

    @property
    def writer(self) -> str:
        return self.stamp.writer if self.stamp else ""

    @property
    def is_undo(self) -> bool:
        return "undo" in self.tags

    @property
    def is_inconsistent(self) -> bool:
        return INCONSISTENT in self.tags


def literal(path: str) -> str:
    """The pattern that matches only this path."""
    return re.sub(r"([*?[\\])", r"\\\1", path)


def cause(errors: str) -> str:
    lines = [line.strip() for line in errors.splitlines() if line.strip() and not line.startswith(("Is there", "s3:"))]
    # The first says why. Later ones are retries, or say that there were errors.
    text = re.sub(r"^Fatal: |^.*?, retrying after \S+ ", "", lines[0]) if lines else "restic gave no cause"
    return text[:400].rstrip(".") + "."


class Repository:
    def __init__(self, prefix: str = "") -> None:
        def value(name: str) -> str:
            # A Secret made from a file ends in a line break, and may start with a byte order mark.
            return os.environ.get(prefix + name, "").strip().lstrip("\ufeff")

        self.url = value("REPOSITORY")
        passed = {
            "RESTIC_REPOSITORY": self.url,
            "RESTIC_PASSWORD": value("PASSPHRASE"),
            "AWS_DEFAULT_REGION": value("REGION"),
            "AWS_ACCESS_KEY_ID": value("KEY_ID"),
            "AWS_SECRET_ACCESS_KEY": value("SECRET_KEY"),
            "AWS_SESSION_TOKEN": value("SESSION_TOKEN"),
        }
        self.env = {**os.environ, **{name: text for name, text in passed.items() if text}}
        folder = Path(mkdtemp())
        self.command = ["restic", "--cache-dir", str(folder), "--retry-lock", "35m"]
        if not value("PASSPHRASE"):
            self.command.append("--insecure-no-password")
        if value("CA"):
            (folder / "ca.crt").write_text(value("CA") + "\n")
            self.command += ["--cacert", str(folder / "ca.crt")]

    def run(self, *args: str, discard: bool = False) -> str:
        output = subprocess.DEVNULL if discard else subprocess.PIPE
        done = subprocess.run([*self.command, *args], env=self.env, stdout=output, stderr=subprocess.PIPE)
        errors = done.stderr.decode(errors="replace")
        sys.stderr.write(errors)
        if done.returncode:
            raise Failure(cause(errors))
        return "" if discard else done.stdout.decode(errors="replace")

    def _probe(self, env: dict[str, str]) -> tuple[int | None, str]:
        try:
            command = [*self.command, "--no-lock", "cat", "config"]
            done = subprocess.run(command, env=env, capture_output=True, timeout=PROBE_SECONDS)
        except FileNotFoundError:
            raise Failure("The image has no restic. Use a newer build of Berth's Postgres image.") from None
        except subprocess.TimeoutExpired as late:
            return None, cause((late.stderr or b"The server didn't answer").decode(errors="replace"))
        return done.returncode, cause(done.stderr.decode(errors="replace"))

    def exists(self) -> bool:
        code, why = self._probe(self.env)
        if code == WRONG_PASSWORD:
            raise Failure("The repository has another passphrase. Give the one that it was made with.")
        if code not in (0, NO_REPOSITORY):
            raise Failure(why)
        if code == NO_REPOSITORY:
            # A mistyped bucket is no empty one. Only the question for its region tells them apart.
            _, why = self._probe({name: text for name, text in self.env.items() if name != "AWS_DEFAULT_REGION"})
            if "bucket does not exist" in why:
                raise Failure("The bucket doesn't exist.")
        return code == 0

    def snapshots(self) -> list[Snapshot]:
        """Newest first."""
        listed = json.loads(self.run("--no-lock", "snapshots", "--json"))
        found = [(datetime.fromisoformat(each["time"]), each) for each in listed]
        found.sort(key=lambda pair: pair[0], reverse=True)
        return [
            Snapshot.tagged(
                each["short_id"],
                int(time.timestamp()),
                each.get("tags", []),
                each["paths"],
                each.get("original", "")[:8],
            )
            for time, each in found
        ]

    def find(self, snapshot: str) -> Snapshot:
        for each in self.snapshots():
            if each.id == snapshot:
                return each
        raise Failure("The archive no longer has that snapshot.")

    def read_through(self, snapshot: str, paths: list[str], files: int) -> None:
        """Fails if one of these `files` is damaged. `dump` makes a request for each, and `check` reads whole packs."""
        # The damage that `check` finds may be in another snapshot.
        with contextlib.suppress(Failure):
            if files > START_REQUESTS and self.size() < files * REQUEST_BYTES:
                self.run("--no-lock", "check", "--read-data", discard=True)
                return
        for path in paths:
            self.run("--no-lock", "dump", snapshot, path, discard=True)

    def size(self) -> int:
        return int(json.loads(self.run("--no-lock", "stats", "--mode=raw-data", "--json"))["total_size"])

    def nodes(self, snapshot: str, path: str) -> Iterator[Node]:
        """`path` and all below it, in constant memory."""
        command = [*self.command, "--no-lock", "ls", "--json", "--recursive", snapshot, path]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as listing:
            for line in listing.stdout or ():
                node: Node = json.loads(line)
                if f"{node.get('path')}/".startswith(f"{path}/"):
                    yield node
        if listing.returncode:
            raise Failure(f"The snapshot {snapshot} can't be read.")
