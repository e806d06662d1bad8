"""Before 4.0.8, Patroni leaves the old password in the passfile of a standby that streams while it reloads."""

from __future__ import annotations

import re
from pathlib import Path


def renew(passfile: Path, password: str) -> None:
    text = passfile.read_text() if passfile.exists() else ""
    escaped = re.sub(r"[:\\]", r"\\\g<0>", password)
    renewed = re.sub(r"(?m)(?<=:\*:replicator:).*$", lambda _: escaped, text)
    if renewed != text:
        written = passfile.with_suffix(".new")
        written.touch(mode=0o600)
        written.write_text(renewed)
        written.replace(passfile)
