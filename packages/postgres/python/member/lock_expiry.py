"""Has a standby start the election when the leader lock expires, and not up to five seconds later.

Patroni looks at the lock once a cycle, and then waits for the old primary to answer. Here that wait takes place in the
lock's last seconds. The lock lasts as long as before, and a primary that answers is asked again in the election.
"""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from patroni.dcs import Member
    from patroni.ha import Ha, _MemberStatus

# How long Patroni waits for a member's status.
PROBE_SECONDS = 2
# For how long a failed probe stands in for the election's own.
FRESH_SECONDS = 1


def elect_at_expiry(ha_class: type[Ha]) -> None:
    """Wraps two methods of Patroni's `Ha`."""
    watch, fetch_node_status = ha_class.watch, ha_class.fetch_node_status
    lock_version, expires_at = None, 0.0
    failed_probe: _MemberStatus | None = None
    failed_at = 0.0

    def watch_until_expiry(self: Ha, timeout: float) -> bool:
        nonlocal lock_version, expires_at, failed_probe, failed_at
        if not self.cluster or self.cluster.is_unlocked() or self.has_lock(False):
            return bool(watch(self, timeout))
        leader = self.cluster.leader
        # Patroni noted this renewal earlier in the same cycle, so by its count the lock expires no later.
        if leader.version != lock_version:
            lock_version, expires_at = leader.version, time.monotonic() + self.dcs.ttl
        left = expires_at - time.monotonic()
        if not 0 < left <= timeout + PROBE_SECONDS + FRESH_SECONDS:
            return bool(watch(self, timeout))

        if self.dcs.watch(None, max(0, left - PROBE_SECONDS)):
            return True
        status = fetch_node_status(self, leader.member)
        failed_probe, failed_at = None if status.reachable else status, time.monotonic()
        self.dcs.watch(None, max(0, expires_at - time.monotonic()))
        return True

    def fetch_unless_just_failed(self: Ha, member: Member) -> _MemberStatus:
        fresh = failed_probe if time.monotonic() - failed_at < FRESH_SECONDS else None
        if fresh and (member.name, member.api_url) == (fresh.member.name, fresh.member.api_url):
            return fresh
        return fetch_node_status(self, member)

    ha_class.watch, ha_class.fetch_node_status = watch_until_expiry, fetch_unless_just_failed
