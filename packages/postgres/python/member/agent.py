"""Does inside a member what the operator can't from outside, and reports in an annotation on its pod.

It sets and proves passwords, restarts Postgres in place, clones a stale standby again, and ends a hanging Postgres.
members.ts reads the report.
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, cast

import checks
import passfile
from clients import admin, login_error, patch_own_pod, patroni, read_setup, say
from generations import APPLIED
from index_guard import IndexGuard
from majors import majors
from membership import Membership
from monitor import Monitor
from parameters import Parameters
from provision import Refusal, provision
from recovery import Recovery
from silent_standby import SilentStandby
from upgrade_check import MARKER, remove_leftovers

if TYPE_CHECKING:
    from messages import AgentReport, Setup

REPORT = "delivion.io/report"
RESTART_REQUEST = Path("/etc/berth/pod/restart")
LOADED_PASSWORDS = Path("/tmp/loaded-passwords")
PASSFILE = Path("/tmp/pgpass")

CHECK_SECONDS = 5
# After a cut-over, the time until the first proven login is downtime.
EAGER_SECONDS = 60
# An unchanged report writes nothing. Sending it again only repairs a removed annotation.
RESEND_SECONDS = 300
HANGS_BEFORE_KILL = 5
FAILED_LOGINS_BEFORE_REPORT, FAILING_SECONDS_BEFORE_REPORT = 4, 2
# Postgres checks these limits after the password.
NO_SLOT_AFTER_LOGIN = ("remaining connection slots", "too many connections for")


def kill_postgres() -> None:
    postmaster = int((checks.PGDATA / "postmaster.pid").read_text().split()[0])
    processes = [postmaster]
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{postmaster}\n" in status.read_text():
                processes.append(int(status.parent.name))
    for pid in processes:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


class Agent:
    def __init__(self, patroni_pid: int) -> None:
        self.patroni_pid = patroni_pid
        self.recovery = Recovery()
        self.monitor = Monitor(lambda: getattr(self.recovery.archiver, "until", None))
        self.parameters = Parameters(checks.PGDATA, RESTART_REQUEST)
        self.guard = IndexGuard(checks.PGDATA)
        self.setup: Setup = {}
        self.report: AgentReport = {"major": os.environ["POSTGRES_MAJOR"], "majors": majors()}
        self.sent, self.sent_at = "", 0.0
        self.next_check = self.failing_since = 0.0
        self.eager_until = time.monotonic() + EAGER_SECONDS
        self.applied_revision = ""
        with contextlib.suppress(OSError, ValueError):
            self.applied_revision, self.report["provisioned"] = json.loads(APPLIED.read_text())
        # The role in which it has found that no upgrade has left anything.
        self.clean_as: bool | None = None
        self.hangs = self.failed_logins = self.stale_checks = self.oom_kills = 0

    def is_eager(self) -> bool:
        return time.monotonic() < self.eager_until

    def step(self) -> None:
        self.report["secret"] = admin("revision")
        self.setup = read_setup()
        if self.report.get("setup") != self.setup.get("revision", ""):
            self.report["setup"], self.next_check = self.setup.get("revision", ""), 0
        self.reload_for_passwords()
        self.parameters.restart_if_asked()
        is_behind = self.report.get("login") != self.report["secret"] or self.parameters.is_behind()
        is_failing = not self.is_eager() and (self.report.get("loginError") or self.report.get("startFailed"))
        if time.monotonic() >= self.next_check or self.hangs or (is_behind and not is_failing):
            self.check()

    def reload_for_passwords(self) -> None:
        """The only cause of a reload. One during a clone or a start can tear postgresql.conf, but a standby with
        old passwords may never get past either."""
        passwords = admin("patroni.yml")
        # The signal would end a Patroni that is still starting.
        if passwords != LOADED_PASSWORDS.read_text() and patroni("GET", "/liveness")[0] == 200:
            LOADED_PASSWORDS.write_text(passwords)
            os.kill(self.patroni_pid, signal.SIGHUP)
        passfile.renew(PASSFILE, admin("replication-password"))

    def check(self) -> None:
        is_due = time.monotonic() >= self.next_check
        if is_due:
            self.next_check = time.monotonic() + CHECK_SECONDS
            self.check_resources()
        if self.check_hang():
            return
        # The same answer, but /patroni waits over a second to ask a Postgres again that isn't up yet.
        path = "/health" if self.is_eager() else "/patroni"
        status = cast("dict[str, object]", json.loads(patroni("GET", path)[1]))
        state = status.get("state")
        if state != "running":
            self.report.pop("login", None)
            if state in ("start failed", "initdb failed"):
                self.report["startFailed"] = True
            return
        self.report["startFailed"] = False
        self.parameters.refresh()
        is_primary = status.get("role") == "primary"
        if is_due or self.report.get("login") != self.report["secret"]:
            self.check_login(is_primary)
            # What follows can be slow.
            with contextlib.suppress(OSError):
                self.send()
        if not is_primary:
            self.report.pop("provisioned", None)
        elif self.report.get("login") == self.report["secret"]:
            self.provision(is_due)
        if is_due and "login" in self.report:
            self.clean_up(is_primary)
        if is_due:
            self.report["corrupt"] = checks.has_checksum_failures()
            self.stale_checks = self.stale_checks + 1 if not is_primary and checks.is_too_stale() else 0
        if self.stale_checks >= 2:
            say("this standby is too far behind to catch up, and is cloned again")
            if patroni("POST", "/reinitialize", {"force": True}, timeout=600)[0] == 200:
                self.stale_checks = 0

    def clean_up(self, is_primary: bool) -> None:
        if (marker := checks.PGDATA.with_name(MARKER)).exists():
            self.clean_as = None
            marker.unlink()
        if self.clean_as != is_primary and remove_leftovers():
            self.clean_as = is_primary

    def provision(self, is_due: bool) -> None:
        """What was refused is tried again, since its cure may be in the database."""
        done, revision = self.report.get("provisioned"), self.report["setup"]
        if done and done["revision"] == revision and not (is_due and done["refusals"]):
            return
        try:
            refusals = provision(self.setup)
        except Refusal as refusal:
            refusals = [f"The extensions and roles can't be set up: {refusal}."]
        except OSError as error:
            say(f"setting up the extensions and roles failed: {error}")
            return
        self.report["provisioned"] = {"revision": revision, "refusals": refusals[:5]}
        APPLIED.write_text(json.dumps([self.applied_revision, self.report["provisioned"]]))

    def check_resources(self) -> None:
        self.report.pop("freeBytes", None)
        if (free := checks.low_free_bytes()) is not None:
            self.report["freeBytes"] = free
        used, size = self.monitor.latest["diskUsed"], self.monitor.latest["diskSize"]
        # In steps of 5%, and once given it ends only at 75%, so that reports stay rare.
        was_almost_full = self.report.pop("usedBytes", None)
        if size and used >= size * (0.75 if was_almost_full else 0.8):
            self.report["usedBytes"] = max(16, used * 20 // size) * size // 20
        kills = checks.oom_kills()
        if kills > self.oom_kills:
            self.report["outOfMemoryAt"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        self.oom_kills = kills

    def check_hang(self) -> bool:
        """Patroni keeps its connection, and so the leader's lock, while the postmaster hangs."""
        self.hangs = self.hangs + 1 if checks.is_hanging(CHECK_SECONDS) else 0
        self.report["hanging"] = self.hangs > 1
        if self.hangs >= HANGS_BEFORE_KILL:
            say("Postgres doesn't answer, and is killed")
            # With a synchronous standby, this demotes the primary as soon as it is dead. Else Patroni starts it again.
            patroni("POST", "/switchover", {"leader": os.environ["PATRONI_NAME"]}, timeout=CHECK_SECONDS)
            kill_postgres()
            self.hangs = 0
            return True
        return self.hangs > 0

    def check_login(self, is_primary: bool) -> None:
        revision = self.report["secret"]
        error = login_error()
        is_proved = error is None or error.startswith(NO_SLOT_AFTER_LOGIN)
        if is_primary and (not is_proved or self.applied_revision != revision):
            script = Path(__file__).with_name("roles.sh")
            if subprocess.run(["bash", str(script)], timeout=60, check=False).returncode == 0:
                self.applied_revision = revision
            error = login_error()
            is_proved = self.applied_revision == revision and (error is None or error.startswith(NO_SLOT_AFTER_LOGIN))
        self.report.pop("noConnections", None)
        if error is not None and (is_proved or "too many clients" in error):
            self.report["noConnections"] = error
        if not self.failed_logins:
            self.failing_since = time.monotonic()
        self.failed_logins = 0 if is_proved or "noConnections" in self.report else self.failed_logins + 1
        is_lasting = time.monotonic() - self.failing_since >= FAILING_SECONDS_BEFORE_REPORT
        if is_proved:
            self.report["login"], self.eager_until = revision, 0
            self.report.pop("loginError", None)
        elif self.failed_logins >= FAILED_LOGINS_BEFORE_REPORT and is_lasting:
            self.report.pop("login", None)
            self.report.pop("loginError", None)
            if is_primary:
                self.report["loginError"] = error or "the roles could not be set"

    def send(self) -> None:
        report = {**self.report, **self.parameters.report, **self.guard.report, "recovery": self.recovery.report}
        if "indexes" in report:
            report.pop("login", None)
        text = json.dumps(
            {key: value for key, value in sorted(report.items()) if value is not None and value is not False}
        )
        if text != self.sent or time.monotonic() > self.sent_at + RESEND_SECONDS:
            patch_own_pod({"annotations": {REPORT: text}})
            self.sent, self.sent_at = text, time.monotonic()


def run(agent: Agent) -> None:
    # A step of the agent can take minutes, and a failover must not wait for it.
    tasks = (Membership().run, agent.recovery.run, agent.monitor.run, agent.monitor.serve, agent.guard.run)
    threads = [threading.Thread(target=task, daemon=True) for task in (*tasks, SilentStandby().run)]
    for thread in threads:
        thread.start()
    # The agent is started again, so a thread that has crashed never leaves a stale report.
    while all(thread.is_alive() for thread in threads):
        for task in (agent.step, agent.send):
            try:
                task()
            except (OSError, ValueError, subprocess.TimeoutExpired) as error:
                say(f"{task.__name__} failed: {error}")
                time.sleep(0 if agent.is_eager() else 2)
        time.sleep(0.1 if agent.is_eager() else 0.5)


def main() -> None:
    # As an exception, the signal also ends the psql that a step is waiting for.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    agent = Agent(int(sys.argv[1]))
    try:
        run(agent)
    except SystemExit:
        agent.monitor.save()
        agent.recovery.end()
        # Python's own exit can abort while another thread prints.
        os._exit(0)


if __name__ == "__main__":
    main()
