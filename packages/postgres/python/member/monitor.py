"""Keeps a day of this member's figures, and gives them to whoever forwards its port. packages/inspect reads them.

A request is one line, with Patroni's API authorization if it asks for details, and the answer is one line of JSON.
"""

import contextlib
import hmac
import json
import socketserver
import subprocess
import threading
import time
from pathlib import Path
from typing import Callable

import checks
from catalog import SEGMENT_BYTES
from clients import OWN_SETTINGS, admin, psql
from normalize import normalize

PORT = 8009
STORE = checks.PGDATA.with_name(".samples.json")
SAMPLE_SECONDS, FRESH_SECONDS = 15, 2
# Samples older than an hour are merged, and the store is written, this often.
BUCKET_SECONDS = 300
KEPT_SECONDS = 25 * 3600
PEAKS = ("connections", "lagBytes", "lagSeconds", "backlogBytes")


def run_file(name: str) -> "list[str]":
    database = admin("app-database")
    quoted = database.replace("\\", "\\\\").replace("'", "\\'")
    variables = ["-v", f"database={database}", "-v", f"connection=dbname='{quoted}'"]
    script = Path(__file__).with_name(name).read_text()
    with contextlib.suppress(subprocess.TimeoutExpired):
        return psql(script, *variables, PGOPTIONS=f"{OWN_SETTINGS} -c statement_timeout=3s").stdout.split("\n")[:-1]
    return []


def thinned(samples: "list[dict]", now: float) -> "list[dict]":
    """Counters are cumulative, so a bucket's last sample has its mean rate. Gauges keep their peak."""
    kept: dict = {}
    for sample in samples:
        if sample["at"] > now - KEPT_SECONDS:
            key = sample["at"] if sample["at"] > now - 3600 else sample["at"] // BUCKET_SECONDS
            before = kept.get(key, {})
            peaks = {name: max(sample[name], before.get(name, 0)) for name in PEAKS if name in sample}
            kept[key] = {**sample, **peaks}
    return list(kept.values())


def details() -> dict:
    found = dict(zip(("statements", "activity", "tables"), map(json.loads, run_file("details.sql"))))
    for row in [*(found.get("statements") or []), *found.get("activity", [])]:
        row["statement"] = normalize(row["statement"])
    for table in found.get("tables", []):
        table["rows"] = table.pop("liveRows") or max(0, table["knownRows"])
        del table["knownRows"]
    return {key: value for key, value in found.items() if value is not None}


class Monitor:
    def __init__(self, archived_until: "Callable[[], float | None]") -> None:
        self.archived_until = archived_until
        self.lock = threading.Lock()
        self.latest: dict = {"at": 0}
        self.samples: list = []
        with contextlib.suppress(OSError, ValueError):
            self.samples = json.loads(STORE.read_bytes())

    def sample(self) -> dict:
        with self.lock:
            if time.time() - self.latest["at"] >= FRESH_SECONDS:
                used, total = checks.disk_use()
                sample = {"at": round(time.time()), "diskUsed": used, "diskSize": total}
                for line in run_file("figures.sql"):
                    sample.update(json.loads(line))
                if until := self.archived_until():
                    waiting = sum(1 for _ in checks.PGDATA.glob("pg_wal/archive_status/*.ready"))
                    sample.update(backlogBytes=waiting * SEGMENT_BYTES, archiveLagSeconds=round(time.time() - until))
                self.latest = sample
            return self.latest

    def answer(self, request: dict) -> dict:
        latest = self.sample()
        earlier = [each for each in self.samples if each["at"] < latest["at"]]
        is_allowed = hmac.compare_digest(request.get("token", "").encode(), admin("api-authorization").encode())
        samples = [*earlier[-1 if request.get("brief") else 0 :], latest]
        return {"samples": samples, **({"details": details()} if is_allowed else {})}

    def serve(self) -> None:
        monitor = self

        class Handler(socketserver.StreamRequestHandler):
            timeout = 15

            def handle(self) -> None:
                with contextlib.suppress(OSError, ValueError):
                    answer = monitor.answer(json.loads(self.rfile.readline(1000)))
                    self.wfile.write(json.dumps(answer, separators=(",", ":")).encode() + b"\n")
                    # A port forward can drop what is in flight when this side closes first.
                    self.rfile.read(1)

        socketserver.ThreadingTCPServer.allow_reuse_address = socketserver.ThreadingTCPServer.daemon_threads = True
        socketserver.ThreadingTCPServer(("127.0.0.1", PORT), Handler).serve_forever()

    def save(self) -> None:
        with contextlib.suppress(OSError):
            STORE.with_suffix(".new").write_text(json.dumps(self.samples))
            STORE.with_suffix(".new").replace(STORE)

    def run(self) -> None:
        saved = time.monotonic()
        while True:
            # A full disk must not end the agent.
            with contextlib.suppress(OSError, ValueError):
                self.samples = thinned([*self.samples, self.sample()], time.time())
                if time.monotonic() - saved > BUCKET_SECONDS:
                    saved = time.monotonic()
                    self.save()
            time.sleep(SAMPLE_SECONDS)
