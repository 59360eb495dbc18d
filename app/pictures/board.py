"""The board's part of a picture."""

from collections.abc import Iterator

from app.pictures.colours import CARD, INK, INSET, LOOSE, PAGE, SOFT_INK, ink_on
from app.pictures.shapes import Box, Shape, Text
from boardroom.wire.rulesets import Chain, Ruleset
from engine import Tile, View

_STEP, _GAP, _PADDING = 60, 4, 10
_SIDE = _STEP - _GAP

WIDTH, HEIGHT = (squares * _STEP - _GAP + 2 * _PADDING for squares in (12, 9))


def board(left: int, top: int, ruleset: Ruleset, state: View | None) -> Iterator[Shape]:
    yield Box(left, top, WIDTH, HEIGHT, CARD, 12)
    corners = {
        Tile(f"{column}{row}"): (left + _PADDING + across * _STEP, top + _PADDING + down * _STEP)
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
        right, below = (x + _STEP, y) in corners, (x, y + _STEP) in corners
        if right and below and (x + _STEP, y + _STEP) in corners:
            yield Box(x, y, _STEP + _SIDE, _STEP + _SIDE, colour, 8)
            continue
        if right:
            yield Box(x, y, _STEP + _SIDE, _SIDE, colour, 8)
        if below:
            yield Box(x, y, _SIDE, _STEP + _SIDE, colour, 8)
        if not (right or below):
            yield Box(x, y, _SIDE, _SIDE, colour, 8)
