"""A cancel request comes on a connection of its own, and so reaches any pooler. PgBouncer passes it on to the peer
whose ID is in the key.

Each pooler has a session on the primary, whose application_name gives the others its ID and address. That needs no
rights in Kubernetes, and doesn't lag as DNS does.
"""

from __future__ import annotations

import random
import re
from pathlib import Path

from cancel_relay import relay

HIGHEST_ID = 16_383
PORT = 5432
# Only the app's role can pose as a pooler, and that can cancel its own queries anyway.
NAMES = """SELECT string_agg(application_name, ' ') FROM pg_catalog.pg_stat_activity
    WHERE usename = session_user AND application_name LIKE 'berth-pooler/%'"""


class Peers:
    def __init__(self, address: str, sockets: Path) -> None:
        self.address, self.id, self.sockets = address, random.randint(1, HIGHEST_ID), sockets
        sockets.mkdir(exist_ok=True)
        # None is forgotten, since after a failover each has to connect again.
        self.addresses: dict[int, str] = {}

    def name(self) -> str:
        return f"berth-pooler/{self.id}/{self.address}"

    def add(self, peer: int, address: str) -> None:
        is_new, self.addresses[peer] = peer not in self.addresses, address
        if is_new:
            path = self.sockets / f".s.PGSQL.{peer}"
            # /tmp outlasts a restart of the container.
            path.unlink(missing_ok=True)
            relay(str(path), lambda: (self.addresses[peer], PORT))

    def learn(self, names: list[str]) -> None:
        for name in sorted(names, reverse=True):
            match = re.fullmatch(r"berth-pooler/([1-9]\d*)/([0-9a-f.:]+)", name)
            if match and int(match[1]) <= HIGHEST_ID and match[2] != self.address:
                self.add(int(match[1]), match[2])
        # Of two with the same ID, the one with the higher address gives way.
        if self.addresses.get(self.id, self.address) < self.address:
            self.id = random.choice([each for each in range(1, HIGHEST_ID + 1) if each not in self.addresses])

    def settings(self) -> str:
        """To follow the section [pgbouncer]."""
        others = (f"{each} = host={self.sockets} port={each} pool_size=10000\n" for each in self.addresses)
        return f"peer_id = {self.id}\n[peers]\n{''.join(others)}"
