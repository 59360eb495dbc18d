"""Where each part of a game goes in its picture: the chains' prices, the board and the seats."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from app.pictures.shapes import Box, Drawing, Name, Shape, Text
from boardroom.wire.games import Game, Seat
from boardroom.wire.rulesets import Chain, Ruleset, describe
from engine import RULESETS, Tile, View

# The colours of the web client's dark theme. A chain's own comes from its ruleset.
PAGE = "#0c121c"
CARD = "#17202f"
INSET = "#232f43"
LOOSE = "#9aa1ad"
INK = "#edf1f7"
SOFT_INK = "#a7b3c6"
GOLD = "#f5b83d"


_SQUARE_STEP, _SQUARE_GAP, _BOARD_PADDING = 60, 4, 10
_SIDE = _SQUARE_STEP - _SQUARE_GAP

_BOARD_WIDTH, _BOARD_HEIGHT = (
    squares * _SQUARE_STEP - _SQUARE_GAP + 2 * _BOARD_PADDING for squares in (12, 9)
)


_PRICES_HEIGHT = 92
_CARD_GAP, _BAND = 8, 32


_SEAT_STEP, _SEAT_HEIGHT, _SEAT_PADDING = 94, 86, 14
_ROOM_FOR_CASH, _ROOM_FOR_TEAM = 120, 72
TASKS = {
    "place": "to place",
    "found": "to found",
    "choose_survivor": "to pick survivor",
    "choose_defunct": "to pick defunct",
    "dispose": "to sell or trade",
    "buy": "to buy",
}
_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")


_MARGIN, _GAP, _HEADING = 16, 12, 60
_BOARD_TOP = _HEADING + _PRICES_HEIGHT + _GAP
_SEATS_LEFT = _MARGIN + _BOARD_WIDTH + _GAP

WIDTH, HEIGHT = 1200, _BOARD_TOP + _BOARD_HEIGHT + _MARGIN


def lay_out(game: Game) -> Drawing:
    """It shows any cash and shares that it is given, so `game` must be a spectator's."""
    ruleset, progress = describe(RULESETS[game.ruleset]), _progress(game)
    shapes = (
        Box(0, 0, WIDTH, HEIGHT, PAGE),
        Text(_MARGIN, 41, ruleset.name, 30, INK, bold=True),
        Text(WIDTH - _MARGIN, 41, progress, 24, SOFT_INK, "end"),
        *_prices(_MARGIN, _HEADING, WIDTH - 2 * _MARGIN, ruleset, game.state),
        *_board(_MARGIN, _BOARD_TOP, ruleset, game.state),
        *_seats(_SEATS_LEFT, _BOARD_TOP, WIDTH - _MARGIN - _SEATS_LEFT, ruleset, game),
    )
    return Drawing(WIDTH, HEIGHT, f"{ruleset.name}: {progress}", shapes)


def _progress(game: Game) -> str:
    state = game.state
    if game.status == "aborted":
        return "Called off"
    if state is None:
        return "Waiting for players"
    if state.result:
        return "Game over"
    parts = [
        f"Move {state.move_number}",
        f"{state.tiles_left} tile{'s' * (state.tiles_left != 1)} left",
    ]
    if merger := state.merger:
        if merger.bank_tile:
            parts.insert(0, f"Bank drew {merger.bank_tile}")
        if merger.survivor and merger.defunct:
            parts.insert(
                0, f"{merger.survivor.capitalize()} takes over {merger.defunct.capitalize()}"
            )
        else:
            parts.insert(0, "Merger")
    return " · ".join(parts)


def _prices(
    left: int, top: int, width: int, ruleset: Ruleset, state: View | None
) -> Iterator[Shape]:
    step = (width + _CARD_GAP) // len(ruleset.chains)
    card = step - _CARD_GAP
    for index, chain in enumerate(ruleset.chains):
        x, seen = left + index * step, state.chains[index] if state else None
        yield Box(x, top, card, _PRICES_HEIGHT, CARD, 8)
        yield Box(x, top, card, _BAND, chain.colour, 8)
        yield Text(x + 10, top + 23, chain.name, 20, ink_on(chain.colour), bold=True)
        if seen and seen.price:
            yield Text(x + 10, top + 61, f"${seen.price:,}", 24, INK, bold=True)
            yield Text(x + 10, top + 83, f"{seen.size} tiles", 17, SOFT_INK)
            if seen.safe:
                yield Text(x + card - 10, top + 60, "safe", 17, GOLD, "end")
        else:
            yield Text(x + 10, top + 59, "not on board", 17, SOFT_INK)
        available = seen.available if seen else ruleset.shares_per_chain
        yield Text(x + card - 10, top + 83, f"{available} left", 17, SOFT_INK, "end")


