"""A volume's Jobs: `volume_job.py TASK`. Each can be killed at any point, and run again."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import stat
import sys
import time
from pathlib import Path
from typing import Callable, Iterator

from databases import databases_in, make_writable
from restic import Failure, Repository, Snapshot, literal
from retention import expired_for
from snapshot import take_snapshot
from sqlite_copy import SIDECARS, beside, is_database
from succession import View

ROOT = Path(os.environ.get("VOLUME_ROOT", "/data"))
# It is there for as long as the volume may hold half a restore, and names the snapshot from before.
MARKER = ROOT / ".berth-restoring"
NO_FILES = ("lost+found", MARKER.name)
# Kubernetes passes on 4 KiB of a termination message.
MOST_LISTED = 150

result: dict[str, object] = {}


def entries() -> Iterator[Path]:
    for folder, folders, files in os.walk(ROOT):
        yield from (Path(folder, name) for name in folders + files)


def size_of(path: Path, on_disk: bool = False) -> int:
    try:
        found = path.lstat()
    except OSError:
        return 0
    return found.st_blocks * 512 if on_disk else found.st_size


def measure() -> None:
    # Not the file system's own count: a volume can be a folder of a larger one.
    result.update(used=sum(size_of(each, on_disk=True) for each in entries()), free=shutil.disk_usage(ROOT).free)


def view_of(snapshots: list[Snapshot]) -> View:
    return View(snapshots, os.environ.get("APPLICATION_UID", ""), os.environ.get("CLAIM_UID", ""))


def list_snapshots(snapshots: list[Snapshot]) -> None:
    half = MOST_LISTED // 2
    older = snapshots[half:]
    shown = snapshots[:half] + older[::-1][:: len(older) // half + 1][::-1]
    result["snapshots"] = [
        f"{each.id} {each.time}{' u' if each.is_undo else ' i' if each.is_inconsistent else ''}" for each in shown
    ]


def back_up() -> None:
    measure()
    repository = Repository()
    if not repository.url:
        return
    if MARKER.exists():
        raise Failure("The volume is in the middle of a restore.")
    if repository.exists():
        repository.run("unlock")
    else:
        repository.run("init")
    tags = [*os.environ.get("TAGS", "").split(), *view_of(repository.snapshots()).tags()]
    snapshot, problem = take_snapshot(repository, ROOT, NO_FILES, *tags)
    result["snapshot"] = snapshot
    view = view_of(repository.snapshots())
    result["isSecond"] = view.is_second
    old = expired_for(view, time.time(), int(os.environ["RETENTION_SECONDS"]))
    list_snapshots([each for each in view.history if each not in old])
    if old:
        repository.run("forget", "--prune", *(each.id for each in old))
    if problem:
        raise Failure(f"The snapshot {snapshot} has the other files, but {problem}")


def then_back_up() -> None:
    """After a restore, so that a total loss doesn't bring back what it replaced. The restore has succeeded anyway."""
    try:
        back_up()
    except Failure as failure:
        result["backupFailure"] = str(failure)


def remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)


def write_files(repository: Repository, snapshot: Snapshot, path: str = "") -> None:
    """Makes the volume, or one path in it, as it is in the snapshot. A second copy would need twice the room."""

    def write(folder: str, *options: str) -> None:
        repository.run("--no-lock", "restore", "--quiet", *options, f"{snapshot.id}:{folder}", f"--target={ROOT}")

    target = ROOT / path.lstrip("/")
    only = [f"--include={literal(path)}"] if path else []
    was_database = is_database(target)
    folder = next((each for each in snapshot.paths if each != str(ROOT)), "")
    nodes = repository.nodes(snapshot.id, folder + path) if folder else ()
    copies = [ROOT / Path(node["path"]).relative_to(folder) for node in nodes if node["type"] == "file"]
    make_writable(ROOT, copies)
    if path and not list(node for node in repository.nodes(snapshot.id, str(target)) if node["path"] == str(target)):
        remove(target)
    elif not path and all(node["path"] == str(ROOT) for node in repository.nodes(snapshot.id, str(ROOT))):
        # restic deletes nothing where it restores nothing, as on a volume that had only databases.
        for each in [each for each in ROOT.iterdir() if each.name not in NO_FILES]:
            remove(each)
    else:
        write(str(ROOT), "--delete", *(only or [f"--exclude=/{name}" for name in NO_FILES]))
    if copies:
        make_writable(ROOT, copies)
        write(folder, *only)
    if was_database or is_database(target):
        # SQLite would apply the present WAL or journal to it. A database that wasn't copied needs the snapshot's.
        for suffix in SIDECARS:
            beside(target, suffix).unlink(missing_ok=True)
        if not copies:
            write(str(ROOT), *(f"--include={literal(path + suffix)}" for suffix in SIDECARS))
    if os.environ.get("SHARES_WITH_GROUP"):
        # The image's user isn't known yet, and has only the volume's group in common with this one.
        for each in entries():
            found = each.lstat()
            if found.st_uid == os.getuid() and not stat.S_ISLNK(found.st_mode):
                each.chmod(stat.S_IMODE(found.st_mode) | (found.st_mode & 0o700) >> 3)
    os.sync()


