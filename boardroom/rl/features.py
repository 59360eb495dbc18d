"""A position as numbers, seen from one seat. Trained policies rely on them never changing.

Only what the seat knows is read from the state: the one hand is its own, and the deck is not used.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import accumulate
from math import prod
from struct import Struct
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import TILES, Malformed, Options, State
from engine.internal import (
    CHAIN_COUNT,
    COLUMNS,
    MAX_PLAYERS,
    ROWS,
    SAFE_SIZE,
    SHARES_PER_CHAIN,
    Board,
    Merger,
    TileSet,
    touching,
)

Features: TypeAlias = NDArray[np.float32]

_PHASES = ("place", "found", "choose_survivor", "choose_defunct", "dispose", "buy")
_OPTIONS = (
    ("dead_tiles", "repeat_at_draw"),
    ("dead_tiles", "every_turn"),
    ("split", "exact"),
    ("defunct_order", "largest_first"),
    ("holdings", "open"),
)
"""These are listed here, so that a new option in the engine moves no feature."""


class Part(NamedTuple):
    """A run of features. Each is a whole number, divided by `unit`."""

    shape: tuple[int, ...]
    unit: int = 1
    most: int = 1
    """The highest that it can be, in units."""


_GRID, _CHAINS, _SEATS = (len(COLUMNS), len(ROWS)), (CHAIN_COUNT,), (MAX_PLAYERS,)
_SQUARES = {
    "chain_tiles": Part((CHAIN_COUNT, *_GRID)),
    **dict.fromkeys(("dead", "merging", "founding"), Part(_GRID)),
    **dict.fromkeys(("loose", "discarded", "last_tile", "hand"), Part(_GRID)),
}
_FIGURES = {
    "size": Part(_CHAINS, unit=40, most=3),
    "price": Part(_CHAINS, unit=1200),
    "safe": Part(_CHAINS),
    "bank": Part(_CHAINS, unit=SHARES_PER_CHAIN),
    **dict.fromkeys(("in_merger", "survivor", "defunct", "settled"), Part(_CHAINS)),
    "shares": Part((MAX_PLAYERS, CHAIN_COUNT), unit=SHARES_PER_CHAIN),
    "cash": Part(_SEATS, unit=10_000, most=1000),
    **dict.fromkeys(("seated", "turn", "to_dispose", "resigned"), Part(_SEATS)),
    "phase": Part((len(_PHASES),)),
    "options": Part((len(_OPTIONS),)),
    "tiles_left": Part((1,), unit=len(TILES)),
    "idle_turns": Part((1,), unit=MAX_PLAYERS),
    "can_end_game": Part((1,)),
}
PARTS: Mapping[str, Part] = _SQUARES | _FIGURES
"""In the order of the features."""

_SIZES = [prod(part.shape) for part in PARTS.values()]
FEATURE_COUNT = sum(_SIZES)
HIGHEST = np.repeat([part.most for part in PARTS.values()], _SIZES).astype(np.float32)

_SQUARE_COUNT = sum(_SIZES[: len(_SQUARES)])
_UNITS = np.repeat([part.unit for part in PARTS.values()], _SIZES)[_SQUARE_COUNT:].astype("f")
_PLANE_BYTES = (TILES[-1].bit.bit_length() + 7) // 8
_PLANE_BITS = np.array([tile.bit.bit_length() - 1 for tile in TILES])
_PACKED_FIGURES = Struct(f"{len(_UNITS)}i")
_NO_MERGER = (0,) * 4 * CHAIN_COUNT


def features_of(state: State, seat: int) -> Features:
    features = np.empty(FEATURE_COUNT, np.float32)
    features[:_SQUARE_COUNT] = _squares(state, seat)
    figures = np.frombuffer(_PACKED_FIGURES.pack(*_figures(state, seat)), np.intc)
    features[_SQUARE_COUNT:] = figures
    features[_SQUARE_COUNT:] /= _UNITS
    return features


def parts_of(features: Features) -> dict[str, Features]:
    """The named parts of an observation's features, or of a batch of them, each in its shape."""
    if np.shape(features)[-1:] != (FEATURE_COUNT,):
        reason = f'must be an array of {FEATURE_COUNT} numbers, such as observation["observation"]'
        raise Malformed(reason, "features")
    runs = np.split(features, list(accumulate(_SIZES[:-1])), axis=-1)
    return {
        name: run.reshape(*run.shape[:-1], *part.shape)
        for (name, part), run in zip(PARTS.items(), runs, strict=True)
    }


def _squares(state: State, seat: int) -> NDArray[np.uint8]:
    """In the order of `_SQUARES`. The engine keeps sets of squares as bits, which NumPy unpacks."""
    board, loose, last = state.board, state.loose, state.last_tile
    founding = touching(loose) & ~(board.border | loose)
    rest = _as_bytes(founding, loose, state.discarded, last.bit if last else 0, state.hands[seat])
    packed = np.frombuffer(_board_squares(board) + rest, np.uint8)
    planes = np.unpackbits(packed, bitorder="little").reshape(-1, 8 * _PLANE_BYTES)
    return planes.take(_PLANE_BITS, axis=1).ravel()


@lru_cache(maxsize=256)
def _board_squares(board: Board) -> bytes:
    """This is cached, since most moves leave the chains as they were."""
    near_one = near_two = 0
    for near in map(touching, board.chains):
        near_two |= near & near_one
        near_one |= near
    return _as_bytes(*board.chains, board.dead, near_two & ~board.dead)


def _as_bytes(*planes: TileSet) -> bytes:
    return b"".join([plane.to_bytes(_PLANE_BYTES, "little") for plane in planes])


def _figures(state: State, seat: int) -> list[int]:
    """In the order of `_FIGURES`."""
    board, merger, seats = state.board, state.merger, _seats_from(state.turn_order, seat)
    empty = (0,) * (MAX_PLAYERS - len(seats))
    figures = [*board.sizes, *board.prices, *[size >= SAFE_SIZE for size in board.sizes]]
    figures += state.bank
    figures += _roles_in(merger) if merger else _NO_MERGER
    for each in seats:
        figures += state.shares[each]
    figures += empty * CHAIN_COUNT
    figures += map(state.cash.__getitem__, seats)
    figures += empty
    figures += _seat_flags(seats, state.turn, merger.to_dispose if merger else (), state.resigned)
    figures += _phase_flags(state.phase)
    figures += _option_flags(state.rules.options)
    can_end_game = board.can_end_game and not state.result
    figures += len(TILES) - state.drawn, state.idle_turns, can_end_game
    return figures


@cache
def _seats_from(turn_order: tuple[int, ...], seat: int) -> tuple[int, ...]:
    place = turn_order.index(seat)
    return turn_order[place:] + turn_order[:place]


def _roles_in(merger: Merger) -> list[int]:
    roles = merger.chains, (merger.survivor,), (merger.defunct,), merger.settled
    return [chain in role for role in roles for chain in range(CHAIN_COUNT)]


@lru_cache(maxsize=1024)
def _seat_flags(
    seats: tuple[int, ...], turn: int, to_dispose: tuple[int, ...], resigned: tuple[int, ...]
) -> tuple[int, ...]:
    places = (*seats, *[None] * (MAX_PLAYERS - len(seats)))
    return tuple(
        [seat in kind for kind in (seats, (turn,), to_dispose, resigned) for seat in places]
    )


@cache
def _phase_flags(phase: str) -> tuple[int, ...]:
    return tuple([phase == each for each in _PHASES])


@cache
def _option_flags(options: Options) -> tuple[int, ...]:
    return tuple([getattr(options, name) == value for name, value in _OPTIONS])