def _board(left: int, top: int, ruleset: Ruleset, state: View | None) -> Iterator[Shape]:
    yield Box(left, top, _BOARD_WIDTH, _BOARD_HEIGHT, CARD, 12)
    corners = {
        Tile(f"{column}{row}"): (
            left + _BOARD_PADDING + across * _SQUARE_STEP,
            top + _BOARD_PADDING + down * _SQUARE_STEP,
        )
        for across, column in enumerate(ruleset.columns)
        for down, row in enumerate(ruleset.rows)
    }
    owners: dict[Tile, Chain] = {}
    if state:
        for chain, seen in zip(ruleset.chains, state.chains, strict=True):
            owners |= dict.fromkeys(seen.tiles, chain)
            yield from _chain({corners[tile] for tile in seen.tiles}, chain.colour)
    for tile, (x, y) in corners.items():
        owner, is_loose = owners.get(tile), state is not None and tile in state.loose_tiles
        colour = owner.colour if owner else LOOSE if is_loose else INSET
        if state and tile == state.last_tile:
            yield Box(x, y, _SIDE, _SIDE, INK, 8)
            yield Box(x + 3, y + 3, _SIDE - 6, _SIDE - 6, PAGE, 6)
            yield Box(x + 5, y + 5, _SIDE - 10, _SIDE - 10, colour, 4)
        elif not owner:
            yield Box(x, y, _SIDE, _SIDE, colour, 8)
        middle = x + _SIDE // 2
        if owner:
            yield Text(middle, y + 38, owner.letter, 28, ink_on(colour), "middle", bold=True)
        else:
            yield Text(middle, y + 35, tile, 20, PAGE if is_loose else SOFT_INK, "middle", is_loose)


def _chain(corners: set[tuple[int, int]], colour: str) -> Iterator[Box]:
    """A box over each pair of neighbours, and each square of four, makes the chain one shape."""
    for x, y in sorted(corners):
        right, below = (x + _SQUARE_STEP, y) in corners, (x, y + _SQUARE_STEP) in corners
        if right and below and (x + _SQUARE_STEP, y + _SQUARE_STEP) in corners:
            yield Box(x, y, _SQUARE_STEP + _SIDE, _SQUARE_STEP + _SIDE, colour, 8)
            continue
        if right:
            yield Box(x, y, _SQUARE_STEP + _SIDE, _SIDE, colour, 8)
        if below:
            yield Box(x, y, _SIDE, _SQUARE_STEP + _SIDE, colour, 8)
        if not (right or below):
            yield Box(x, y, _SIDE, _SIDE, colour, 8)


def _seats(left: int, top: int, width: int, ruleset: Ruleset, game: Game) -> Iterator[Shape]:
    taken = {seat.seat: seat for seat in (*game.seats, *game.held_seats)}
    x, right = left + _SEAT_PADDING, left + width - _SEAT_PADDING
    rules = replace(RULESETS[game.ruleset], options=game.options)
    for place, number in enumerate(_order(game)):
        y, seat = top + place * _SEAT_STEP, taken.get(number)
        note, stands_out = _note(game, seat) if seat else ("", False)
        yield Box(left, y, width, _SEAT_HEIGHT, GOLD if stands_out else CARD, 12)
        if stands_out:
            yield Box(left + 3, y + 3, width - 6, _SEAT_HEIGHT - 6, CARD, 9)
        room = right - x - _ROOM_FOR_CASH
        if (team := rules.team_of(number)) is not None:
            yield Text(x + room, y + 35, f"Team {team + 1}", 18, SOFT_INK, "end")
            room -= _ROOM_FOR_TEAM
        if seat is None:
            yield Text(x, y + 35, "Free seat", 24, SOFT_INK)
            continue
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


def ink_on(colour: str) -> str:
    """Black or white, whichever is the easier to read."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#000000" if 0.3 * red + 0.59 * green + 0.11 * blue > 100 else "#ffffff"
