"""Runs the real archiver.py, seed.py and locate.py on virtual time, with a bucket in memory and no Postgres.

It reads stories, which are lists of [method of World, ...arguments], and prints what each step gave.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).parents[1] / "python"
sys.path[:0] = [str(ROOT / folder) for folder in ("shared", "archive", "member", "jobs")]
DATA = tempfile.TemporaryDirectory()
os.environ.update(PGDATA=DATA.name, POSTGRES_MAJOR="17")

import archiver  # noqa: E402
import catalog  # noqa: E402
import liveness  # noqa: E402
import locate  # noqa: E402
import seed  # noqa: E402
import writers  # noqa: E402
from job import Failure  # noqa: E402
from repository import ArchiveError, Repository  # noqa: E402

SEGMENT = "0" * 23 + "1"
LOCATION = {"bucket": "b", "path": "/p", "retention": 14 * catalog.DAY}


class World:
    """A database is named by a letter, and its folders by that and a number."""

    def __init__(self, stored: dict) -> None:
        self.now = 1e9
        self.catalogs = {folder: json.dumps(each) for folder, each in stored.items()}
        self.backups = {folder: [b["label"] for b in catalog.backups_of(each)] for folder, each in stored.items()}
        self.orders, self.folders, self.running, self.ran = {}, {}, {}, {}
        self.deleted, self.actor, self.is_stepping, self.locked = [], "", False, set()
        self.knocks, self.busy, self.readers, self.searcher, self.written, self.commit_time = {}, set(), set(), "", 0, 0

    def write(self, folder: str, each: dict) -> None:
        self.catalogs[folder], self.written = json.dumps(each), self.written + 1

    def knock(self, folder: str) -> None:
        if self.searcher in self.readers:
            raise ArchiveError("ArchiveCredentialsRefused", "These keys only read.")
        self.knocks[folder] = str(self.now).encode()

    def on_stanza(self, folder: str, command: str, option: str) -> None:
        labels = self.backups.setdefault(folder, [])
        if folder in self.locked:
            raise ArchiveError("ArchiveFailed", "unable to acquire lock")
        if command == "expire":
            oldest = [label for label in labels if catalog.is_full(label)][-int(option.partition("=")[2])]
            self.backups[folder] = [label for label in labels if label >= oldest]
            self.note(folder, "backup")

    def back_up(self, folder: str, kind: str) -> SimpleNamespace:
        labels, own = self.backups[folder], f"{self.now:015.3f}"
        labels.append(f"{own}F" if kind == "full" else f"{labels[-1][:16]}_{own}D")
        return SimpleNamespace(returncode=0, poll=lambda: 0, terminate=lambda: None, wait=lambda: None)

    def stumble_in_backup(self, name: str) -> None:
        """A base backup begins that never ends, and a request to the bucket fails once."""
        each = self.running[name]
        self.locked.add(each.repository.folder)
        each.backup, each.is_loaded = archiver.RunningBackup(SimpleNamespace(poll=lambda: None), None, []), False

    def remove(self, folder: str) -> None:
        del self.catalogs[folder], self.backups[folder]
        self.note(folder, "folder")

    def note(self, folder: str, what: str) -> None:
        is_copy = "lost" in self.running[self.actor].catalog["writer"]
        idle = self.now - self.ran.get(folder, 0)
        self.deleted.append({"what": what, "isOwn": folder[0] == self.actor, "byCopy": is_copy, "idle": idle})

    def step(self, seconds: float = 0.01) -> None:
        self.now += seconds
        waiting = self.actor if self.is_stepping else None
        for name, each in self.running.items():
            # The others go on while one sleeps.
            if name != waiting:
                self.now, self.actor, self.is_stepping = self.now + 0.01, name, True
                self.ran[each.repository.folder] = self.now
                each.step(self.orders[name], 0)
        self.actor, self.is_stepping = waiting or self.actor, waiting is not None

    def wait(self, seconds: float) -> None:
        """A long time passes in a few leaps."""
        for _ in range(4):
            self.step(seconds / 4)
            for _ in range(3):
                self.step()

    def run(self, seconds: int) -> int:
        """Second by second. Gives the number of catalogs that were written."""
        self.written = 0
        for _ in range(seconds):
            self.step(1)
        return self.written

    def commit(self, name: str) -> None:
        self.busy.add(name)
        self.commit_time = self.now

    def reader(self, name: str) -> None:
        self.readers.add(name)

    def copy(self, name: str, ago: float = 0) -> object:
        """Of a time, or of the latest: whether it has the last commit, and how long the search took."""
        began, search = self.now, {"from": "source", **({"time": self.now - ago} if ago else {})}
        found = self.locate(name, search)
        if isinstance(found, str):
            return found
        stop = found["stop"] or json.loads(self.catalogs[found["folder"]])["spans"][-1]["marked"]
        return {"hasCommit": stop >= self.commit_time, "seconds": self.now - began}

    def order(self, name: str) -> dict:
        locations = {"own": LOCATION, "source": LOCATION}
        return self.orders.setdefault(name, {"application": name, "archive": LOCATION, "locations": locations})

    def start(self, name: str, folder: str = "") -> None:
        """Also a failover, or a cut-over to `folder`."""
        if folder and name in self.running:
            # The order to flush, of the step before a cut-over.
            self.now, self.actor = self.now + 0.01, name
            self.running[name].step(self.order(name), self.now)
        self.folders[name] = folder or self.folders.get(name, f"{name}1")
        self.running[name] = archiver.Archiver(Repository(LOCATION, self.folders[name]), self.order(name))
        self.step()

    def clone(self, name: str) -> None:
        """Starts on a clone of another's volumes."""
        self.order(name)["archive"] = {**LOCATION, "branch": name}
        self.start(name)

    def seed(self, name: str, folder: str) -> None:
        seed.own_folder = lambda _: folder
        seed.seed(LOCATION, self.order(name))

    def lose(self, name: str) -> None:
        self.running.pop(name, None)

    def end(self, name: str) -> None:
        self.now += 0.01
        archiver.LAST_MARKER.write_text(f"{self.now}|{SEGMENT}|1")
        if name in self.running:
            self.running.pop(name).end()

    def claim(self, name: str) -> None:
        self.order(name)["claim"] = str(self.now)

    def time(self) -> float:
        return self.now

    def report(self, name: str) -> dict:
        return self.running[name].report

    def locate(self, name: str, search: dict) -> object:
        self.searcher = name
        locate.read_orders, os.environ["SEARCH"] = lambda: self.order(name), json.dumps(search)
        try:
            return locate.locate().get("found", {})
        except (ArchiveError, Failure) as error:
            return str(error)

    def search(self, name: str, search: dict) -> object:
        """The folder, or why there is none."""
        found = self.locate(name, search)
        return found if isinstance(found, str) else found.get("folder")

    def resume(self, name: str, writer: str = "") -> object:
        return self.search(name, {"resume": {"writer": writer}})

    def at(self, name: str, ago: float) -> object:
        return self.search(name, {"from": "own", "time": self.now - ago})

    def stored(self) -> list:
        return sorted(self.catalogs)

    def audited(self, seconds: float) -> dict:
        """Waits, and gives what was deleted, and how each running database would restore the retention's times."""
        times = [self.now + seconds + 1 - LOCATION["retention"] * part / 40 for part in range(1, 41)]

        def restores() -> list:
            found = Repository(LOCATION).catalogs()
            views = [writers.history(found, name) for name in self.running]
            return [catalog.choose(view, time) for view in views for time in times if time < began]

        self.wait(400)
        began, self.deleted = self.now - 200, []
        before = restores()
        self.wait(seconds)
        found = Repository(LOCATION).catalogs()
        named = [(folder, each["label"]) for folder in found for each in catalog.backups_of(found[folder])]
        return {
            "before": [each and [each["folder"], each["backup"]] for each in before],
            "after": [each and [each["folder"], each["backup"]] for each in restores()],
            "missing": [each for each in named if not {each[1], each[1][:16]} <= set(self.backups[each[0]])],
            "deleted": self.deleted,
        }


