"""From a position to each seat's chance of winning. With teams, that is its team's chance."""

from collections.abc import Mapping
from math import exp, sqrt
from typing import NamedTuple

from boardroom.bots.position import Position
from boardroom.bots.search.evaluation import evaluate
from boardroom.bots.search.fitted_weights import FITTED
from boardroom.bots.search.playout import Playout
from engine.internal import ranks, sides_left


class Temperature(NamedTuple):
    """The softmax's scale: the lead, in dollars, that makes a seat e times as likely to win."""

    at_the_end: int
    early: int
    """Added in proportion to the part of the game that is left."""


FITTED_TEMPERATURES: Mapping[int, Temperature] = {
    2: Temperature(at_the_end=2500, early=4000),
    3: Temperature(at_the_end=1600, early=5500),
    4: Temperature(at_the_end=1100, early=7000),
    5: Temperature(at_the_end=1000, early=7500),
    6: Temperature(at_the_end=1000, early=7000),
}
"""By table size. `benchmarks/bots_temperature.py` fits them to how often seats really win."""

_CLOSE_FINISH = 500.0
"""The temperature for a trial that was played to the end, since real play would have differed."""


def chances(playout: Playout, temperature: Temperature) -> list[float]:
    """By seat. A lead counts for more, the less of the game is left."""
    game = playout.game
    if playout.over:
        worth, scale = [*map(float, game.final_cash())], _CLOSE_FINISH
    else:
        worth = evaluate(game, playout.turn, FITTED)
        scale = temperature.at_the_end + temperature.early * game.time_left()
    sides, partners = game.race.sides, len(worth) // game.race.sides
    left = sides_left(sides, len(worth), game.resigned)
    # A team's total is less sure than one seat's figure, as the sum of several guesses is.
    leads = [sum(worth[side::sides]) / (scale * sqrt(partners)) for side in range(sides)]
    most = max([leads[side] for side in left])
    odds = [exp(lead - most) if side in left else 0.0 for side, lead in enumerate(leads)]
    total = sum(odds)
    return [part / total for part in odds] * partners


def wins(game: Position) -> list[float]:
    """By seat, for a game that ends here: 1 for the winning side, split among those that tie."""
    ranked = ranks(game.final_cash(), game.resigned, game.race.sides)
    return [(rank == 1) / ranked[: game.race.sides].count(1) for rank in ranked]
