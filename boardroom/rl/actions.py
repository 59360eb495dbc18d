"""A number for every move there is. Trained policies rely on them, so they must never change."""

from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from itertools import combinations_with_replacement
from operator import attrgetter, index
from typing import SupportsIndex, get_args

import numpy as np
from numpy.typing import NDArray

from engine import (
    RULESETS,
    TILES,
    Buy,
    ChooseDefunct,
    ChooseSurvivor,
    Dispose,
    Found,
    Malformed,
    Move,
    Place,
    Rules,
)
from engine.internal import DEFAULT_RULESET, SHARES_PER_CHAIN, SHARES_PER_TURN, quoted

_KEYS = {kind: attrgetter(*[field.name for field in fields(kind)]) for kind in get_args(Move)}
"""A move as a plain tuple, which is several times quicker to look up than the move is."""


@cache
def _moves(chains: tuple[str, ...]) -> tuple[Move, ...]:
    baskets = [
        basket
        for count in range(SHARES_PER_TURN + 1)
        for basket in combinations_with_replacement(chains, count)
    ]
    return (
        *map(Place, TILES),
        *map(Found, chains),
        *map(ChooseSurvivor, chains),
        *map(ChooseDefunct, chains),
        *[
            Dispose(sell, trade)
            for trade in range(0, SHARES_PER_CHAIN + 1, 2)
            for sell in range(SHARES_PER_CHAIN - trade + 1)
        ],
        *[Buy(basket, end_game) for end_game in (False, True) for basket in baskets],
    )


@cache
def _actions(chains: tuple[str, ...]) -> dict[object, int]:
    return {_KEYS[type(move)](move): action for action, move in enumerate(_moves(chains))}


ACTION_COUNT = len(_moves(RULESETS[DEFAULT_RULESET].chains))


def move_of(action: SupportsIndex, rules: Rules) -> Move:
    """The move that an action stands for. Raises `Malformed` for what is no action."""
    try:
        number = index(action)
    except TypeError:
        number = -1
    if not 0 <= number < ACTION_COUNT:
        reason = f"must be a whole number from 0 to {ACTION_COUNT - 1}, not {quoted(action)}"
        raise Malformed(reason, "action")
    return _moves(rules.chains)[number]


def action_of(move: Move, rules: Rules) -> int:
    """The action that stands for a move. Raises `Malformed` if no position allows that move."""
    try:
        return _actions(rules.chains)[_KEYS[type(move)](move)]
    except KeyError:
        raise Malformed(f"{quoted(move, 80)} is never a move in {rules.name}", "move") from None


def mask_of(legal_moves: Sequence[Move], rules: Rules) -> NDArray[np.int8]:
    """1 for each of the moves, which are all of one type."""
    mask, actions = bytearray(ACTION_COUNT), _actions(rules.chains)
    if legal_moves:
        for key in map(_KEYS[type(legal_moves[0])], legal_moves):
            mask[actions[key]] = 1
    return np.frombuffer(mask, np.int8)
