"""The tiles on the table, and what a new one would do there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.rules.figures import CHAIN_COUNT, ENDING_SIZE, SAFE_SIZE
from engine.rules.prices import PRICES
from engine.tiles import Tile, TileSet, connected, touching

Effect = Literal["lone", "found", "extend", "merge", "blocked", "dead"]


class Board(NamedTuple):
    """Where the chains lie. Chains are numbered in chain order.

    Loose tiles are kept apart, in the state: they change on most turns, and this does not.
    Everything after `chains` follows from it, and is worked out once, by `board_of`.
    """

    chains: tuple[TileSet, ...]
    sizes: tuple[int, ...]
    prices: tuple[int, ...]
    """0 for a chain that is off the board."""
    border: TileSet
    """The squares that touch a chain."""
    dead: TileSet
    """The squares that touch two safe chains."""
    can_end_game: bool

    def chains_touching(self, tile: Tile) -> list[int]:
        near = tile.neighbours
        return [chain for chain, tiles in enumerate(self.chains) if tiles & near]

    def off_board(self) -> list[int]:
        return [chain for chain, size in enumerate(self.sizes) if not size]

    def unplayable(self, loose: TileSet) -> TileSet:
        """Dead squares, and those that would found an eighth chain."""
        if 0 in self.sizes:
            return self.dead
        return self.dead | touching(loose) & ~self.border

    def effect(self, tile: Tile, loose: TileSet) -> tuple[Effect, Sequence[int]]:
        """What placing a tile would do, and the chains that it touches."""
        if tile.bit & self.border:
            touched = self.chains_touching(tile)
            if len(touched) == 1:
                return "extend", touched
            return "dead" if tile.bit & self.dead else "merge", touched
        if tile.neighbours & loose:
            return "found" if 0 in self.sizes else "blocked", ()
        return "lone", ()

    def around(self, tiles: TileSet) -> Board:
        """The part of the board that `effect` reads for these tiles, which seldom changes."""
        chains, sizes = tuple(map(touching(tiles).__and__, self.chains)), (0,) * (0 in self.sizes)
        return Board(chains, sizes, (), self.border & tiles, self.dead & tiles, False)

    def grown(
        self, chain: int, tile: Tile, loose: TileSet, defunct: tuple[int, ...] = ()
    ) -> tuple[Board, TileSet]:
        """Give a chain a tile, the loose tiles connected to it, and any defunct chains.

        Returns the new board and the tiles that the chain gained.
        """
        chains, gained = list(self.chains), connected(tile.bit, loose)
        for other in defunct:
            gained |= chains[other]
            chains[other] = 0
        chains[chain] |= gained
        return board_of(tuple(chains)), gained


def board_of(chains: tuple[TileSet, ...]) -> Board:
    sizes = tuple(map(int.bit_count, chains))
    chained = near_safe = dead = 0
    all_safe = True
    for tiles, size in zip(chains, sizes):  # noqa: B905
        chained |= tiles
        if size >= SAFE_SIZE:
            near = touching(tiles)
            dead |= near & near_safe
            near_safe |= near
        elif size:
            all_safe = False
    can_end_game = bool(near_safe) and (all_safe or max(sizes) >= ENDING_SIZE)
    prices = tuple(map(tuple.__getitem__, PRICES, sizes))
    return Board(chains, sizes, prices, touching(chained), dead, can_end_game)


EMPTY_BOARD = board_of((0,) * CHAIN_COUNT)
