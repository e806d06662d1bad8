"""Carries cancel requests from this pod's PgBouncer to a peer.

PgBouncer opens one connection to a peer at a time, and loses the requests that come meanwhile. One to a Unix socket is
open at once.
"""

from __future__ import annotations

import contextlib
import socket
import threading
from typing import Callable

TIMEOUT_SECONDS = 5


def forward(request: socket.socket, peer: tuple[str, int]) -> None:
    with contextlib.suppress(OSError), request, socket.create_connection(peer, TIMEOUT_SECONDS) as connection:
        connection.sendall(request.recv(1024))
        # The client may send its next query once this closes, and that one must not be cancelled.
        connection.recv(1)


def relay(path: str, peer: Callable[[], tuple[str, int]]) -> None:
    server = socket.socket(socket.AF_UNIX)
    server.bind(path)
    server.listen(socket.SOMAXCONN)

    def serve() -> None:
        while True:
            threading.Thread(target=forward, args=(server.accept()[0], peer()), daemon=True).start()

    threading.Thread(target=serve, daemon=True).start()
