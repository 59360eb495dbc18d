"""Time in which no one could move, and which is given back to the clocks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.runtime.clock import Millis

OUTAGE: Millis = 2500
"""A silence this long from every replica counts as an outage."""


class Outage(NamedTuple):
    """A time in which every replica, or the database, was away."""

    started_at: Millis
    ended_at: Millis


class KnownOutages:
    """The outages as of this replica's last heartbeat, so that a move need not ask for them."""

    def __init__(self) -> None:
        self.on_record: Sequence[Outage] = ()
        self.beat_at: Millis = 0

    def up_to(self, now: Millis) -> Sequence[Outage]:
        """A silence that is not on record yet counts, to the player's benefit."""
        if now - self.beat_at > OUTAGE:
            return without_overlaps([*self.on_record, Outage(self.beat_at, now)])
        return self.on_record


def without_overlaps(outages: Iterable[Outage]) -> list[Outage]:
    """Two replicas may each record the same outage. Its time must be given back only once."""
    joined: list[Outage] = []
    for started_at, ended_at in sorted(outages):
        if joined and started_at <= joined[-1].ended_at:
            joined[-1] = Outage(joined[-1].started_at, max(joined[-1].ended_at, ended_at))
        else:
            joined.append(Outage(started_at, ended_at))
    return joined


def time_lost(since: Millis, outages: Sequence[Outage]) -> Millis:
    return sum(max(0, outage.ended_at - max(outage.started_at, since)) for outage in outages)
