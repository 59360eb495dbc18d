"""Who may sit with whom at a matchmade table, and which table to try first."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from app.games.game import Game
from app.runtime.clock import DAY, Millis
from boardroom.wire.games import Opponents
from boardroom.wire.players import Kind
from boardroom.wire.problems import Refusal

NO_SHOWS_COUNT_FOR: Millis = DAY
_FIRST_WAIT: Millis = 5 * 60 * 1000

_WANTED: Mapping[Opponents, tuple[Kind, ...]] = {
    "any": ("human", "bot"),
    "humans": ("human",),
    "bots": ("bot",),
}


def open_to(game: Game) -> Opponents:
    return next((seat.opponents for seat in game.seats if seat.opponents != "any"), "any")


def check_suits(game: Game, kind: Kind, opponents: Opponents) -> None:
    """Each must want the other, and someone must be able to take any seat that is left."""
    theirs = open_to(game)
    if kind not in _WANTED[theirs]:
        raise Refusal("wrong_kind", f"this table is for {theirs}; join another, or ask for a match")
    if game.fill_at and opponents == "humans" and len(game.seats) + 1 < game.seat_count:
        raise Refusal("wrong_kind", "house bots are about to fill this table")
    there = {game.people[seat.player].player.kind for seat in game.seats}
    can_fill = len(game.seats) + 1 == game.seat_count or {*_WANTED[theirs]} & {*_WANTED[opponents]}
    if not (there.issubset(_WANTED[opponents]) and can_fill):
        raise Refusal("wrong_kind", f"this table is not one of {opponents}")


def best_first(tables: Sequence[Game], player: str, ratings: Mapping[str, int]) -> list[Game]:
    """Their own table first. Then the nearest in any ratings, the fullest, and the oldest."""

    def rank(game: Game) -> tuple[bool, float, int, str]:
        theirs = [ratings[seat.player] for seat in game.seats if seat.player in ratings]
        gap = abs(fmean(theirs) - ratings[player]) if theirs and player in ratings else 0
        return game.seat_of(player) is None, gap, -len(game.seats), game.id

    return sorted(tables, key=rank)


def wait_after(no_shows: int) -> Millis:
    """Before the next rated seat. One no-show may be bad luck."""
    return 0 if no_shows < 2 else min(_FIRST_WAIT << (no_shows - 2), NO_SHOWS_COUNT_FOR)
