"""Whether a mail about a game is still worth sending, and when. All of it is pure."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from app.games.game import Game
from app.runtime.clock import DAY, Millis, millis


@dataclass(frozen=True, slots=True)
class Call:
    """A notification that wants a player at a table, or the reminder that follows one."""

    type: Literal["turn.started", "invitation.created", "round.seated", "reminder"]
    at: Millis
    game: str
    player: str
    move_number: int = 0


def mail_time(
    call: Call, game: Game, last_moves: Mapping[int, int], delay: Millis
) -> Millis | None:
    """None if the call needs no mail, or no longer does. `delay` is how long a turn waits first."""
    if call.type == "round.seated":
        seat = game.seat_of(call.player)
        return call.at if game.status == "playing" and seat not in game.resigned else None
    if call.type == "invitation.created":
        place = game.place_of(call.player) if game.status == "waiting" else None
        if place is None or not game.seats[place].held:
            return None
        if game.seats[place].invited:
            return call.at
        # A rematch is mostly offered to someone who is still at the table, so it is like a turn.
        return call.at + delay if game.setup.is_slow else None
    if not (game.setup.is_slow and game.still_awaits(call.player, call.move_number, last_moves)):
        return None
    return reminder_time(game) if call.type == "reminder" else call.at + delay


def reminder_time(game: Game) -> Millis | None:
    """When a quarter of the time for this decision is left, or a day if that is less."""
    if game.countdown is None or game.to_act is None:
        return None
    allowed = millis(game.setup.move_seconds or 0) + game.bank_of(game.to_act)
    return game.countdown.deadline + game.countdown.owed - min(allowed // 4, DAY)
