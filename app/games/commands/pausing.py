"""Pausing a game, and resuming it early. Each needs every player to ask. All of it is pure."""

from collections.abc import Sequence

from app.games.commands import play
from app.games.commands.outages import Outage, time_lost
from app.games.game import Change, Countdown, Game, Seat, changed
from app.runtime.clock import Millis, as_datetime, millis
from boardroom.wire.events import By
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import (
    GamePaused,
    GameResumed,
    PauseAsked,
    PauseWithdrawn,
    ResumeAsked,
)


def ask_to_pause(
    game: Game, now: Millis, player: str, seconds: int, invite: str | None = None
) -> Change | None:
    """Asking again for the same time changes nothing, and nor does asking during a pause."""
    place = game.own_seat(player, invite)
    play.check_in_play(game, place)
    if game.setup.tournament:
        raise Refusal("cannot_pause", "a tournament's game cannot pause, since others wait for it")
    if game.paused_until or game.seats[place].pause_seconds == seconds:
        return None
    seats = game.seats_with(place, game.seats[place]._replace(pause_seconds=seconds))
    return changed(game, now, [PauseAsked(place, seconds)], "player", seats=seats)


def ask_to_resume(game: Game, now: Millis, player: str, invite: str | None = None) -> Change | None:
    """Before a pause has begun, this withdraws the player's request for one."""
    place = game.own_seat(player, invite)
    play.check_in_play(game, place)
    seat = game.seats[place]
    if game.paused_until and not seat.resume_asked:
        seats = game.seats_with(place, seat._replace(resume_asked=True))
        return changed(game, now, [ResumeAsked(place)], "player", seats=seats)
    if seat.pause_seconds:
        seats = game.seats_with(place, seat._replace(pause_seconds=0))
        return changed(game, now, [PauseWithdrawn(place)], "player", seats=seats)
    return None


def once_agreed(change: Change, outages: Sequence[Outage] = ()) -> Change:
    """Pause or resume the game, if this change leaves no one who has yet to ask.

    A resignation can do that, as well as a request.
    """
    game, now = change.game, change.game.changed_at
    if game.status != "playing" or not any(s.pause_seconds or s.resume_asked for s in game.seats):
        return change
    asked = [s for place, s in enumerate(game.seats) if not (s.house_bot or place in game.resigned)]
    if all(seat.resume_asked for seat in asked):
        return change.then(resume(game, now, change.by))
    if not (seconds := min(seat.pause_seconds for seat in asked)):
        return change
    until, countdown = now + millis(seconds), game.countdown
    if countdown:
        left = countdown.deadline + time_lost(countdown.since, outages) - now
        countdown = Countdown(until, until + max(0, left))
    paused = [GamePaused(as_datetime(until))]
    fields = {"paused_until": until, "countdown": countdown, "seats": _unasked(game)}
    return change.then(changed(game, now, paused, change.by, **fields))


def resume(game: Game, now: Millis, by: By) -> Change:
    countdown = game.countdown
    if countdown:
        countdown = Countdown(now, now + countdown.deadline - countdown.since)
    fields = {"paused_until": None, "countdown": countdown, "seats": _unasked(game)}
    return changed(game, now, [GameResumed()], by, **fields)


def _unasked(game: Game) -> tuple[Seat, ...]:
    return tuple(seat._replace(pause_seconds=0, resume_asked=False) for seat in game.seats)
