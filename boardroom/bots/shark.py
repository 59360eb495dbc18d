"""A player that searches."""

import random
import time

import engine
from boardroom.bots.steady import steady
from engine import Knowledge, Move

DEFAULT_SECONDS = 0.5


def shark(known: Knowledge) -> Move:
    return search(known, DEFAULT_SECONDS)


def search(known: Knowledge, seconds: float) -> Move:
    """The move that wins most random playouts, of as many as `seconds` allow."""
    deadline, chance = time.monotonic() + 0.9 * seconds, random.Random()
    wins = dict.fromkeys((steady(known), *known.legal_moves), 0)
    while len(wins) > 1:
        dealt = engine.imagine(known, chance)
        for move in wins:
            if time.monotonic() > deadline:
                return max(wins, key=wins.__getitem__)
            state, _ = engine.apply(dealt, move)
            while not state.result:
                state, _ = engine.apply(state, chance.choice(engine.legal_moves(state)))
            wins[move] += state.result.standings[0].seat == known.seat
    return known.legal_moves[0]
