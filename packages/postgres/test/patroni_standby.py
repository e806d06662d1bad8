"""The real Patroni's watch and probe, as Berth patches them, in a standby's loop on virtual time."""

from __future__ import annotations

import json
import logging
import sys
import time
from types import SimpleNamespace

import patroni.postgresql  # noqa: F401  (patroni.ha can't be imported first)
import patroni_site
from patroni.dcs import Cluster, Leader, Member
from patroni.ha import Ha

given = json.loads(sys.argv[1])
renewals, now, probes = given["renewals"], 0, []
members = [Member(0, name, None, {"api_url": name}) for name in ("primary", "standby")]


def wait(version: object, timeout: float) -> bool:
    """As Patroni's store for Kubernetes, which allows a watched lock half a second more."""
    global now
    end = now + timeout + (0 if version is None else 0.5)
    renewal = min((at for at in renewals if now < at <= end), default=None)
    now = renewal or end
    return renewal is not None


def request(member: Member, timeout: float, retries: int) -> SimpleNamespace:
    global now
    answer = given["primary"] if member.name == "primary" else "answers"
    probes.append([member.name, now])
    now += timeout if answer == "hangs" else 0
    if answer != "answers":
        raise OSError(answer)
    return SimpleNamespace(data=b'{"role": "replica", "xlog": {"replayed_location": 1}}')


logging.disable()
time.monotonic = lambda: now
patroni_site.patch()
postgres, store = SimpleNamespace(name="own", cancellable=None), SimpleNamespace(ttl=20, watch=wait)
ha, next_run = Ha(SimpleNamespace(postgresql=postgres, dcs=store, watchdog=None, request=request)), 0
while now < (renewed := max(at for at in renewals if at <= now)) + 20:
    initialize, config, _, *rest = Cluster.empty()
    ha.cluster = Cluster(initialize, config, Leader(str(renewed), None, members[0]), *rest)
    next_run += 3
    if ha.watch(next_run - now):
        next_run = now
reachable = [ha.fetch_node_status(member).reachable for member in members]
print(json.dumps({"decidedAt": now, "reachable": reachable, "probes": probes}))
