"""On the primary: takes base backups, checks that the WAL after them is in the bucket, and keeps the catalog true.

WAL is switched here, and not by archive_timeout, so that an idle database and an outage add no empty segments.
"""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import catalog
from checks import PGDATA
from clients import admin, psql, say
from pgbackrest_push import DROPPED, LAST_ERROR
from repository import BRIEF_SECONDS, BRIEFLY, STANZA, ArchiveError, Repository

WAL = PGDATA / "pg_wal"
# Losing the cluster loses this much, plus one upload.
MARK_SECONDS = 30
TIDY_SECONDS = 3600
BACKUP_RETRY_SECONDS = 60

MARK = """BEGIN;
SELECT pg_current_xact_id() AS xid \\gset
SELECT pg_snapshot_xmin(pg_current_snapshot()) = :'xid' AS alone \\gset
SELECT :'xid'::xid8::xid, :'alone', extract(epoch FROM clock_timestamp());
COMMIT;
SELECT pg_walfile_name(pg_switch_wal() - 1);"""


class Marker(NamedTuple):
    xid: str
    # No other transaction was writing, so none can commit later without a later ID.
    is_alone: bool
    time: float
    segment: str


def query(script: str) -> str:
    result = psql(script)
    if result.returncode != 0:
        raise OSError(result.stderr.partition("\n")[0])
    return result.stdout.strip()


def postmaster() -> bytes:
    """It changes as soon as Postgres begins to stop."""
    with contextlib.suppress(FileNotFoundError):
        return (PGDATA / "postmaster.pid").read_bytes()
    return b""


def is_waiting(name: str) -> bool:
    return (WAL / "archive_status" / f"{name}.ready").exists()


