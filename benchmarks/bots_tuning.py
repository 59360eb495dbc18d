"""Tune the rules of thumb by self-play, and write new weights.

    python -m benchmarks.bots_tuning boardroom/bots/heuristics/tuned_weights.py

It is an evolution strategy. Every seat of a game plays with its own random change to the weights,
and the same deck is played again with each change reversed. The weights move toward the changes
that did better. Afterwards, run `ruff format` on the file, and `bots_evaluation.py`.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import astuple, fields
from math import exp, sqrt
from pathlib import Path
from random import Random

import engine
from boardroom.bots.heuristics.tuned_weights import TUNED
from boardroom.bots.heuristics.weights import Prospect, Weights
from boardroom.bots.position import Position
from boardroom.bots.search.playout import Playout

SEATS = (2, 3, 3, 4, 4, 4, 4, 4, 4, 5, 6)
CLOSE_FINISH = 4000
"""A seat that ends this far behind the winner gets about a third of the winner's credit."""

# How far each weight is varied: about the change that makes a difference to play.
PROSPECT_STEPS = Prospect(0.08, 0.15, 0.2, 120, 50, 90, 0.18, 0.2, 120, 12, 25)
STEPS = Weights(
    (PROSPECT_STEPS,) * len(TUNED.prospects),
    *(0.1, 0.3, 500),
    *(150, 70, 70, 60, 0.12),
    *(120, 250, 400, 300, 15, 80),
    *(200, 300, 0.08, 0.15, 0.08, 0.12, 0.12, 0.25, 2),
    *(0.3, 0.4, 0.8, 1, 1),
    *(0.2, 0.12, 0.25, 150, 200, 0.2, 0.25, 0.07, 200, 0.5, 200, 0.07),
)


def flat(weights: Weights) -> list[float]:
    prospects, *rest = astuple(weights)
    return [weight for prospect in prospects for weight in prospect] + rest


def weights_of(vector: Sequence[float]) -> Weights:
    each, count = len(fields(Prospect)), len(TUNED.prospects)
    prospects = tuple(Prospect(*vector[n * each : (n + 1) * each]) for n in range(count))
    weights = Weights(prospects, *vector[count * each :])
    weights.cushion = max(weights.cushion, 300)
    return weights


def opening(seats: int, chance: Random) -> Position:
    state, _ = engine.new_game(engine.RULESETS["classic"], seats, engine.shuffled_deck(chance))
    game = Position.of(engine.knowledge(state, state.turn))
    deck = [tile.bit for tile in reversed(state.deck[state.drawn :])]
    return game.dealt([state.hands[seat] for seat in game.seats], deck)


def credits(start: Position, weights_by_seat: Sequence[Weights]) -> list[float]:
    """Each seat's part of the win. Near misses count too, which makes for far less noise."""
    playout = Playout(start.dealt(start.hands, start.deck), weights_by_seat, 0, 0)
    playout.play()
    worth = playout.game.net_worth()
    odds = [exp((cash - max(worth)) / CLOSE_FINISH) for cash in worth]
    return [part / sum(odds) for part in odds]


def slope(vector: list[float], steps: list[float], decks: int, chance: Random) -> list[float]:
    """Which way to move each weight, in standard errors."""
    changes = [[chance.choice((-1, 1)) for _ in vector] for _ in range(decks // 2)]
    twins = [
        [
            weights_of([w + way * c * s for w, c, s in zip(vector, change, steps, strict=True)])
            for way in (1, -1)
        ]
        for change in changes
    ]
    gains = [0.0] * len(changes)
    for _ in range(decks):
        seated = chance.sample(range(len(changes)), chance.choice(SEATS))
        start = opening(len(seated), chance)
        ahead, back = (credits(start, [twins[n][way] for n in seated]) for way in (0, 1))
        for seat, n in enumerate(seated):
            gains[n] += ahead[seat] - back[seat]
    noise = sqrt(sum(gain * gain for gain in gains))
    return [
        sum(gain * way for gain, way in zip(gains, ways, strict=True)) / noise
        for ways in zip(*changes, strict=True)
    ]


def source(vector: Sequence[float]) -> str:
    weights = weights_of([float(f"{weight:.3g}") for weight in vector])
    return (
        '"""Written by `benchmarks/bots_tuning.py`. `weights.py` says what the weights mean."""\n\n'
        f"from boardroom.bots.heuristics.weights import Prospect, Weights\n\nTUNED = {weights}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="rewritten after every round")
    parser.add_argument("--rounds", type=int, default=300)
    parser.add_argument("--decks", type=int, default=300, help="in each round")
    parser.add_argument("--rate", type=float, default=0.2, help="steps for each standard error")
    parser.add_argument("--spread", type=float, default=1.0, help="steps of each change")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    chance, vector = Random(given.seed), flat(TUNED)
    steps = [step * given.spread for step in flat(STEPS)]
    for done in range(given.rounds):
        rate, moves = (
            given.rate * (1 - done / given.rounds),
            slope(vector, steps, given.decks, chance),
        )
        vector = [w + rate * m * s for w, m, s in zip(vector, moves, steps, strict=True)]
        given.out.write_text(source(vector))
        print(f"round {done + 1} of {given.rounds}", end="\r", file=sys.stderr)


if __name__ == "__main__":
    main()
