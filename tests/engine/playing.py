"""Seeded random games, played once and shared by the tests of what holds in every game."""

from functools import cache
from random import Random
from typing import NamedTuple

import engine
from engine.rules.options import OPTION_CHOICES
from engine.tiles import tile_set, tiles_in

SEEDS = range(60)


class Step(NamedTuple):
    """A state and what led to it. `move` is None for the deal, a resignation and a return."""

    before: engine.State | None
    move: engine.Move | None
    state: engine.State
    events: list[engine.Event]


def random_rules(rng, players):
    teams = ["none", *["two"] * (players in (4, 6)), *["three"] * (players == 6)]
    fitting = OPTION_CHOICES | {"teams": teams}
    options = {name: rng.choice(choices) for name, choices in fitting.items()}
    return rng.choice(list(engine.RULESETS.values())).with_options(**options)


@cache
def random_game(seed):
    """Every third game is never declared over, to reach the last tiles. In some, seats resign, and
    in half of those they may return."""
    rng, players = Random(seed), 2 + seed % 5
    deck = engine.shuffled_deck(rng)
    rules = random_rules(rng, players)
    state, events = engine.new_game(rules, players, deck, rng.randrange(players))
    steps = [Step(None, None, state, events)]
    while moves := engine.legal_moves(before := state):
        if seed % 4 == 1 and rng.random() < 0.02:
            move, (state, events) = None, engine.resign(state, rng.randrange(players))
        elif seed % 8 == 1 and state.resigned and rng.random() < 0.05:
            move, (state, events) = None, engine.reinstate(state, rng.choice(state.resigned))
        else:
            if seed % 3 == 0:
                moves = [move for move in moves if not getattr(move, "end_game", False)]
            state, events = engine.apply(state, move := rng.choice(moves))
        steps.append(Step(before, move, state, events))
        assert len(steps) < 1000, "the game does not end"
    return tuple(steps)


def states_of(seeds):
    return [step.state for seed in seeds for step in random_game(seed)]


def with_other_tiles(state, seat, rng):
    """The same position, with the tiles that this seat cannot see dealt again."""
    others = [other for other in range(state.players) if other != seat]
    unseen = [*state.deck[state.drawn :], *tiles_in(sum(state.hands[other] for other in others))]
    swaps = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
    hands = [tile_set(swaps.get(tile, tile) for tile in tiles_in(hand)) for hand in state.hands]
    deck = [swaps.get(tile, tile) for tile in state.deck]
    return state._replace(hands=tuple(hands), deck=tuple(deck))


def played_out(state, rng):
    while moves := engine.legal_moves(state):
        state, _ = engine.apply(state, rng.choice(moves))
    return state
