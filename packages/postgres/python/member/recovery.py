"""Carries out the operator's orders about the archive and restores. See recovery/orders.ts and report.ts."""

import os
import shutil
import subprocess
import time

from archiver import MARK_SECONDS, Archiver, query
from catalog import timestamp
from checks import PGDATA
from clients import patroni, say
from pgbackrest_push import DROPPED
from repository import ArchiveError, Repository, own_folder, read_orders

GENERATION = os.environ.get("GENERATION", "first")
RETRY_SECONDS = 3
FAILURES_BEFORE_REPORT = 2
LONGEST_DELAY_SECONDS = 4 * MARK_SECONDS


class Recovery:
    def __init__(self) -> None:
        self.archiver: Archiver | None = None
        self.failures = 0
        self.failure: ArchiveError | None = None
        # The token of the last order to flush, the time by which its WAL was written, and the free space then.
        self.flush: tuple = (None, 0.0, 0)
        self.report: dict = {"generation": GENERATION}

    def step(self) -> None:
        orders = read_orders()
        is_primary = bool(orders) and patroni("GET", "/primary")[0] == 200
        self.choose_archiver(orders.get("archive") if is_primary else None)
        flush = orders.get("flush") if is_primary else None
        if flush and flush["token"] != self.flush[0]:
            # Postgres then stops quickly, however much was written before.
            query("CHECKPOINT")
            self.flush = (flush["token"], time.time(), shutil.disk_usage(PGDATA.parent).free)
        token, moment, free = self.flush
        if self.archiver:
            self.archive(orders, moment)
        is_flushed = flush and (not self.archiver or (self.archiver.until or 0) >= moment)
        self.report = {
            "revision": orders.get("revision", ""),
            "generation": GENERATION,
            **({"flushed": {"token": token, "at": timestamp(moment), "freeBytes": free}} if is_flushed else {}),
            **({"archive": self.describe(self.archiver)} if self.archiver else {}),
        }

    def choose_archiver(self, archive: "dict | None") -> None:
        repository = archive and Repository(archive, own_folder(archive))

        def place(each: Repository) -> list:
            return [each.folder, *map(each.location.get, ("endpoint", "bucket", "path"))]

        if self.archiver and repository and place(self.archiver.repository) == place(repository):
            if repository.location != self.archiver.repository.location:
                self.archiver.repository, self.archiver.catalog = repository, None
                self.archiver.next_backup = self.archiver.next_tidy = 0
            return
        if self.archiver:
            self.archiver.stop()
        self.archiver = Archiver(repository) if repository else None
        self.failures, self.failure = 0, None

    def archive(self, orders: dict, moment: float) -> None:
        try:
            self.archiver.step(orders, moment)
        except ArchiveError as error:
            self.archiver.catalog, self.archiver.next_backup = None, 0
            self.failures += 1
            if self.failures >= FAILURES_BEFORE_REPORT:
                self.failure = error
            say(f"archiving failed: {error}")
            time.sleep(RETRY_SECONDS if self.failure else 0)
        else:
            if not self.archiver.pending:
                self.failures, self.failure = 0, None

    def describe(self, archiver: Archiver) -> dict:
        is_late = archiver.pending is not None and time.time() - archiver.pending.time > LONGEST_DELAY_SECONDS
        late = ArchiveError("ArchiveBehind", "WAL is written faster than the bucket takes it.") if is_late else None
        failure = self.failure or late
        report = {
            **archiver.report,
            "backingUp": bool(archiver.backup or archiver.unconfirmed) or None,
            "backupFailure": archiver.backup_failure,
            "failure": failure and {"reason": failure.reason, "message": str(failure)},
            "behindSince": failure and archiver.until and timestamp(archiver.until),
            "dropped": (failure and DROPPED.exists()) or None,
        }
        return {key: value for key, value in report.items() if value is not None}

    def run(self) -> None:
        while True:
            try:
                self.step()
            except (OSError, ValueError, KeyError, subprocess.TimeoutExpired) as error:
                say(f"archiving failed: {error!r}")
                if self.archiver:
                    self.archiver.catalog = None
                time.sleep(RETRY_SECONDS)
            time.sleep(0.2 if self.archiver and self.archiver.pending else 1)
