"""Games between bots, played in this process."""

from random import Random

import engine
from tests.engine.playing import random_game, random_rules
from tests.engine.positions import position

ONE_TILE_WINS = position(
    """
    T T T T T T T T T T T .
    . . . . . . . . . . . .
    L L L L L L L L L L . .
    . . . . . . . . . . . .
    # . . . . . . . . . . .
    """,
    hand="11C 2E",
    others=("5G 6G 7G 8G 9G 10G",),
    shares={"toro": [13, 12], "lucius": [12, 13]}
    | {chain: [0, 4] for chain in engine.RULESETS["mergers"].chains[2:]},
    cash=[100, 0],
)
"""Seat 0 leads, and `11C` lets it end the game before seat 1's kept shares count again."""


def states_in(bots, seed, rules=None):
    """Every position of a game, the last one too. Without `rules`, the options are random."""
    rng = Random(seed)
    rules = rules or random_rules(rng, len(bots))
    state, _ = engine.new_game(rules, len(bots), engine.shuffled_deck(rng))
    yield state
    while not state.result:
        state, _ = engine.apply(state, bots[state.to_act](to_move(state)))
        yield state


def winner(bots, seed, rules=None):
    *_, last = states_in(bots, seed, rules)
    return last.result.standings[0].seat


def to_move(state):
    return engine.knowledge(state, state.to_act)


def odd_positions(every):
    """Some of those of random play, which reaches what sensible play never does.

    The rare phases are never passed over.
    """
    states = [step.state for seed in range(40) for step in random_game(seed)]
    return [
        state
        for number, state in enumerate(states)
        if state.phase == "choose_defunct" or (number % every == 0 and not state.result)
    ]
