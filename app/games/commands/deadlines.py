"""When a game next needs attention, and what happens then. All of it is pure."""

from collections.abc import Sequence
from dataclasses import dataclass

import engine
from app.games.commands import ordering, pausing, play, seating
from app.games.commands.outages import Outage, time_lost
from app.games.game import STAND_IN, TIMEOUTS_TO_RESIGN, Change, Countdown, Game, Seat, changed
from app.runtime.clock import Millis, as_datetime, millis
from boardroom.bots.house import HOUSE_BOTS, checked_move
from boardroom.wire.table_events import ClockExpired, ClockExtended


@dataclass(frozen=True, slots=True)
class IdleLimits:
    """How long a game may go without a change."""

    waiting: Millis
    abandoned: Millis
    """In play, without a clock."""
    bot: Millis
    """On the move of a house bot or a standing order, before any replica may take it over."""
    searching_bot: Millis
    over: Millis = 0
    """After its end, before it is archived."""

    def with_bot(self, name: str) -> Millis:
        return self.searching_bot if HOUSE_BOTS[name].search else self.bot


def due_at(game: Game, idle_limits: IdleLimits, outages: Sequence[Outage] = ()) -> Millis | None:
    """When to look at a game again, or None if it is over.

    Without `outages` the answer may be early. That is safe, since `on_due` is given them.
    """
    if not game.is_open:
        return None
    if game.paused_until:
        return game.paused_until
    if bot := game.bot_to_act:
        return game.changed_at + idle_limits.with_bot(bot)
    if game.ordered_move:
        return game.changed_at + idle_limits.bot
    if game.countdown:
        return game.countdown.deadline
    if game.fill_at:
        return game.fill_at
    return expires_at(game, idle_limits, outages)


def expires_at(game: Game, idle_limits: IdleLimits, outages: Sequence[Outage]) -> Millis:
    """When a game in which no clock runs is given up. Those who would take days over a move may
    take as long over an invitation, so a waiting table lasts for two moves at least."""
    idle = idle_limits.abandoned
    if game.status == "waiting":
        idle = max(idle_limits.waiting, 2 * millis(game.setup.move_seconds or 0))
    return game.changed_at + idle + time_lost(game.changed_at, outages)


def on_due(
    game: Game, now: Millis, idle_limits: IdleLimits, outages: Sequence[Outage]
) -> Change | None:
    """What time has done to a game, if anything. A house bot's move is not decided here."""
    if change := unseat_the_departed(game, now):
        return change
    if game.paused_until:
        return pausing.resume(game, now, "clock") if now >= game.paused_until else None
    if change := ordering.play_order(game, now, outages):
        return change
    if game.is_covered:
        return _move_for(game, now)
    if change := _give_time_back(game, now, outages):
        return change
    due = due_at(game, idle_limits, outages)
    if due is None or now < due or game.bot_to_act:
        return None
    if game.countdown:
        return _time_out(game, now)
    if game.fill_at:
        return seating.fill(game, now, "clock")
    return play.abort(game, now, "expired" if game.status == "waiting" else "abandoned", "clock")


def unseat_the_departed(game: Game, now: Millis) -> Change | None:
    """Give up one seat of a player who has been deleted or banned, or the table of such an
    organiser."""
    organiser = game.setup.organiser
    if game.status == "waiting" and organiser and game.people[organiser].gone:
        return play.abort(game, now, "cancelled", "operator")
    for place, seat in enumerate(game.seats):
        given_up = seat.declined or place in game.resigned
        if game.is_open and not given_up and game.people[seat.player].gone:
            if game.status == "waiting":
                return seating.vacate(game, now, place, "operator")
            return play.resign(game, now, place, "operator")
    return None


def _give_time_back(game: Game, now: Millis, outages: Sequence[Outage]) -> Change | None:
    if game.countdown is None or game.to_act is None:
        return None
    since, deadline, _ = game.countdown
    if not (lost := time_lost(since, outages)):
        return None
    extended = ClockExtended(game.to_act, as_datetime(deadline + lost))
    return changed(game, now, [extended], "clock", countdown=Countdown(now, deadline + lost))


def _time_out(game: Game, now: Millis) -> Change:
    place = game.to_act
    assert place is not None
    seat = game.seats[place]
    in_a_row = seat.timeouts + (not seat.missed_turn)
    expired = changed(game, now, [ClockExpired(place, in_a_row)], "clock")
    if no_show := play.no_show(expired.game, now, place, "clock"):
        return expired.then(no_show)
    if seat.unmoved:  # Only a tournament's game gets here, and it plays on without the seat.
        seats = game.seats_with(place, seat._replace(timeouts=TIMEOUTS_TO_RESIGN))
        resigned = play.resign(expired.game._replace(seats=seats), now, place, "clock")
        assert resigned
        return expired.then(resigned)
    seat = seat._replace(
        timeouts=in_a_row, missed_turn=True, spent=seat.spent + game.bank_of(place)
    )
    moved = _move_for(expired.game, now, seat)
    change = moved._replace(events=expired.events + moved.events)
    if in_a_row < TIMEOUTS_TO_RESIGN:
        return change
    resigned = play.resign(moved.game, now, place, "clock")
    return change.then(resigned) if resigned else change


def _move_for(game: Game, now: Millis, seat: Seat | None = None) -> Change:
    """The stand-in's move for a seat that is out of time. `seat` is as for `make_move`."""
    assert game.state is not None
    assert game.to_act is not None
    move = checked_move(HOUSE_BOTS[STAND_IN].choose, engine.knowledge(game.state, game.to_act))
    return play.make_move(game, now, move, "clock", seat)
