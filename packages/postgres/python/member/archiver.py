"""On the primary: takes base backups, checks that the WAL after them is in the bucket, and keeps the catalog true.

WAL is switched here, and not by archive_timeout, so that an idle database and an outage add no empty segments.
"""

from __future__ import annotations

import contextlib
import copy
import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import catalog
import wal_chain
import writers
from clients import psql, say
from liveness import is_writing
from pgbackrest_push import DROPPED, LAST_ERROR, STATUS, postmaster, waiting_files
from repository import ArchiveError, Repository
from seed import new_catalog

if TYPE_CHECKING:
    from messages import ArchiveReport, Base, Catalog, Orders, Span

# patroni_site.py leaves the time and the segment of the marker that it commits as the primary stops.
LAST_MARKER = Path("/tmp/last-marker")
# Losing the cluster loses this much, plus one upload.
MARK_SECONDS = 30
# An idle primary writes its catalog only this often, since a bucket may keep every version. data/jobs.ts waits for it.
IDLE_SECONDS = 900
# How often the other catalogs are read, to notice a second writer.
REVIEW_SECONDS = 300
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


class RunningBackup(NamedTuple):
    process: subprocess.Popen[bytes]
    errors: IO[bytes]
    postmaster: list[str]


def query(script: str) -> str:
    result = psql(script)
    if result.returncode != 0:
        raise OSError(result.stderr.partition("\n")[0])
    return result.stdout.strip()


def is_waiting(name: str) -> bool:
    return (STATUS / f"{name}.ready").exists()


def is_last_commit(marker: Marker) -> bool:
    return marker.is_alone and query(f"SELECT age('{marker.xid}'::xid)") == "1"


