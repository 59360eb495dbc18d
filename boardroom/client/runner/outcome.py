"""How a game ended for a bot."""

from dataclasses import dataclass
from typing import Literal

from boardroom.wire.games import Game


@dataclass(frozen=True, slots=True)
class Outcome:
    """One game that a bot has no more to do in."""

    game_id: str
    ending: Literal["finished", "aborted", "resigned", "unseated"]
    rank: int | None
    """1 for a win, shared or not. Like `cash`, it is None unless the game finished."""
    cash: int | None
    faults: int
    """Decisions in which the bot failed, and `steady` moved for it."""


def is_in_play(game: Game) -> bool:
    """The caller has a seat in it, and may yet have to move."""
    seated = any(seat.seat == game.you and not seat.resigned for seat in game.seats)
    return seated and game.status not in ("finished", "aborted")


def outcome_of(game_id: str, game: Game | None, faults: int) -> Outcome:
    """`game` is None if the caller can no longer see it."""
    if game is None or game.you is None:
        return Outcome(game_id, "unseated", None, None, faults)
    if game.state and game.state.result:
        [own] = (each for each in game.state.result.standings if each.seat == game.you)
        return Outcome(game_id, "finished", own.rank, own.cash, faults)
    return Outcome(
        game_id, "aborted" if game.status == "aborted" else "resigned", None, None, faults
    )