class Archiver:
    """For one folder, while this member stays the primary."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        # Unset after a failure, so that the bucket is read again.
        self.catalog: dict | None = None
        self.others: dict = {}
        self.pending: Marker | None = None
        self.confirmed: Marker | None = None
        self.backup: subprocess.Popen | None = None
        self.backup_errors = None
        self.backup_postmaster = b""
        self.backup_failure: str | None = None
        self.backup_request: str | None = None
        # A backup counts once the WAL from its end to a later marker is known to be in the bucket.
        self.unconfirmed: dict | None = None
        self.until: float | None = None
        self.next_mark = self.next_probe = self.next_tidy = self.next_backup = 0.0
        self.report: dict = {}

    def step(self, orders: dict, mark_after: float) -> None:
        """`mark_after` asks that `until` pass this time soon."""
        self.poll_backup()
        if self.catalog is None:
            self.load()
        if self.pending is None and (time.time() >= self.next_mark or self.unconfirmed or self.is_before(mark_after)):
            self.mark(orders)
        if self.pending:
            self.confirm(orders)
        if self.pending is None and time.time() >= self.next_tidy and not (self.backup or self.unconfirmed):
            self.tidy(orders)
        if self.pending is None:
            self.start_backup(orders)

    def is_before(self, moment: float) -> bool:
        return catalog.open_span(self.catalog) is not None and (self.until or 0) < moment

    def load(self) -> None:
        found = self.repository.catalogs()
        own = found.pop(self.repository.folder, None)
        self.repository.on_stanza("stanza-create", BRIEFLY)
        own = own or {"version": 1, "created": time.time(), "spans": []}
        self.catalog = catalog.keep_backups(own, {backup["label"] for backup in self.repository.backups()})
        self.others, self.next_mark = found, 0
        self.until = max((span["until"] for span in own["spans"]), default=None)
        self.summarize()
        LAST_ERROR.unlink(missing_ok=True)
        # After failures, Postgres's archiver sleeps for a minute.
        for pid in query("SELECT pid FROM pg_stat_activity WHERE backend_type = 'archiver'").split():
            os.kill(int(pid), signal.SIGUSR1)

    def save(self, orders: dict) -> None:
        major = os.environ["POSTGRES_MAJOR"]
        self.catalog.update(database=admin("app-database"), major=major, restoreFrom=orders.get("restoreFrom"))
        self.repository.write_catalog(self.catalog)
        self.until = max((span["until"] for span in self.catalog["spans"]), default=None)
        self.summarize()

    def summarize(self) -> None:
        usable = {folder: each for folder, each in self.others.items() if self.repository.can_decrypt(folder)}
        self.report = catalog.summary({**usable, self.repository.folder: self.catalog}, catalog.open_span(self.catalog))
        self.report["gap"] = (bool(self.catalog["spans"]) and not catalog.open_span(self.catalog)) or None

    def mark(self, orders: dict) -> None:
        now, span, last = time.time(), catalog.open_span(self.catalog), self.confirmed
        self.next_mark = now + MARK_SECONDS
        if not span and not self.unconfirmed:
            self.save(orders)
        elif not self.unconfirmed and last and last.is_alone and query(f"SELECT age('{last.xid}'::xid)") == "1":
            span["until"] = now
            self.save(orders)
        else:
            xid, alone, moment, segment = query(MARK).replace("\n", "|").split("|")
            self.pending = Marker(xid, alone == "t", float(moment), segment)
            self.next_probe = now + BRIEF_SECONDS

    def confirm(self, orders: dict) -> None:
        marker, backup = self.pending, self.unconfirmed
        if is_waiting(marker.segment):
            with contextlib.suppress(FileNotFoundError):
                raise ArchiveError(*json.loads(LAST_ERROR.read_text()))
            # A push gives up only after minutes, and never if its WAL is dropped first.
            if time.time() >= self.next_probe:
                self.repository.files()
                self.next_probe = time.time() + BRIEF_SECONDS
            return
        span = catalog.open_span(self.catalog)
        if span and not self.is_archived(span["segment"], marker.segment):
            say("the archive has a hole, which a new base backup will close")
            span["closed"], span = True, None
        is_ready = backup is not None and backup["at"] < marker.time
        if is_ready and (span or self.is_archived(backup["segment"], marker.segment)):
            if not span:
                span = {"opened": backup["at"], "backups": []}
                self.catalog["spans"].append(span)
            span["backups"].append({key: backup[key] for key in ("label", "at", "bytes")})
            self.catalog["request"] = self.backup_request
        if span:
            span.update(marked=marker.time, until=marker.time, segment=marker.segment)
        self.save(orders)
        self.pending, self.confirmed = None, marker
        # After an outage, the marker is old.
        self.next_mark = marker.time + MARK_SECONDS
        if is_ready:
            self.unconfirmed, self.next_tidy = None, 0
        if not any(map(is_waiting, (path.name for path in WAL.iterdir()))):
            DROPPED.unlink(missing_ok=True)

    def is_archived(self, first: str, last: str) -> bool:
        """It pushes what a former primary had yet to push, as far as this member still has it."""
        history_file = WAL / f"{last[:8]}.history"
        history = history_file.read_text() if history_file.exists() else ""
        if not catalog.descends_from(first, last, history):
            return False
        listings: dict = {}
        for name in catalog.files_between(first, last, history):
            folder = f"archive/{STANZA}/{os.environ['POSTGRES_MAJOR']}-1" + ("" if "." in name else f"/{name[:16]}")
            if folder not in listings:
                listings[folder] = {file.partition("-")[0] for file in self.repository.files(folder)}
            if name not in listings[folder] and not self.push(WAL / name):
                return False
        return True

    def push(self, file: Path) -> bool:
        """From a copy, since a checkpoint may rename the segment and write over it meanwhile."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, file.name)
            with contextlib.suppress(FileNotFoundError):
                copy.write_bytes(file.read_bytes())
            if not file.exists():
                return False
            self.repository.on_stanza("archive-push", "--io-timeout=10", str(copy))
        return True

    def start_backup(self, orders: dict) -> None:
        if self.backup or self.unconfirmed or time.time() < self.next_backup:
            return
        is_asked = orders.get("backup") not in (None, self.catalog.get("request"))
        kind = catalog.due_backup(self.catalog, time.time(), orders["archive"]["retention"], is_asked)
        if not kind:
            return
        say(f"taking a base backup ({kind})")
        DROPPED.unlink(missing_ok=True)
        self.backup_request, self.backup_errors = orders.get("backup"), tempfile.TemporaryFile()  # noqa: SIM115
        self.backup_postmaster = postmaster()
        options = ["--start-fast", "--repo1-bundle", "--no-resume", "--no-expire-auto", "--archive-timeout=600"]
        self.backup = self.repository.start(
            "backup", f"--stanza={STANZA}", f"--type={kind}", "--io-timeout=30", *options, stderr=self.backup_errors
        )

    def poll_backup(self) -> None:
        if not self.backup:
            return
        # It would wait for WAL that never comes.
        is_hopeless = DROPPED.exists() and self.backup.poll() is None
        if is_hopeless:
            self.stop()
        elif self.backup.poll() is None:
            return
        if self.backup.returncode == 0:
            ended, newest = time.time(), self.repository.backups()[-1]
            facts = {"label": newest["label"], "bytes": newest["info"]["size"], "segment": newest["archive"]["stop"]}
            self.unconfirmed, self.backup_failure = {**facts, "at": ended}, None
        elif self.backup_postmaster != postmaster() or b"ready" not in self.backup_postmaster:
            say("Postgres has restarted during the base backup, which begins again")
        else:
            self.backup_errors.seek(0)
            cause = self.repository.explain(self.backup_errors.read())
            self.backup_failure = "WAL is written faster than the bucket takes it." if is_hopeless else str(cause)
            self.next_backup = time.time() + BACKUP_RETRY_SECONDS
        self.backup = None

    def tidy(self, orders: dict) -> None:
        """The catalog changes first, so that it never names what is gone."""
        horizon, own = time.time() - orders["archive"]["retention"], self.repository.folder
        found = {**self.repository.catalogs(), own: self.catalog}
        stored = self.repository.backups()
        self.catalog = catalog.expire(catalog.keep_backups(self.catalog, {b["label"] for b in stored}), horizon)
        expired = catalog.expired_folders(found, own, horizon)
        self.others = {folder: each for folder, each in found.items() if folder not in [own, *expired]}
        self.save(orders)
        for folder in expired:
            Repository(self.repository.location, folder).write_catalog({**found[folder], "spans": []})
            Repository(self.repository.location).run("repo-rm", "--recurse", folder, is_encrypted=False)
        oldest = min((backup["label"][:16] for backup in catalog.backups_of(self.catalog)), default="")
        fulls = [backup["label"] for backup in stored if catalog.is_full(backup)]
        if fulls and fulls[0] < oldest:
            self.repository.on_stanza("expire", f"--repo1-retention-full={sum(label >= oldest for label in fulls)}")
        self.next_tidy = time.time() + TIDY_SECONDS

    def stop(self) -> None:
        if self.backup:
            self.backup.terminate()
            self.backup.wait()