class Archiver:
    """For one folder, while this member stays the primary."""

    def __init__(self, repository: Repository, orders: Orders) -> None:
        self.repository, self.orders = repository, orders
        self.started = time.time()
        self.catalog = new_catalog(orders)
        self.stored: Catalog | None = None
        self.knock = b""
        # Unset after a failure, so that the bucket is read again.
        self.is_loaded = False
        self.others: dict[str, Catalog] = {}
        self.pending: Marker | None = None
        self.confirmed: Marker | None = None
        self.backup: RunningBackup | None = None
        self.backup_failure: str | None = None
        self.backup_request: str | None = None
        # A backup counts once the WAL from its end to a later marker is known to be in the bucket.
        self.unconfirmed: Base | None = None
        # Every commit before this time is archived. While the database is idle, the catalog lags behind it.
        self.until: float | None = None
        self.next_mark = self.next_review = self.next_tidy = self.next_backup = 0.0
        self.report: ArchiveReport = {}

    def step(self, orders: Orders, mark_after: float) -> None:
        """`mark_after` asks that `until` pass this time soon."""
        self.orders = orders
        self.poll_backup()
        if not self.is_loaded:
            self.load()
        self.catalog["restoreFrom"] = orders.get("restoreFrom")
        if not self.pending and (time.time() >= self.next_mark or self.awaits_marker() or self.is_before(mark_after)):
            self.mark(mark_after)
        if self.pending:
            self.confirm(self.pending)
        if self.pending or self.backup or self.awaits_marker():
            return
        claim = orders.get("claim")
        if time.time() >= self.next_review or (claim and claim != self.catalog["writer"].get("claim")):
            self.is_loaded = False
            return
        if time.time() >= self.next_tidy:
            self.tidy()
        self.start_backup()

    def awaits_marker(self) -> bool:
        return self.unconfirmed is not None or "base" in self.catalog

    def is_before(self, moment: float) -> bool:
        return catalog.open_span(self.catalog) is not None and (self.until or 0) < moment

    def load(self) -> None:
        self.others = self.repository.catalogs()
        self.stored = self.others.pop(self.repository.folder, None)
        own = copy.deepcopy(self.stored) or new_catalog(self.orders)
        # A running backup has the stanza's lock, for hours perhaps.
        if not self.backup:
            self.repository.create_stanza()
        labels = {backup["label"] for backup in self.repository.backups()}
        self.catalog = catalog.keep_backups(own, labels)
        self.catalog.pop("ended", None)
        span = catalog.open_span(self.catalog)
        if span or ("base" in own and own["base"]["backup"]["label"] not in labels):
            self.catalog.pop("base", None)
        if self.is_beside_source():
            application = self.orders["application"]
            self.catalog["writer"] = {"id": application[: writers.ID_LENGTH], "since": time.time(), "lost": 0}
        self.review()
        if span and catalog.spans_of(self.history())[-1][1] is not span:
            # Other data has been live since, and the time between belongs to that.
            span["closed"] = True
            self.catalog["base"] = {"backup": span["backups"][-1], "segment": span["segment"]}
        if span and not self.confirmed:
            current = query("SELECT pg_walfile_name(pg_current_wal_insert_lsn())")
            wal_chain.catch_up(self.repository, span["segment"], current)
        self.is_loaded, self.next_mark = True, 0
        self.summarize()
        LAST_ERROR.unlink(missing_ok=True)
        # After failures, Postgres's archiver sleeps for a minute.
        for pid in query("SELECT pid FROM pg_stat_activity WHERE backend_type = 'archiver'").split():
            os.kill(int(pid), signal.SIGUSR1)

    def is_beside_source(self) -> bool:
        """Whether this is a new clone of a database that still runs. An idle one wouldn't show for minutes."""
        found = {**self.others, self.repository.folder: self.catalog}
        is_clone = "branch" in self.orders["archive"]
        if not is_clone or writers.writer_for(self.orders["application"], found, self.repository.folder):
            return False
        holders = [name for name, each in writers.newest(self.others).items() if "lost" not in each.get("writer", {})]
        return any(is_writing(self.repository, name, self.others) for name in holders)

    def review(self) -> None:
        """Finds out whose the archive is, from catalogs that have just been read."""
        now, application = time.time(), self.orders.get("application", "")
        found = {**self.others, self.repository.folder: self.catalog}
        writer = writers.enter(found, self.repository.folder, application, self.orders.get("claim"), now)
        self.catalog["writer"], self.catalog["application"], self.catalog["seen"] = writer, application, now
        # A rival shows with its next marker, so a new primary looks again sooner.
        self.next_review = now + min(REVIEW_SECONDS, max(MARK_SECONDS, now - self.started))

    def history(self) -> dict[str, Catalog]:
        return writers.history({**self.others, self.repository.folder: self.catalog}, self.catalog["writer"]["id"])

    def save(self) -> None:
        self.catalog["seen"] = time.time()
        self.repository.write_catalog(self.catalog)
        self.stored = copy.deepcopy(self.catalog)
        self.summarize()

    def summarize(self) -> None:
        spans, live = self.catalog["spans"], catalog.open_span(self.catalog)
        usable = {folder: each for folder, each in self.history().items() if self.repository.can_decrypt(folder)}
        report = catalog.summary(usable, live)
        if "lost" in self.catalog["writer"]:
            report["isCopy"] = True
        if spans and not live and "base" not in self.catalog:
            report["gap"] = True
        self.report, self.until = report, max(spans[-1]["until"], self.until or 0) if spans else None

    def mark(self, mark_after: float) -> None:
        now, span, last = time.time(), catalog.open_span(self.catalog), self.confirmed
        self.next_mark = now + MARK_SECONDS
        if self.awaits_marker() or (span and not (last and is_last_commit(last))):
            xid, alone, moment, segment = query(MARK).replace("\n", "|").split("|")
            self.pending = Marker(xid, alone == "t", float(moment), segment)
            return
        if span:
            self.rest(span, now, mark_after)
        else:
            self.save()

    def rest(self, span: Span, now: float, mark_after: float) -> None:
        """Nothing has been committed since the last marker. That is written down only when someone needs to know."""
        knock = self.repository.last_knock()
        is_asked = knock != self.knock or span["until"] < mark_after
        has_news = {**self.catalog, "seen": 0} != {**(self.stored or {}), "seen": 0}
        # Whose the archive is follows from when each of two writers was last seen.
        has_rival = writers.has_rival(self.others, self.catalog["writer"], now - IDLE_SECONDS)
        if is_asked or has_news or has_rival or now + MARK_SECONDS > self.catalog.get("idle", 0):
            span["until"], self.catalog["idle"] = now, now + IDLE_SECONDS
            self.save()
        self.knock, self.until = knock, now

    def confirm(self, marker: Marker) -> None:
        if is_waiting(marker.segment):
            with contextlib.suppress(FileNotFoundError):
                raise ArchiveError(*json.loads(LAST_ERROR.read_text()))
            return
        span = catalog.open_span(self.catalog)
        if span and not wal_chain.is_archived(self.repository, span["segment"], marker.segment):
            say("the archive has a hole, which a new base backup will close")
            span["until"] = self.until or span["until"]
            span["closed"], span = True, None
        if base := self.catalog.pop("base", None):
            span = self.open(base, self.started, marker)
        fresh = self.unconfirmed if self.unconfirmed and self.unconfirmed["backup"]["at"] < marker.time else None
        if fresh and span:
            span["backups"].append(fresh["backup"])
        elif fresh:
            span = self.open(fresh, fresh["backup"]["at"], marker)
        if span:
            span["marked"] = span["until"] = marker.time
            span["segment"] = marker.segment
            if fresh:
                self.catalog["request"] = self.backup_request
        self.catalog.pop("idle", None)
        self.save()
        self.pending, self.confirmed = None, marker
        # After an outage, the marker is old.
        self.next_mark = marker.time + MARK_SECONDS
        if fresh:
            self.unconfirmed, self.next_tidy = None, 0
        if not waiting_files():
            DROPPED.unlink(missing_ok=True)

    def open(self, base: Base, since: float, marker: Marker) -> Span | None:
        """None if the WAL between the backup and the marker has a hole."""
        if not wal_chain.is_archived(self.repository, base["segment"], marker.segment):
            return None
        # Spans are ordered by this time, and the node that wrote the last one had another clock.
        spans = catalog.spans_of(self.history())
        opened = max([since, *(span["until"] + writers.INSTANT for _, span in spans)])
        span: Span = {"opened": opened, "backups": [base["backup"]], "marked": 0, "until": 0, "segment": ""}
        self.catalog["spans"].append(span)
        return span

    def start_backup(self) -> None:
        request = self.orders.get("backup")
        is_asked = request not in (None, self.catalog.get("request"))
        kind = catalog.due_backup(self.catalog, time.time(), self.orders["archive"]["retention"], is_asked)
        if not kind or time.time() < self.next_backup:
            return
        say(f"taking a base backup ({kind})")
        DROPPED.unlink(missing_ok=True)
        self.backup_request, errors, before = request, tempfile.TemporaryFile(), postmaster()  # noqa: SIM115
        self.backup = RunningBackup(self.repository.start_backup(kind, errors), errors, before)

    def poll_backup(self) -> None:
        if not self.backup:
            return
        process, errors, before = self.backup
        # It would wait for WAL that never comes.
        is_hopeless = DROPPED.exists() and process.poll() is None
        if is_hopeless:
            self.stop()
        elif process.poll() is None:
            return
        if process.returncode == 0:
            self.unconfirmed, self.backup_failure = self.repository.ended_backup(), None
        elif before != postmaster() or "ready" not in before:
            say("Postgres has restarted during the base backup, which begins again")
        else:
            errors.seek(0)
            cause = self.repository.explain(errors.read())
            self.backup_failure = "WAL is written faster than the bucket takes it." if is_hopeless else str(cause)
            self.next_backup = time.time() + BACKUP_RETRY_SECONDS
        self.backup = None

    def tidy(self) -> None:
        """The catalog changes first, so that it never names what is gone."""
        horizon, own = time.time() - self.orders["archive"]["retention"], self.repository.folder
        self.others = {folder: each for folder, each in self.repository.catalogs().items() if folder != own}
        self.review()
        found = {**self.others, own: self.catalog}
        stored = [backup["label"] for backup in self.repository.backups()]
        self.catalog = catalog.expire(catalog.keep_backups(self.catalog, set(stored)), horizon)
        expired = writers.expired_folders(found, own, horizon)
        self.others = {folder: each for folder, each in found.items() if folder not in [own, *expired]}
        self.save()
        for folder in expired:
            repository = Repository(self.repository.location, folder)
            repository.write_catalog({**found[folder], "spans": []})
            repository.remove()
        oldest = min((backup["label"][:16] for backup in catalog.backups_of(self.catalog)), default="")
        fulls = [label for label in stored if catalog.is_full(label)]
        if fulls and fulls[0] < oldest:
            self.repository.on_stanza("expire", f"--repo1-retention-full={sum(label >= oldest for label in fulls)}")
        self.next_tidy = time.time() + TIDY_SECONDS

    def end(self) -> None:
        """After a clean shutdown: records that every commit is archived, and that no writer is left."""
        self.stop()
        stored = self.repository.read_catalog()
        span, own = (catalog.open_span(each) if each else None for each in (stored, self.stored))
        # Otherwise another member has become the primary.
        if not stored or not span or not own or span["until"] != own["until"] or not LAST_MARKER.exists():
            return
        moment, segment, _ = LAST_MARKER.read_text().split("|")
        # Postgres completes the segment with the last commits only in a clean shutdown.
        complete = [path.stem for path in STATUS.glob(f"{segment[:8]}{'?' * 16}.*") if "." not in path.stem]
        last = max(complete, default="")
        if float(moment) < span["marked"] or last < segment:
            return
        if not wal_chain.is_archived(self.repository, span["segment"], last):
            return
        span["marked"] = span["until"] = stored["ended"] = float(moment)
        span["segment"], stored["seen"] = last, time.time()
        self.repository.write_catalog(stored)
        say("every commit is archived")

    def stop(self) -> None:
        if self.backup:
            self.backup.process.terminate()
            self.backup.process.wait()
