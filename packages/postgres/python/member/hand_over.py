"""The preStop hook: an evicted primary goes on serving until a synchronous standby has taken over.

A pod that is simply deleted doesn't wait, since the other members may be stopping too.
"""

import time

from clients import NAME, cluster_members, kubernetes, patroni
from membership import synchronous_standby

# A switchover takes up to 20 s more, and Postgres needs the rest of the grace period to stop.
WAIT_SECONDS = 20


def is_evicted() -> bool:
    conditions = kubernetes("GET", f"pods/{NAME}")["status"]["conditions"]
    return any((each["type"], each["status"]) == ("DisruptionTarget", "True") for each in conditions)


def main() -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        members = cluster_members()
        if len(members) < 2 or members.get(NAME, {}).get("role") != "leader" or not is_evicted():
            return
        if successor := synchronous_standby(members):
            patroni("POST", "/switchover", {"leader": NAME, "candidate": successor}, timeout=25)
        time.sleep(0.2)


if __name__ == "__main__":
    main()
