"""Loads a dump of pg_dump from standard input, whole or not at all, as the role that it connects as.

It takes the custom, tar and plain formats, also gzipped. Owners and grants are left out, so that role owns everything.
With the argument --replace, it first drops what the role has in the database.
"""

import contextlib
import gzip
import io
import os
import re
import shutil
import subprocess
import sys
import threading
from typing import BinaryIO, Iterable, Iterator

HEADER = re.compile(rb"-- (?:Data for )?Name: (.*); Type: ([A-Z ]+); Schema: ")
TRAILER = b"-- PostgreSQL database dump complete"
OTHERS_BUSINESS = (b"ACL", b"DEFAULT ACL", b"DATABASE", b"DATABASE PROPERTIES", b"PUBLICATION", b"SUBSCRIPTION")
# An older server has no transaction_timeout, and an older psql no \restrict.
LEFT_OUT = re.compile(
    rb"ALTER .* OWNER TO .*;$|\\(connect|restrict|unrestrict) |SET (transaction_timeout|default_tablespace) = "
)
# Before the first object, --clean puts the statements that drop all.
CLEANING = (b"DROP ", b"ALTER ")
OPENING = re.compile(rb"--|\"|(?:\bE)?'|(?<![\w$])\$(?:[A-Za-z_]\w*)?\$")
ESCAPED_END = re.compile(rb"(?:[^'\\]|\\.|'')*'(?!')", re.DOTALL)

EMPTY_CHECK = b"""DO $$ BEGIN IF EXISTS (SELECT FROM pg_class WHERE pg_get_userbyid(relowner) = user)
THEN RAISE 'The database has tables already. To drop them for the import, add --replace.'; END IF; END $$;\n"""


class Refusal(Exception):
    pass


def quote_after(line: bytes, quote: "bytes | None") -> "bytes | None":
    """The quote that is open at the end of a line of SQL, given the one at its start."""
    position = 0
    while True:
        if quote == b"E'":
            end = ESCAPED_END.match(line, position)
            if not end:
                return quote
            position = end.end()
        elif quote:
            position = line.find(quote, position)
            if position < 0:
                return quote
            position += len(quote)
        opening = OPENING.search(line, position)
        if not opening or opening[0] == b"--":
            return None
        quote, position = opening[0], opening.end()


def statements(lines: "Iterable[bytes]") -> "Iterator[bytes]":
    """pg_dump's script without what only another role could do. Rows and quoted text pass through as they are."""
    quote = header = None
    is_skipped = is_copying = is_complete = False
    for line in lines:
        if is_copying:
            is_copying = line != b"\\.\n"
            yield line
            continue
        was_quoted, quote = quote, quote_after(line, quote)
        if not was_quoted:
            if line.startswith(b"-- PostgreSQL database cluster dump"):
                raise Refusal("This is from pg_dumpall. Dump the one database with pg_dump.")
            if found := HEADER.match(line):
                name, kind = header = found.groups()
                is_on_others = name.startswith((b"EXTENSION ", b"DATABASE ")) or header == (b"public", b"SCHEMA")
                is_skipped = kind in OTHERS_BUSINESS or is_on_others
            is_complete = is_complete or line.startswith(TRAILER)
            is_copying = line.startswith(b"COPY ") and line.endswith(b" FROM stdin;\n")
            if not quote and (LEFT_OUT.match(line) or (not header and line.startswith(CLEANING))):
                continue
        if not is_skipped:
            yield line
    if not is_complete:
        raise Refusal("The file is cut short, or is no dump of pg_dump.")


def feed(source: BinaryIO, target: BinaryIO) -> None:
    with contextlib.suppress(OSError, EOFError), target:
        shutil.copyfileobj(source, target)


class Rejoined(io.RawIOBase):
    """A stream with its first bytes put back."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: bytearray) -> int:
        return self.head.readinto(buffer) or self.rest.readinto(buffer)


def script_of(stream: BinaryIO) -> "Iterator[bytes]":
    head = stream.read(512)
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Refusal("The file is UTF-16, as PowerShell's > writes it. Dump again with pg_dump --file.")
    whole = io.BufferedReader(Rejoined(head[3:] if head.startswith(b"\xef\xbb\xbf") else head, stream))
    if head.startswith(b"\x1f\x8b"):
        yield from script_of(gzip.GzipFile(fileobj=whole))
    elif head.startswith(b"PGDMP") or head[257:262] == b"ustar":
        kind = "custom" if head.startswith(b"PGDMP") else "tar"
        command = ["pg_restore", f"--format={kind}", "--file=-"]
        reader = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=feed, args=(whole, reader.stdin), daemon=True).start()
        yield from reader.stdout
        if reader.wait() != 0:
            raise Refusal("pg_restore can't read the file.")
    elif head.partition(b"\n")[0].endswith(b"\r"):
        yield from (line[:-2] + b"\n" if line.endswith(b"\r\n") else line for line in whole)
    else:
        yield from whole


def load(replaces: bool) -> int:
    command = ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-v", "VERBOSITY=terse", "-o", "/dev/null"]
    psql = subprocess.Popen(command, stdin=subprocess.PIPE)
    try:
        psql.stdin.write(b"BEGIN; SET client_min_messages = warning;\n")
        psql.stdin.write(b"DROP OWNED BY CURRENT_USER CASCADE;\n" if replaces else EMPTY_CHECK)
        psql.stdin.writelines(statements(script_of(sys.stdin.buffer)))
        psql.stdin.write(b"\nCOMMIT;\nSET client_min_messages = error; ANALYZE;\n")
        psql.stdin.close()
    except (Refusal, EOFError, gzip.BadGzipFile) as error:
        psql.kill()
        print(error if isinstance(error, Refusal) else "The gzip file is cut short or damaged.", file=sys.stderr)
    except BrokenPipeError:
        pass
    return 0 if psql.wait() == 0 else 1


if __name__ == "__main__":
    code = load("--replace" in sys.argv)
    sys.stderr.flush()
    # A thread may still be reading standard input.
    os._exit(code)
