"""Fit the weights with which `shark` evaluates a position. Run it after tuning `steady`.

    python -m benchmarks.bots_evaluation boardroom/bots/search/fitted_weights.py

It is temporal-difference learning on self-play: each round plays new games, and takes a Newton
step that moves every position's evaluation toward those that followed it, and the final cash.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import mul
from pathlib import Path
from random import Random
from statistics import fmean
from typing import TypeAlias

from benchmarks.bots_tuning import SEATS, opening
from boardroom.bots.heuristics.tuned_weights import TUNED
from boardroom.bots.position import Position
from boardroom.bots.search.evaluation import Coefficients, Term, terms_of, weigh
from boardroom.bots.search.fitted_weights import FITTED
from boardroom.bots.search.playout import Playout
from engine.internal import SHARES_PER_TURN

Sample: TypeAlias = list[list[Term]]
Matrix: TypeAlias = list[list[float]]

WHIMS = 0.1
"""The part of all purchases that are random, since `shark` also asks about bad ones."""
TRUST = 0.55
"""How far the next position's evaluation stands in for the rest of the game."""
RIDGE = 2e-4
"""Holds back the weights of figures that nearly repeat one another."""


def self_play(chance: Random) -> tuple[list[Sample], list[int]]:
    """A position from every few turns of one game, and the final cash."""
    seats = chance.choice(SEATS)
    playout = Playout(game := opening(seats, chance), [TUNED] * seats, 0, 0)
    positions = []
    while not playout.over:
        if chance.random() < 0.25:
            positions.append(terms_of(game, playout.turn))
        playout.start_turn()
        if chance.random() < WHIMS and game.on_board and not game.can_end:
            buy_on_a_whim(game, playout.turn, chance)
            playout.pass_turn(end_game=False)
        else:
            playout.finish_turn()
    return positions, game.net_worth()


def buy_on_a_whim(game: Position, seat: int, chance: Random) -> None:
    wanted = chance.choices(game.on_board, k=2)
    for chain in chance.choices(wanted, k=chance.randint(0, SHARES_PER_TURN)):
        if game.bank[chain] and game.prices[chain] <= game.cash[seat]:
            game.transfer(seat, chain, 1, game.prices[chain])


def centred(values: Sequence[float]) -> list[float]:
    mean = fmean(values)
    return [value - mean for value in values]


def errors(weights: Coefficients, chance: Random) -> Iterator[tuple[list[Term], float]]:
    """For each seat in each position of a new game: its terms, and how far short they fell."""
    positions, cash = self_play(chance)
    target = centred(cash)
    for position in reversed(positions):
        guess = centred([weigh(terms, weights) for terms in position])
        misses = [aim - has for aim, has in zip(target, guess, strict=True)]
        yield from zip(position, misses, strict=True)
        target = [aim - TRUST * miss for aim, miss in zip(target, misses, strict=True)]


def add(terms: list[Term], times: float, starts: list[int], total: list[float]) -> list[float]:
    for row, figures in terms:
        for place, figure in enumerate(figures, starts[row]):
            total[place] += times * figure
    return total


def covariance(positions: list[Sample], starts: list[int]) -> Matrix:
    """Of the figures, each measured from its mean over the seats."""
    columns: Matrix = [[] for _ in range(starts[-1])]
    for position in positions:
        seats = [add(terms, 1.0, starts, [0.0] * starts[-1]) for terms in position]
        for column, figures in zip(columns, zip(*seats, strict=True), strict=True):
            column += centred(figures)
    lower = [
        [sum(map(mul, one, other)) / len(one) for other in columns[: place + 1]]
        for place, one in enumerate(columns)
    ]
    matrix = [row + [later[n] for later in lower[n + 1 :]] for n, row in enumerate(lower)]
    for place, row in enumerate(matrix):
        row[place] *= 1 + RIDGE
    return matrix


def inverse(matrix: Matrix) -> Matrix:
    """By Gauss-Jordan elimination. A positive definite matrix needs no pivoting."""
    size = len(matrix)
    rows = [row + [float(n == place) for n in range(size)] for place, row in enumerate(matrix)]
    for place in range(size):
        pivot = [value / rows[place][place] for value in rows[place]]
        rows = [[a - row[place] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[place] = pivot
    return [row[size:] for row in rows]


def source(weights: Coefficients) -> str:
    rows = [", ".join(f"{weight:.3f}" for weight in row).split(", ") for row in weights]
    lines = [", ".join(row[:8]) + ",\n     " * (len(row) > 8) + ", ".join(row[8:]) for row in rows]
    return (
        '"""Written by `benchmarks/bots_evaluation.py`. `evaluation.py` says what it means."""\n\n'
        "FITTED = (\n" + "".join(f"    ({line}),\n" for line in lines) + ")  # fmt: skip\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="rewritten after every round")
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--games", type=int, default=500, help="in each round")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    chance = Random(given.seed)
    sample = [position for _ in range(600) for position in self_play(chance)[0]]
    widths = {row: len(figures) for seats in sample for row, figures in seats[0]}
    starts = [0, *accumulate(widths[row] for row in range(len(widths)))]
    steps = inverse(covariance(sample, starts))
    del sample

    flat = [weight for row in FITTED for weight in row]
    if len(flat) != starts[-1]:  # The figures have changed, so the old weights are no use.
        flat = [0.0] * starts[-1]
    weights = [flat[start:end] for start, end in pairwise(starts)]
    for done in range(given.rounds):
        slope, count = [0.0] * starts[-1], 0
        for _ in range(given.games):
            for terms, miss in errors(weights, chance):
                add(terms, miss, starts, slope)
                count += 1
        rate = 2 / (done + 5) / count
        flat = [w + rate * sum(map(mul, row, slope)) for w, row in zip(flat, steps, strict=True)]
        weights = [flat[start:end] for start, end in pairwise(starts)]
        given.out.write_text(source(weights))
        print(f"round {done + 1} of {given.rounds}", end="\r", file=sys.stderr)


if __name__ == "__main__":
    main()
