"""Receives an import's dump through a pipe, and tells its format. One that is cut short ends in a Failure."""

from __future__ import annotations

import contextlib
import errno
import gzip
import io
import os
import shutil
import subprocess
import tarfile
import tempfile
import threading
import zlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Iterator

from job import Failure, run
from script import Feeder, unprivileged_env

if TYPE_CHECKING:
    from typing_extensions import Buffer

CHUNK = 1 << 18
BEGIN_SECONDS = int(os.environ.get("UPLOAD_WAIT_SECONDS", "600"))
# pg_dump can be silent for long, as while it waits for a lock.
SILENT_SECONDS = 3600
HEAD = 512
TRAILER = b"-- PostgreSQL database dump complete"
CUT_SHORT = "The file is cut short, damaged or no dump of pg_dump. Check that pg_dump ended well, and send it again."
NO_ROOM = "The import's pod has too little room for the file. Free some of its node's disk, or send a smaller dump."


class Upload:
    """Spools all that comes, so that it can be read while it arrives, and more than once."""

    def __init__(self, pipe: Path) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.file = self.folder / "upload"
        self.file.touch()
        self.changed = threading.Condition()
        self.size = 0
        self.has_begun = self.has_ended = False
        self.failure: Failure | None = None
        os.mkfifo(pipe, 0o600)
        threading.Thread(target=self.receive, args=(pipe,), daemon=True).start()

    def receive(self, pipe: Path) -> None:
        try:
            with pipe.open("rb", buffering=0) as source, self.file.open("wb") as spool:
                self.has_begun = True
                while chunk := source.read(CHUNK):
                    spool.write(chunk)
                    spool.flush()
                    with self.changed:
                        self.size += len(chunk)
                        self.changed.notify_all()
        except OSError:
            self.failure = Failure(NO_ROOM)
        with self.changed:
            self.has_ended = True
            self.changed.notify_all()

    def await_more_than(self, size: int) -> None:
        def is_known() -> bool:
            return self.size > size or self.has_ended

        with self.changed:
            if not self.changed.wait_for(is_known, BEGIN_SECONDS):
                if not self.has_begun:
                    raise Failure("No dump was sent within 10 minutes. Run berth db import again.")
                if not self.changed.wait_for(is_known, SILENT_SECONDS - BEGIN_SECONDS):
                    raise Failure("The upload has sent nothing for an hour. Run berth db import again.")
            if self.failure:
                raise self.failure

    @contextlib.contextmanager
    def content(self) -> Iterator[tuple[bytes, io.BufferedIOBase]]:
        """Its first bytes, and all of it from the start, without gzip. It stays open: a Feeder may be waiting in it."""
        spool = io.BufferedReader(Spool(self))
        source = gzip.GzipFile(fileobj=spool) if head_of(spool).startswith(b"\x1f\x8b") else spool
        try:
            yield head_of(source), source
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise Failure("The gzip file is cut short or damaged. Make it again.") from None
        except OSError as error:
            raise Failure(NO_ROOM) if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else error from None

    def archive(self) -> Path | None:
        """A whole archive that pg_restore can read in parallel. None for a plain dump."""
        with self.content() as (head, source):
            if not head.startswith(b"PGDMP"):
                return extract(source, self.folder / "dump") if head[257:262] == b"ustar" else None
            file = self.folder / "dump" if isinstance(source, gzip.GzipFile) else self.file
            check_custom(chunks_of(source) if file == self.file else saved(source, file))
            return file

    def script(self) -> Iterator[bytes]:
        """A plain dump in whole lines, with Unix line ends."""
        with self.content() as (head, source):
            if head.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise Failure("The file is UTF-16, as PowerShell's > writes it. Dump again with pg_dump --file.")
            if b"-- PostgreSQL database cluster dump" in head:
                raise Failure("This is from pg_dumpall. Dump the one database with pg_dump.")
            has_crlf, tail = head.partition(b"\n")[0].endswith(b"\r"), b""
            source.seek(3 if head.startswith(b"\xef\xbb\xbf") else 0)
            for lines in whole_lines(source):
                tail = (tail + lines[-HEAD:])[-HEAD:]
                if not lines.endswith(b"\n") and not has_trailer(tail):
                    break
                yield lines.replace(b"\r\n", b"\n") if has_crlf else lines
        if not has_trailer(tail):
            raise Failure(f"{CUT_SHORT} If its comments were taken out, end it with the line {TRAILER.decode()}")


class Spool(io.FileIO):
    """Reading waits for what has yet to arrive."""

    def __init__(self, upload: Upload) -> None:
        super().__init__(upload.file)
        self.upload = upload

    def readinto(self, buffer: Buffer) -> int | None:
        self.upload.await_more_than(self.tell())
        return super().readinto(buffer)


def has_trailer(tail: bytes) -> bool:
    """A few lines can follow it, such as \\unrestrict. Supabase's command strips comments, and adds its own end."""
    return TRAILER in tail.splitlines()[-8:] or tail.strip().splitlines()[-1:] == [b"RESET ALL;"]


def head_of(source: io.BufferedIOBase) -> bytes:
    head = source.read(HEAD)
    source.seek(0)
    return head


def chunks_of(source: io.BufferedIOBase) -> Iterator[bytes]:
    return iter(partial(source.read1, CHUNK), b"")


def whole_lines(source: io.BufferedIOBase) -> Iterator[bytes]:
    """As they come: none waits for the end of a later one."""
    for chunk in chunks_of(source):
        lines, end, begun = chunk.rpartition(b"\n")
        if end:
            yield lines + end
        if begun:
            yield begun + source.readline()


def saved(source: io.BufferedIOBase, file: Path) -> Iterator[bytes]:
    with file.open("wb") as target:
        for chunk in chunks_of(source):
            target.write(chunk)
            yield chunk


def unreadable(error: str) -> Failure:
    if "unsupported version" in error or "compression" in error:
        return Failure(
            "The dump is from a newer pg_dump than this image has, or has a compression that it lacks."
            " Name a newer image with --image, or dump again with --format=plain."
        )
    return Failure(CUT_SHORT)


def check_custom(chunks: Iterator[bytes]) -> None:
    """Refuses an unreadable header before the rest has arrived. The load reads every block that it needs."""
    command = ["pg_restore", "--format=custom", "--list", "--file=/dev/null"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=unprivileged_env()) as reader:
        feeder = Feeder(chunks, reader)
        assert reader.stderr
        errors = reader.stderr.read().decode(errors="replace")
        if reader.wait() != 0:
            raise feeder.error or unreadable(errors)
        feeder.join()
    if feeder.error:
        raise feeder.error
    for _ in chunks:
        pass


def extract(archive: io.BufferedIOBase, folder: Path) -> Path:
    """pg_dump's tar holds the files of its directory format."""
    folder.mkdir()
    try:
        with tarfile.open(fileobj=archive, mode="r|") as tar:
            for member in tar:
                if member.isfile() and (source := tar.extractfile(member)):
                    with (folder / Path(member.name).name).open("wb") as target:
                        shutil.copyfileobj(source, target)
    except tarfile.TarError:
        raise Failure(CUT_SHORT) from None
    # A tar file ends with two empty blocks.
    if archive.tell() + sum(map(len, chunks_of(archive))) < tar.offset + 2 * tarfile.BLOCKSIZE:
        raise Failure(CUT_SHORT)
    try:
        run("pg_restore", "--format=directory", "--file=/dev/null", str(folder))
    except Failure as failure:
        raise unreadable(str(failure)) from None
    return folder
