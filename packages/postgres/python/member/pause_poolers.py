"""Patroni's before_stop hook: the poolers let running transactions end, and hold new ones for the next primary."""

import contextlib
import hashlib
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from clients import admin, kubernetes, patroni, psql, read_setup, say

CONTROL_PORT = 6433
# The leader's lock isn't renewed during a shutdown, and lasts 20 s.
WAIT_SECONDS = 9


def pause(address: str, started: str) -> None:
    token = hashlib.sha256(admin("tls.key").encode()).hexdigest()
    with contextlib.suppress(OSError), socket.create_connection((address, CONTROL_PORT), timeout=2) as connection:
        connection.settimeout(WAIT_SECONDS)
        connection.sendall(f"{token} {started}\n".encode())
        if connection.recv(1):
            say(f"the pooler at {address} is paused")


def main() -> None:
    selector = read_setup().get("poolers")
    # A primary that has lost its lock must stop at once. In a shutdown, Patroni's API is gone already.
    if not selector or patroni("GET", "/leader", timeout=1)[0] not in (0, 200):
        return
    query = "SELECT extract(epoch FROM pg_postmaster_start_time()) WHERE NOT pg_is_in_recovery()"
    if started := psql(query, PGCONNECT_TIMEOUT="2").stdout.strip():
        pods = kubernetes("GET", f"pods?labelSelector={quote(selector)}")["items"]
        with ThreadPoolExecutor() as pool:
            for address in filter(None, (pod["status"].get("podIP") for pod in pods)):
                pool.submit(pause, address, started)


if __name__ == "__main__":
    main()
