"""The parts of a view, each made from a few plain facts. Who may see them is not decided here.

Most of a view is the same for each viewer, and from one move to the next, so the parts are cached.
`docs/performance.md` has the gain.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import starmap
from typing import Any, TypeAlias

from engine.board import Board, Effect
from engine.rules.bonuses import bonuses_at
from engine.rules.figures import SAFE_SIZE
from engine.rules.options import BonusCount
from engine.seat.view_types import ChainView, HandTile, PlayerView
from engine.tiles import Tile, TileSet, tiles_in

Names: TypeAlias = tuple[str, ...]

# The arguments of `player` and `hand`.
PlayerFacts: TypeAlias = tuple[Names, int, int, int | None, tuple[int, ...] | None, TileSet | None]
HandFacts: TypeAlias = tuple[Names, TileSet, TileSet, Board]

cached = lru_cache(maxsize=4096)

tiles = cached(tiles_in)


@cached
def chain(name: str, squares: TileSet, price: int, available: int, count: BonusCount) -> ChainView:
    if not squares:
        return ChainView(name, 0, (), False, None, None, None, available)
    size, (majority, middle, minority) = squares.bit_count(), bonuses_at(price, count)
    safe = size >= SAFE_SIZE
    return ChainView(
        name, size, tiles(squares), safe, price, majority, minority, available, middle_bonus=middle
    )


def player(
    names: Names,
    seat: int,
    hand_size: int,
    cash: int | None,
    shares: tuple[int, ...] | None,
    held: TileSet | None,
) -> PlayerView:
    """This part is not cached, since a bot could write to `shares` and so spoil later views."""
    by_chain = None if shares is None else dict(zip(names, shares, strict=True))
    return PlayerView(seat, cash, by_chain, hand_size, None if held is None else tiles(held))


@cached
def hand(names: Names, held: TileSet, loose: TileSet, board: Board) -> tuple[HandTile, ...]:
    return tuple(starmap(hand_tile, tiles_of_hand(names, held, loose, board)))


def tiles_of_hand(
    names: Names, held: TileSet, loose: TileSet, board: Board
) -> Iterator[tuple[Any, ...]]:
    """The arguments of `hand_tile`, for each tile of a hand."""
    for tile in tiles(held):
        effect, touched = board.effect(tile, loose)
        yield names, tile, effect, *touched


@cached
def hand_tile(names: Names, tile: Tile, effect: Effect, *touched: int) -> HandTile:
    return HandTile(tile, effect, tuple([names[chain] for chain in touched]))
