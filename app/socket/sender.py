"""Sending for every socket that has something to send."""

import asyncio
from typing import Protocol

_SOCKETS_AT_ONCE = 128
"""Bounds the text that is held between its encoding and its writing."""


class Sendable(Protocol):
    def encode(self) -> list[bytes]: ...

    def write(self, messages: list[bytes]) -> None: ...


class Sender:
    """Encodes for many sockets, and only then writes to them. A write goes through the kernel,
    which leaves the processor's caches cold. `docs/performance.md` has the gain."""

    def __init__(self) -> None:
        self._due: list[Sendable] = []

    def send_soon(self, queue: Sendable) -> None:
        """A move's ack is ready a turn of the loop after its news, and should share its write."""
        if not self._due:
            loop = asyncio.get_running_loop()
            loop.call_soon(loop.call_soon, self._send)
        self._due.append(queue)

    def _send(self) -> None:
        due, self._due = self._due, []
        for first in range(0, len(due), _SOCKETS_AT_ONCE):
            encoded = [(queue, queue.encode()) for queue in due[first : first + _SOCKETS_AT_ONCE]]
            for queue, messages in encoded:
                queue.write(messages)
