"""Carries out the operator's orders about the archive and restores. See archive/orders.ts and archive.ts."""

from __future__ import annotations

import os
import shutil
import subprocess
import threading
import time
from typing import TYPE_CHECKING

from archiver import MARK_SECONDS, Archiver, query
from catalog import timestamp
from clients import patroni, say
from pgbackrest_push import DROPPED, PGDATA
from repository import ArchiveError, Repository, own_folder, read_orders

if TYPE_CHECKING:
    from messages import ArchiveReport, Orders, RecoveryReport

GENERATION = os.environ.get("GENERATION", "first")
RETRY_SECONDS = 3
END_SECONDS = 4
FAILURES_BEFORE_REPORT = 2
LONGEST_DELAY_SECONDS = 4 * MARK_SECONDS


class Recovery:
    def __init__(self) -> None:
        self.archiver: Archiver | None = None
        # It outlasts a demotion, as when the member's rights are deleted before its pod.
        self.last_archiver: Archiver | None = None
        self.lock = threading.Lock()
        self.failures = 0
        self.failure: ArchiveError | None = None
        # The token of the last order to flush, the time by which its WAL was written, and the free space then.
        self.flush = ("", 0.0, 0)
        self.report: RecoveryReport = {"generation": GENERATION}

    def step(self) -> None:
        orders = read_orders()
        report: RecoveryReport = {"revision": orders.get("revision", ""), "generation": GENERATION}
        if orders and patroni("GET", "/primary")[0] != 200:
            orders = {}
        self.choose_archiver(orders)
        flush = orders.get("flush")
        if flush and flush["token"] != self.flush[0]:
            # Postgres then stops quickly, however much was written before.
            query("CHECKPOINT")
            self.flush = (flush["token"], time.time(), shutil.disk_usage(PGDATA.parent).free)
        token, moment, free = self.flush
        if self.archiver:
            self.archive(self.archiver, orders, moment)
            report["archive"] = self.describe(self.archiver)
        if flush and (not self.archiver or (self.archiver.until or 0) >= moment):
            report["flushed"] = {"token": token, "at": timestamp(moment), "freeBytes": free}
        self.report = report

    def choose_archiver(self, orders: Orders) -> None:
        archive = orders.get("archive")
        repository = Repository(archive, own_folder(archive)) if archive else None

        def place(each: Repository) -> list[object]:
            return [each.folder, *map(each.location.get, ("endpoint", "bucket", "path"))]

        if self.archiver and repository and place(self.archiver.repository) == place(repository):
            if repository.location != self.archiver.repository.location:
                self.archiver.repository, self.archiver.is_loaded = repository, False
                self.archiver.next_backup = self.archiver.next_tidy = 0
            return
        if self.archiver:
            self.archiver.stop()
        self.archiver = Archiver(repository, orders) if repository else None
        self.last_archiver = self.archiver or self.last_archiver
        self.failures, self.failure = 0, None

    def archive(self, archiver: Archiver, orders: Orders, moment: float) -> None:
        try:
            archiver.step(orders, moment)
        except ArchiveError as error:
            archiver.is_loaded, archiver.next_backup = False, 0
            self.failures += 1
            if self.failures >= FAILURES_BEFORE_REPORT:
                self.failure = error
            say(f"archiving failed: {error}")
            time.sleep(RETRY_SECONDS if self.failure else 0)
        else:
            if not archiver.pending:
                self.failures, self.failure = 0, None

    def describe(self, archiver: Archiver) -> ArchiveReport:
        is_late = archiver.pending is not None and time.time() - archiver.pending.time > LONGEST_DELAY_SECONDS
        late = ArchiveError("ArchiveBehind", "WAL is written faster than the bucket takes it.") if is_late else None
        report = archiver.report.copy()
        if archiver.backup or archiver.unconfirmed:
            report["backingUp"] = True
        if archiver.backup_failure:
            report["backupFailure"] = archiver.backup_failure
        if failure := self.failure or late:
            report["failure"] = {"reason": failure.reason, "message": str(failure)}
            if archiver.until:
                report["behindSince"] = timestamp(archiver.until)
            if DROPPED.exists():
                report["dropped"] = True
        return report

    def end(self) -> None:
        """For the agent's SIGTERM, which comes once Postgres has stopped. No step follows."""
        if self.last_archiver and self.lock.acquire(timeout=END_SECONDS):
            try:
                self.last_archiver.end()
            except (ArchiveError, OSError) as error:
                say(f"closing the archive failed: {error}")

    def run(self) -> None:
        while True:
            try:
                with self.lock:
                    self.step()
            except (OSError, ValueError, KeyError, subprocess.TimeoutExpired) as error:
                say(f"archiving failed: {error!r}")
                if self.archiver:
                    self.archiver.is_loaded = False
                time.sleep(RETRY_SECONDS)
            time.sleep(0.2 if self.archiver and self.archiver.pending else 1)
