"""What a session needs of the web server, beyond ASGI."""

from collections.abc import Callable, Iterable
from typing import Protocol

EXTENSION = "boardroom.line"
"""The key of a socket's `Line`, among the `extensions` of its ASGI scope."""


class Line(Protocol):
    """A socket that can be written to at once. ASGI would take a task, and a write a message."""

    on_change: Callable[[], None] | None
    """Called when there is room to write again, and when the connection is lost."""
    disconnected: bool

    def has_room(self) -> bool: ...

    def write(self, texts: Iterable[bytes]) -> None:
        """Send text frames, in one write."""
