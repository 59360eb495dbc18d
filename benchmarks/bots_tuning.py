"""Tune the rules of thumb by self-play, and write a new `boardroom/bots/weights.py`.

    python -m benchmarks.bots_tuning boardroom/bots/weights.py

It is an evolution strategy. Every seat of a game plays with its own random change to the weights,
and the same deck is played again with each change reversed. The weights move toward the changes
that did better. Afterwards, run `ruff format` on the file, and `bots_appraisal.py`.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import astuple, fields
from math import exp, sqrt
from pathlib import Path
from random import Random

import engine
from boardroom.bots.playout import Playout
from boardroom.bots.sketch import Sketch
from boardroom.bots.style import Prospect, Style
from boardroom.bots.weights import STYLE

SEATS = (2, 3, 3, 4, 4, 4, 4, 4, 4, 5, 6)
CLOSE_FINISH = 4000
"""A seat that ends this far behind the winner gets about a third of the winner's credit."""

# How far each weight is varied: about the change that makes a difference to play.
PROSPECT_STEPS = Prospect(0.08, 0.15, 0.2, 120, 50, 90, 0.18, 0.2, 120, 12, 25)
STEPS = Style(
    (PROSPECT_STEPS,) * len(STYLE.prospects),
    *(0.1, 0.3, 500),
    *(150, 70, 70, 60, 0.12),
    *(120, 250, 400, 300, 15, 80),
    *(200, 300, 0.08, 0.15, 0.08, 0.12, 0.12, 0.25, 2),
    *(0.3, 0.4, 0.8, 1, 1),
    *(0.2, 0.12, 0.25, 150, 200, 0.2, 0.25, 0.07, 200, 0.5, 200, 0.07),
)


def flat(style: Style) -> list[float]:
    prospects, *rest = astuple(style)
    return [weight for prospect in prospects for weight in prospect] + rest


def style_of(weights: Sequence[float]) -> Style:
    each, count = len(fields(Prospect)), len(STYLE.prospects)
    prospects = tuple(Prospect(*weights[n * each : (n + 1) * each]) for n in range(count))
    style = Style(prospects, *weights[count * each :])
    style.cushion = max(style.cushion, 300)
    return style


def opening(seats: int, chance: Random) -> Sketch:
    state, _ = engine.new_game(engine.RULESETS["classic"], seats, engine.shuffled_deck(chance))
    game = Sketch.of(engine.knowledge(state, state.turn))
    deck = [tile.bit for tile in reversed(state.deck[state.drawn :])]
    return game.dealt([state.hands[seat] for seat in game.seats], deck)


def credits(start: Sketch, styles: Sequence[Style]) -> list[float]:
    """Each seat's part of the win. Near misses count too, which makes for far less noise."""
    playout = Playout(start.dealt(start.hands, start.deck), styles, 0, 0)
    playout.play()
    worth = playout.game.net_worth()
    odds = [exp((cash - max(worth)) / CLOSE_FINISH) for cash in worth]
    return [part / sum(odds) for part in odds]


def slope(weights: list[float], steps: list[float], decks: int, chance: Random) -> list[float]:
    """Which way to move each weight, in standard errors."""
    changes = [[chance.choice((-1, 1)) for _ in weights] for _ in range(decks // 2)]
    twins = [
        [
            style_of([w + way * c * s for w, c, s in zip(weights, change, steps, strict=True)])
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


def source(weights: Sequence[float]) -> str:
    style = style_of([float(f"{weight:.3g}") for weight in weights])
    return (
        '"""Written by `benchmarks/bots_tuning.py`. `style.py` says what the weights mean."""\n\n'
        f"from boardroom.bots.style import Prospect, Style\n\nSTYLE = {style}"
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

    chance, weights = Random(given.seed), flat(STYLE)
    steps = [step * given.spread for step in flat(STEPS)]
    for done in range(given.rounds):
        rate, moves = (
            given.rate * (1 - done / given.rounds),
            slope(weights, steps, given.decks, chance),
        )
        weights = [w + rate * m * s for w, m, s in zip(weights, moves, steps, strict=True)]
        given.out.write_text(source(weights))
        print(f"round {done + 1} of {given.rounds}", end="\r", file=sys.stderr)


if __name__ == "__main__":
    main()
