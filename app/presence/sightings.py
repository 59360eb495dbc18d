"""What follows from when a player was last seen."""

from collections.abc import Iterable
from typing import NamedTuple

from app.runtime.clock import Millis

LINGER: Millis = 15_000
"""A player is online for this long after a socket or a request."""
BETWEEN_POLLS: Millis = 120_000
"""How long a player with no socket may be silent, and still be expected back."""


class Sighting(NamedTuple):
    """When a player last had a request under way, and last had a socket open. 0 is never."""

    request: Millis = 0
    socket: Millis = 0

    @property
    def latest(self) -> Millis:
        return max(self.request, self.socket)

    def and_also(self, other: "Sighting") -> "Sighting":
        return Sighting(max(self.request, other.request), max(self.socket, other.socket))

    def is_online(self, now: Millis) -> bool:
        return now - self.latest < LINGER

    def has_left(self, now: Millis, outages: Iterable[tuple[Millis, Millis]] = ()) -> bool:
        """A socket that closes says more than silence does. Outages, which must not overlap each
        other, do not count as time away."""
        down = sum(max(0, min(end, now) - max(start, self.latest)) for start, end in outages)
        allowed = LINGER if self.socket >= self.request else BETWEEN_POLLS
        return now - self.latest - down >= allowed
