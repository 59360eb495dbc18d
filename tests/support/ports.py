"""Ports for programs that are told where to listen, and for addresses that must refuse.

A port that the system chose is unsafe for these. While nothing listens on it (before a start,
between a kill and a restart), the system may give it to any other test that asks for port 0.
"""

import atexit
import itertools
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

_PORTS = range(11_000, 32_500)  # Browsers refuse 10080, and systems choose from 32768 up.
_BLOCK = 500


def own_port() -> int:
    """A port that nothing listens on, and that no other test will be given meanwhile."""
    for port in itertools.islice(_own_ports(), _BLOCK):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("all of this process's ports are in use")


def wait_for_port(port: int) -> None:
    give_up = time.monotonic() + 30
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        assert time.monotonic() < give_up, f"nothing listens on port {port}"
        time.sleep(0.03)


@cache
def _own_ports() -> Iterator[int]:
    """A block of ports, in turn. Holding its first for UDP keeps other test processes off it."""
    claim = socket.socket(type=socket.SOCK_DGRAM)
    atexit.register(claim.close)
    for first in _PORTS[::_BLOCK]:
        with suppress(OSError):
            claim.bind(("127.0.0.1", first))
            return itertools.cycle(range(first, first + _BLOCK))
    raise AssertionError("other test processes hold every block of ports")
