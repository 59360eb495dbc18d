"""A chain taking the tile just placed."""

from engine.draft import Draft
from engine.events import ChainGrew
from engine.rules import SAFE_SIZE
from engine.tiles import tiles_in


def grow(game: Draft, chain: int, defunct: tuple[int, ...] = ()) -> ChainGrew:
    """Give a chain the last tile, the loose tiles connected to it, and any defunct chains."""
    assert game.last_tile is not None
    board, gained = game.board.grown(chain, game.last_tile, game.loose, defunct)
    game.board = board
    game.loose &= ~gained
    names, size = game.rules.chains, board.sizes[chain]
    absorbed = tuple(map(names.__getitem__, defunct))
    return ChainGrew(
        names[chain], tiles_in(gained), absorbed, size, board.prices[chain], size >= SAFE_SIZE
    )
