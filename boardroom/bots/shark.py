"""A player that tries its moves over many imagined deals, and keeps halving the field."""

import random
import time

from boardroom.bots.search.chances import Temperature
from boardroom.bots.search.comparison import Budget, Comparison
from boardroom.bots.steady import steady
from engine import Buy, Knowledge, Move
from engine.internal import bank_is_a_holder

DEFAULT_SECONDS = 0.5

_TURNS = 6000
"""The turns that `shark` plays out for one move, which take about a quarter of a second."""
_SHORTLIST = 12
_HEAD_START = 0.25
"""How many more wins in its trials a move needs than `steady`'s move, to replace it."""
_TEMPERATURE = Temperature(at_the_end=1500, early=12_000)
"""Above the fitted values, so that it still plays for dollars when it is well ahead or behind."""


def shark(known: Knowledge) -> Move:
    """A fixed amount of search, seeded from `random`. It reads no clock, so a seed repeats it."""
    return best_move(known, lambda turns: turns / _TURNS)


def search(known: Knowledge, seconds: float) -> Move:
    """As much search as fits in so many seconds by the clock."""
    return best_move(known, _by_the_clock(seconds))


def analyse(known: Knowledge, seconds: float = DEFAULT_SECONDS) -> list[tuple[Move, float]]:
    """Up to 12 candidate moves, best first, each with the seat's or its team's chance after it.

    Each is tried at least once, however few the seconds. A seat that is not to act has none.
    """
    return ranked_moves(known, _by_the_clock(seconds))


def best_move(known: Knowledge, spent: Budget) -> Move:
    usual = steady(known)
    # `steady` ends only a game that it has won, unless the bank's last draws can still change that.
    is_sure = not bank_is_a_holder(known.rules.options, len(known.holdings))
    if len(known.legal_moves) == 1 or (isinstance(usual, Buy) and usual.end_game and is_sure):
        return usual
    comparison = Comparison(known, _own_random(), _TEMPERATURE)
    comparison.spent = spent
    return comparison.winner(comparison.shortlist([usual], _SHORTLIST), _HEAD_START)


def ranked_moves(known: Knowledge, spent: Budget) -> list[tuple[Move, float]]:
    if not known.legal_moves:
        return []
    comparison = Comparison(known, _own_random())
    field = comparison.shortlist([steady(known)], _SHORTLIST)
    comparison.try_on_a_new_deal(field)
    comparison.spent = spent
    best = comparison.winner(field)
    while spent(comparison.turns) < 1.0:  # With one legal move, there was no field to halve.
        comparison.try_on_a_new_deal([best])

    # A move that was dropped early met only some of the deals, which may have been lucky ones. So
    # it is placed by how far it trailed the best move on those same deals.
    chance = comparison.chances_after(best)[0]
    ranked = [(move, max(chance - comparison.lead(best, move).mean, 0.0)) for move in field]
    return sorted(ranked, key=lambda each: each[1], reverse=True)


def _by_the_clock(seconds: float) -> Budget:
    start, allowed = time.monotonic(), 0.95 * seconds
    return lambda _: (time.monotonic() - start) / allowed if seconds > 0 else 1.0


def _own_random() -> random.Random:
    return random.Random(random.getrandbits(64))