def mark(snapshot: str) -> None:
    MARKER.write_text(snapshot)
    os.sync()


def fill() -> None:
    """Gives a new volume its newest files: those of its own archive, or else of its source's."""
    if MARKER.exists() or all(each.name in NO_FILES for each in ROOT.iterdir()):
        after, until = float(os.environ.get("IGNORE_UNTIL", "0")), float(os.environ.get("SOURCE_TIME", "inf"))
        for prefix, start, end in (("", after, float("inf")), ("SOURCE_", 0.0, until)):
            repository = Repository(prefix)
            snapshots = view_of(repository.snapshots()).history if repository.url and repository.exists() else []
            found = next((each for each in snapshots if start < each.time <= end and not each.is_undo), None)
            if found:
                mark("")
                write_files(repository, found)
                result.update(restored=found.time, isCopy=bool(prefix), isInconsistent=found.is_inconsistent)
                break
        MARKER.unlink(missing_ok=True)
    then_back_up()


def check() -> None:
    """Reads all that a restore will, while the app runs."""
    repository, snapshot, path = Repository(), os.environ["SNAPSHOT"], os.environ.get("RESTORE_PATH", "")
    if not repository.exists():
        raise Failure("The archive no longer has that snapshot.")
    found = repository.find(snapshot)
    kinds, filled, needed, files = set(), set(), 0, 0
    for folder in found.paths:
        for node in repository.nodes(snapshot, f"{folder}{path}"):
            kinds.add(node["type"])
            if node["type"] == "file":
                filled.add(folder)
                files += 1
            needed += max(0, node.get("size", 0) - size_of(ROOT / Path(node["path"]).relative_to(folder)))
    # An undo removes what its restore has added.
    if not kinds and not found.is_undo:
        raise Failure("That snapshot has no such file or folder. Give its path from the volume's root.")
    free = shutil.disk_usage(ROOT).free
    if needed > free:
        raise Failure(
            f"It needs {-(-needed >> 20)} MiB more, and the volume has {free >> 20} MiB free. Raise its size."
        )
    repository.read_through(snapshot, [f"{folder}{path}" for folder in filled], files)
    target = ROOT / path.lstrip("/")
    if path and (filled - {str(ROOT)} or is_database(target) or databases_in(target)):
        result["hasSqlite"] = True
    repository.run("unlock")


def restore() -> None:
    repository, tag = Repository(), os.environ["OPERATION"]
    if not repository.exists():
        raise Failure("The archive is gone.")
    # A further try must not take half a restore for the files from before.
    view = view_of(repository.snapshots())
    undo = next((each.id for each in view.snapshots if tag in each.tags), None)
    result["undo"] = undo = undo or take_snapshot(repository, ROOT, NO_FILES, "undo", tag, *view.tags())[0]
    mark(undo)
    path = os.environ.get("RESTORE_PATH", "")
    write_files(repository, repository.find(os.environ["SNAPSHOT"]), path)
    MARKER.unlink()
    if not path:
        return then_back_up()
    # Other files may still be damaged, and a snapshot of them would become the latest.
    with contextlib.suppress(Failure):
        list_snapshots(view_of(repository.snapshots()).history)


def revert() -> None:
    """After a failed restore. It needs the bucket only if a file may have changed."""
    undo = MARKER.read_text() if MARKER.exists() else ""
    if undo:
        repository = Repository()
        repository.exists()
        write_files(repository, repository.find(undo), os.environ.get("RESTORE_PATH", ""))
    MARKER.unlink(missing_ok=True)


TASKS: dict[str, Callable[[], None]] = {
    "backup": back_up,
    "fill": fill,
    "check": check,
    "restore": restore,
    "revert": revert,
}

if __name__ == "__main__":
    try:
        TASKS[sys.argv[1]]()
    except (Failure, OSError) as error:
        result["failure"] = str(error)
    text = json.dumps(result, separators=(",", ":"))
    print(text)
    Path(os.environ.get("TERMINATION_LOG", "/dev/termination-log")).write_text(text)
    sys.exit("failure" in result)
