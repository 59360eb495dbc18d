"""Fit how far a lead can be trusted, so that chances of winning come true as often as they say.

    python -m benchmarks.bots_temperature

It prints `FITTED_TEMPERATURES` for `boardroom/bots/search/chances.py`. Run it after
`bots_evaluation.py`. For each table size, it takes the figures that make the winners of `steady`'s
games most likely.
"""

from itertools import product
from random import Random
from typing import Annotated

import numpy as np
import typer

from benchmarks.bots_tuning import opening
from boardroom.bots.heuristics.tuned_weights import TUNED
from boardroom.bots.search.chances import Temperature, wins
from boardroom.bots.search.evaluation import evaluate
from boardroom.bots.search.fitted_weights import FITTED
from boardroom.bots.search.playout import Playout
from engine.internal import MAX_PLAYERS, MIN_PLAYERS


def main(
    games: Annotated[int, typer.Option(min=1, help="For each table size.")] = 1000, seed: int = 0
) -> None:
    chance = Random(seed)
    for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        print(f"    {seats}: {_fit(seats, games, chance)},", flush=True)


def _fit(seats: int, games: int, chance: Random) -> Temperature:
    rows = [row for _ in range(games) for row in _self_play(seats, chance)]
    worth, left, won = map(np.array, zip(*rows, strict=True))
    behind = worth - worth.max(axis=1, keepdims=True)

    def surprise(temperature: Temperature) -> float:
        log_odds = behind / (temperature.at_the_end + temperature.early * left)[:, None]
        return float(np.log(np.exp(log_odds).sum(axis=1)).sum() - (won * log_odds).sum())

    grid = product(range(500, 3001, 100), range(2000, 12_001, 250))
    return min(map(Temperature._make, grid), key=surprise)


def _self_play(seats: int, chance: Random) -> list[tuple[list[float], float, list[float]]]:
    """For some positions of a game: the evaluation, the part of the game left, and who won."""
    playout = Playout(game := opening(seats, chance), [TUNED] * seats, 0, 0)
    positions = []
    while not playout.over:
        if chance.random() < 0.15:
            positions.append((evaluate(game, playout.turn, FITTED), game.time_left()))
        playout.play(1)
    return [(worth, left, wins(game)) for worth, left in positions]


if __name__ == "__main__":
    typer.run(main)
