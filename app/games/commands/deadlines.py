"""When a game next needs attention, and what happens then. All of it is pure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import engine
from app.games.commands import play, seating
from app.games.game import STAND_IN, Change, Countdown, Game, changed
from app.runtime.clock import Millis, as_datetime
from boardroom.bots.house import HOUSE_BOTS, checked_move
from boardroom.wire.table_events import ClockExpired, ClockExtended

TIMEOUTS_TO_RESIGN = 3


class Outage(NamedTuple):
    """A time in which no one could move, since every replica or the database was away."""

    started_at: Millis
    ended_at: Millis


def without_overlaps(outages: Iterable[Outage]) -> list[Outage]:
    """Two replicas may each record the same outage. Its time must be given back only once."""
    joined: list[Outage] = []
    for started_at, ended_at in sorted(outages):
        if joined and started_at <= joined[-1].ended_at:
            joined[-1] = Outage(joined[-1].started_at, max(joined[-1].ended_at, ended_at))
        else:
            joined.append(Outage(started_at, ended_at))
    return joined


@dataclass(frozen=True, slots=True)
class Patience:
    """How long a game may go without a change."""

    waiting: Millis
    abandoned: Millis
    """In play, without a clock."""
    bot: Millis
    """On a house bot's move, before any replica may take it over."""
    searching_bot: Millis
    over: Millis = 0
    """After its end, before it is archived."""

    def with_bot(self, name: str) -> Millis:
        return self.searching_bot if name in HOUSE_BOTS and HOUSE_BOTS[name].search else self.bot


def due_at(game: Game, patience: Patience, outages: Sequence[Outage] = ()) -> Millis | None:
    """When to look at a game again, or None if it is over.

    Without `outages` the answer may be early. That is safe, since `on_due` is given them.
    """
    if not game.is_open:
        return None
    if bot := game.bot_to_act:
        return game.changed_at + patience.with_bot(bot)
    if game.countdown:
        return game.countdown.deadline
    idle = patience.waiting if game.status == "waiting" else patience.abandoned
    return game.changed_at + idle + _time_lost(game.changed_at, outages)


def on_due(game: Game, now: Millis, patience: Patience, outages: Sequence[Outage]) -> Change | None:
    """What time has done to a game, if anything. A house bot's move is not decided here."""
    if change := unseat_the_departed(game, now) or _give_time_back(game, now, outages):
        return change
    due = due_at(game, patience, outages)
    if due is None or now < due or game.bot_to_act:
        return None
    if game.countdown:
        return _time_out(game, now)
    return play.abort(game, now, "expired" if game.status == "waiting" else "abandoned", "clock")


def unseat_the_departed(game: Game, now: Millis) -> Change | None:
    """Give up one seat of a player who has been deleted or banned."""
    for place, seat in enumerate(game.seats):
        if game.is_open and game.people[seat.player].gone and place not in game.resigned:
            if game.status == "waiting":
                return seating.vacate(game, now, place, "operator")
            return play.resign(game, now, place, "operator")
    return None


def _give_time_back(game: Game, now: Millis, outages: Sequence[Outage]) -> Change | None:
    if game.countdown is None or game.to_act is None:
        return None
    since, deadline = game.countdown
    if not (lost := _time_lost(since, outages)):
        return None
    extended = ClockExtended(game.to_act, as_datetime(deadline + lost))
    return changed(game, now, [extended], "clock", countdown=Countdown(now, deadline + lost))


def _time_lost(since: Millis, outages: Sequence[Outage]) -> Millis:
    return sum(max(0, outage.ended_at - max(outage.started_at, since)) for outage in outages)


def _time_out(game: Game, now: Millis) -> Change:
    seat, state = game.to_act, game.state
    assert seat is not None
    assert state is not None
    in_a_row = game.seats[seat].timeouts + 1
    move = checked_move(HOUSE_BOTS[STAND_IN].choose, engine.knowledge(state, seat))
    expired = changed(game, now, [ClockExpired(seat, in_a_row)], "clock")
    moved = play.make_move(expired.game, now, move, "clock", timeouts=in_a_row)
    change = moved._replace(events=expired.events + moved.events)
    if in_a_row >= TIMEOUTS_TO_RESIGN and (resigned := play.resign(moved.game, now, seat, "clock")):
        return change.then(resigned)
    return change
