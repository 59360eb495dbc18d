"""A card for each seat: its player, what they hold if that is open, and what they must do."""

from collections.abc import Iterator, Mapping

from app.pictures.colours import CARD, GOLD, INK, INSET, SOFT_INK, ink_on
from app.pictures.shapes import Box, Name, Shape, Text
from boardroom.wire.games import Game, Seat
from boardroom.wire.rulesets import Ruleset

_STEP, _HEIGHT, _PADDING = 94, 86, 14
_ROOM_FOR_CASH = 120
TASKS = {
    "place": "to place",
    "found": "to found",
    "choose_survivor": "to pick survivor",
    "choose_defunct": "to pick defunct",
    "dispose": "to sell or trade",
    "buy": "to buy",
}
_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")


def seats(left: int, top: int, width: int, ruleset: Ruleset, game: Game) -> Iterator[Shape]:
    taken = {seat.seat: seat for seat in (*game.seats, *game.held_seats)}
    x, right = left + _PADDING, left + width - _PADDING
    for place, number in enumerate(_order(game)):
        y, seat = top + place * _STEP, taken.get(number)
        note, stands_out = _note(game, seat) if seat else ("", False)
        yield Box(left, y, width, _HEIGHT, GOLD if stands_out else CARD, 12)
        if stands_out:
            yield Box(left + 3, y + 3, width - 6, _HEIGHT - 6, CARD, 9)
        if seat is None:
            yield Text(x, y + 35, "Free seat", 24, SOFT_INK)
            continue
        room = right - x - _ROOM_FOR_CASH
        yield Name(x, y + 35, seat.player.name, 24, INK, room, f"Player {number + 1}")
        if note:
            yield Text(right, y + 67, note, 18, GOLD if stands_out else SOFT_INK, "end", stands_out)
        held = game.state.players[number] if game.state else None
        if held and held.cash is not None:
            yield Text(right, y + 35, f"${held.cash:,}", 24, INK, "end", bold=True)
        if held and held.shares is not None:
            yield from _shares(x, y + 47, ruleset, held.shares)
        elif held:
            yield Text(x, y + 67, "holdings hidden", 18, SOFT_INK)


def _order(game: Game) -> list[int]:
    if game.state is None:
        return list(range(game.seat_count))
    if result := game.state.result:
        return [standing.seat for standing in result.standings]
    return list(game.state.turn_order)


def _note(game: Game, seat: Seat) -> tuple[str, bool]:
    """A few words about a seat, and whether it is the one to look at."""
    state = game.state
    if state and state.result:
        rank = next(each.rank for each in state.result.standings if each.seat == seat.seat)
        return _PLACES[rank - 1] + ", resigned" * seat.resigned, rank == 1
    if seat.resigned:
        return "resigned", False
    if state and game.status == "playing" and state.to_act == seat.seat:
        return TASKS[state.phase], True
    return "invited" if seat in game.held_seats else "", False


def _shares(left: int, top: int, ruleset: Ruleset, shares: Mapping[str, int]) -> Iterator[Shape]:
    """In the order of the chains' cards, so that colour is not the only way to tell them apart."""
    for index, chain in enumerate(ruleset.chains):
        x, count = left + index * 33, shares[chain.id]
        yield Box(x, top, 30, 28, chain.colour if count else INSET, 6)
        if count:
            yield Text(x + 15, top + 20, str(count), 19, ink_on(chain.colour), "middle", bold=True)
