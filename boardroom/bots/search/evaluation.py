"""What each seat of an unfinished game can expect to finish with.

The estimate is a weighted sum of figures about the seat's cash and about its stake in each chain.
`benchmarks/bots_evaluation.py` fits the weights to games that `steady` plays against itself.
"""

from collections.abc import Sequence
from math import exp
from operator import mul
from typing import TypeAlias

from boardroom.bots.heuristics.expected_bonus import stake
from boardroom.bots.position import EXPOSED, IN_HAND, SAFE, Position
from engine.internal import CHAIN_COUNT, PRICES, touching

Term: TypeAlias = tuple[int, tuple[float, ...]]
"""The number of a row of weights, and the figures that it applies to."""

Coefficients: TypeAlias = Sequence[Sequence[float]]
"""A row of weights for each outlook, and then one for each of the cases below."""

IN_RIVAL_HAND, HUNTER, LEADER, OFF_BOARD, PURSE = range(IN_HAND + 1, IN_HAND + 6)
"""A rival can have the chain taken over; it can take over another; it is safe and the largest."""


def evaluate(game: Position, turn: int, weights: Coefficients) -> list[float]:
    """By seat, as `turn` begins. Only the differences between seats mean anything."""
    return [weigh(terms, weights) for terms in terms_of(game, turn)]


def weigh(terms: list[Term], weights: Coefficients) -> float:
    worth = 0.0
    for row, figures in terms:
        worth += sum(map(mul, weights[row], figures))
    return worth


def terms_of(game: Position, turn: int) -> list[list[Term]]:
    """By seat."""
    seats, left = range(len(game.cash)), game.time_left()
    waits = [(seat - turn) % len(seats) / len(seats) for seat in seats]
    needs = [exp(-cash / 3000) for cash in game.cash]
    terms = [[_purse(game, seat, left, needs[seat], waits[seat])] for seat in seats]
    for chain, size in enumerate(game.sizes):
        held = game.held[chain]
        if not size:
            if any(held):
                for seat in seats:
                    terms[seat].append(_kept(game, chain, seat, left))
            continue
        price, row = game.prices[chain], _row_of(game, chain)
        for seat in seats:
            mine, shares, need = stake(held, seat, game.race), held[seat], needs[seat]
            sale, now, soon = shares * price, mine.now * price, mine.soon * price
            share, late, reach = 500 * shares * left, 500 * mine.late * left, price * (1 - need)
            figures = (
                *(sale, sale * left, share, share * left),
                *(now, now * left, soon, soon * left, late, late * left, late * price / 500),
                (share + late) / size,
                (sale + now) * need * left,
                mine.gain_soon * reach,
                mine.gain_now * reach * (1 - waits[seat]),
            )
            can_merge = row == IN_RIVAL_HAND and game.hands[seat] & game.bridges[chain]
            terms[seat].append((IN_HAND if can_merge else row, figures))
    return terms


def _row_of(game: Position, chain: int) -> int:
    outlook = game.outlooks[chain]
    if outlook == SAFE:
        return LEADER if game.sizes[chain] == game.largest else SAFE
    if outlook == EXPOSED:
        return IN_RIVAL_HAND if sum(game.hands) & game.bridges[chain] else EXPOSED
    return HUNTER if game.edges[chain] & game.contact else outlook


def _purse(game: Position, seat: int, left: float, need: float, wait: float) -> Term:
    cash, hand, early = game.cash[seat], game.hands[seat], 1000 * left
    apart, want = hand & ~game.border, exp(-cash / 10_000)
    founding = early if apart & touching(game.loose) else 0.0
    return PURSE, (
        *(cash, cash * left, need * early, need * early * left, want * early, want * early * left),
        *(wait * 1000, wait * early),
        founding,
        founding if len(game.on_board) < CHAIN_COUNT else 0.0,
        early if apart & touching(apart) else 0.0,
        early * (hand & game.contact & ~game.dead).bit_count(),
    )


def _kept(game: Position, chain: int, seat: int, left: float) -> Term:
    """Shares of a chain that is off the board."""
    held, price = game.held[chain], PRICES[chain][3] * left
    share, late = held[seat] * price, stake(held, seat, game.race).late * price
    return OFF_BOARD, (share, share * left, late, late * left)
