"""Runs a script that can't be trusted through psql, which alone splits it into statements and reports their errors."""

from __future__ import annotations

import contextlib
import os
import re
import resource
import secrets
import subprocess
import sys
import threading
from dataclasses import dataclass
from typing import Callable, Iterable, Iterator

from job import Failure, failure_of

REPORT = re.compile(rb"psql:<stdin>:(\d+): (\w+): +(.*)", re.DOTALL)
# What pg_dump writes for psql itself. The dot ends the rows of a COPY.
OWN_COMMANDS = (b"\\restrict ", b"\\unrestrict ", b"\\encoding ")
END_OF_ROWS = b"\\.\n"


@dataclass
class Error:
    line: int
    # The SQLSTATE.
    code: str
    message: str
    # Only its first line at first. The rest is there once the script has ended.
    statement: bytes = b""

    @property
    def words(self) -> list[str]:
        """Of the statement's first line, which names its kind and its object."""
        first = self.statement.partition(b"\n")[0].decode(errors="replace")
        return re.findall(r'(?:"[^"]*"|[^\s"(;])+', first)


def unprivileged_env() -> dict[str, str]:
    kept = ("PATH", "LD_LIBRARY_PATH", "PGHOST", "PGPORT", "PGCONNECT_TIMEOUT")
    return {key: os.environ[key] for key in kept if key in os.environ}


class Feeder(threading.Thread):
    """Writes to a process, whose errors are thus seen even while the source has nothing to give."""

    def __init__(self, chunks: Iterable[bytes], process: subprocess.Popen[bytes]) -> None:
        super().__init__(daemon=True)
        self.chunks, self.process = chunks, process
        self.target, process.stdin = process.stdin, None
        self.error: Exception | None = None
        self.start()

    def run(self) -> None:
        assert self.target
        with contextlib.suppress(BrokenPipeError), self.target:
            try:
                for chunk in self.chunks:
                    self.target.write(chunk)
                    self.target.flush()
            except BrokenPipeError:
                raise
            except Exception as error:
                self.error = error
                self.process.kill()


def confine(psql: int) -> None:
    """For a psql from before \\restrict: it can start no program, and open no file or connection."""
    if sys.platform == "linux":
        resource.prlimit(psql, resource.RLIMIT_NPROC, (0, 0))
        # poll needs a limit of one, which standard input takes up.
        resource.prlimit(psql, resource.RLIMIT_NOFILE, (1, 1))


class Script:
    def __init__(self, chunks: Iterable[bytes], skipped_copies: Iterable[int] = ()) -> None:
        """`chunks` are whole lines. `skipped_copies` are the lines at which psql has found a COPY before."""
        self.chunks, self.skipped_copies = chunks, set(skipped_copies)
        self.row_ends: set[int] = set()
        self.own_commands: set[int] = set()
        self.psql: subprocess.Popen[bytes] | None = None
        self.mark = secrets.token_hex(12)
        self.marker = f"DO $$BEGIN RAISE INFO '{self.mark} %', pg_catalog.pg_client_encoding(); END$$;"

    def lines(self) -> Iterator[bytes]:
        """What is left out becomes an empty line, so that psql's line numbers are the file's."""
        number, is_prologue, is_skipping = 0, True, False
        for chunk in self.chunks:
            if not (is_prologue or self.skipped_copies or chunk.startswith(b"\\") or b"\n\\" in chunk):
                number += chunk.count(b"\n")
                yield chunk
                continue
            kept = []
            for line in re.findall(rb"[^\n]*\n|[^\n]+", chunk):
                number += 1
                # With --create, the entries for the database itself come first.
                if is_prologue and line.startswith((b"-- Name: ", b"-- Data for Name: ", b"COPY ")):
                    is_prologue = b"; Type: DATABASE" in line or line.startswith(b"-- Name: DATABASE ")
                is_skipping = is_skipping or number in self.skipped_copies
                kept.append(b"\n" if is_skipping or (is_prologue and line.startswith(b"\\connect ")) else line)
                if line == END_OF_ROWS:
                    self.row_ends.add(number)
                    is_skipping = False
                elif line.startswith(OWN_COMMANDS):
                    self.own_commands.add(number)
            yield b"".join(kept)
        yield f"\n;COMMIT; {self.marker}\n".encode()

    def stop(self) -> None:
        if self.psql:
            self.psql.kill()

    def run(self, login: dict[str, str], on_error: Callable[[Error], None]) -> str:
        """Goes on after an error, unless `on_error` raises. Gives the encoding that the script was in."""
        variables = ["--set=VERBOSITY=verbose", "--set=ECHO=errors", "--set=ON_ERROR_ROLLBACK=on"]
        command = ["psql", "-Xqw", *variables, "-c", f"\\restrict {secrets.token_hex(12)}", "-c", self.marker, "-f-"]
        env = {**unprivileged_env(), **login}
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe, env=env) as self.psql:
            try:
                return self.follow(self.psql, on_error)
            finally:
                self.stop()

    def follow(self, psql: subprocess.Popen[bytes], on_error: Callable[[Error], None]) -> str:
        assert psql.stderr
        greeting = b""
        while self.mark.encode() not in greeting:
            line = psql.stderr.readline()
            if not line:
                raise failure_of("psql", psql.wait(), greeting.decode(errors="replace"))
            greeting += line
        confine(psql.pid)
        feeder = Feeder(self.lines(), psql)
        error, quoted, encoding, refused = None, None, "", 0
        for line in psql.stderr:
            report = REPORT.match(line)
            if not report:
                if quoted:
                    quoted.statement += line
                continue
            number, level, text, quoted = int(report[1]), report[2], report[3].decode(errors="replace").strip(), None
            if level == b"ERROR":
                error = Error(number, text[:5], text[7:])
            elif level == b"STATEMENT" and error:
                error.statement, quoted, error = report[3], error, None
                # pg_dump names a constraint on the second line.
                if quoted.words[:2] == ["ALTER", "TABLE"] and len(quoted.words) <= 4 and b";" not in line:
                    quoted.statement += psql.stderr.readline()
                on_error(quoted)
            elif level == b"error" and number not in self.own_commands and number not in self.row_ends:
                refused = number
                break
            elif level == b"INFO" and self.mark in text:
                encoding = text.split()[-1]
            elif level in (b"FATAL", b"PANIC"):
                raise Failure(f"The new database's server ended the import: {text[7:]}. Try again.")
        if feeder.error:
            raise feeder.error
        if refused and ("backslash" in text or "command" in text):
            raise Failure(f"Line {refused} has a command for psql, which an import doesn't run. Remove it.")
        if refused:
            raise Failure(f"psql could not go on at line {refused}: {text[:100]}. Try again.")
        if psql.wait() != 0:
            raise failure_of("psql", psql.returncode, "")
        if error or not encoding:
            raise Failure("The file ends in the middle of a statement, so it is damaged or cut short. Dump it again.")
        return encoding