def query(script: str) -> str:
    if script == archiver.MARK:
        world.busy.discard(world.actor)
        return f"1|t|{world.now}\n{SEGMENT}"
    return ("2" if world.actor in world.busy else "1") if script.startswith("SELECT age") else ""


time.time, time.sleep = lambda: world.now, lambda seconds: world.step(seconds)
archiver.query, archiver.say, seed.admin = query, lambda _: None, lambda _: "shop"
archiver.wal_chain.missing = lambda *_: []
archiver.LAST_MARKER, archiver.LAST_ERROR, archiver.DROPPED = (Path(DATA.name, name) for name in "abc")
archiver.STATUS.mkdir(parents=True)
(archiver.STATUS / f"{SEGMENT}.done").touch()
liveness.print = lambda _: None
locate.run = lambda *_: "postgres (PostgreSQL) 17.1"
seed.back_up = lambda self: world.back_up(self.folder, "full")
Repository.files = lambda _: list(world.catalogs)
Repository.read_catalog = lambda self: json.loads(world.catalogs.get(self.folder, "null"))
Repository.write_catalog = lambda self, each: world.write(self.folder, each)
Repository.knock = lambda self: world.knock(self.folder)
Repository.last_knock = lambda self: world.knocks.get(self.folder, b"")
Repository.on_stanza = lambda self, *arguments: world.on_stanza(self.folder, *arguments)
Repository.start_backup = lambda self, kind, _: world.back_up(self.folder, kind)
Repository.remove = lambda self: world.remove(self.folder)
Repository.backups = lambda self: [
    {"label": label, "info": {"size": 1}, "archive": {"stop": SEGMENT}} for label in world.backups[self.folder]
]

given, results = json.load(sys.stdin), []
for story in given["stories"]:
    world = World(given["stored"])
    results.append([getattr(world, method)(*arguments) for method, *arguments in story])
print(json.dumps(results))
