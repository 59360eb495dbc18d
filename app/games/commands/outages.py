"""Time in which no one could move, and which is given back to the clocks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.games.game import Game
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

    def allow_for(self, game: Game) -> Game:
        """The game with the time that its clock is owed. After an outage the timekeeper extends
        one clock at a time, and meanwhile no one should be shown a deadline that is too early."""
        countdown, outages = game.countdown, self.on_record
        if not (countdown and outages and outages[-1].ended_at > countdown.since):
            return game
        owed = time_lost(countdown.since, outages)
        return (
            game
            if owed == countdown.owed
            else game._replace(countdown=countdown._replace(owed=owed))
        )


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
