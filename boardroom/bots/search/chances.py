"""From a position to each seat's chance of winning."""

from collections.abc import Mapping
from math import exp
from typing import NamedTuple

from boardroom.bots.position import Position
from boardroom.bots.search.evaluation import evaluate
from boardroom.bots.search.fitted_weights import FITTED
from boardroom.bots.search.playout import Playout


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
        worth, scale = [*map(float, game.net_worth())], _CLOSE_FINISH
    else:
        worth = evaluate(game, playout.turn, FITTED)
        scale = temperature.at_the_end + temperature.early * game.time_left()
    most = max([has for seat, has in enumerate(worth) if seat not in game.resigned])
    odds = [
        0.0 if seat in game.resigned else exp((has - most) / scale)
        for seat, has in enumerate(worth)
    ]
    total = sum(odds)
    return [part / total for part in odds]


def wins(game: Position) -> list[float]:
    """By seat, for a game that ends here: 1 for the winner, split among those who tie."""
    worth = [-1 if seat in game.resigned else has for seat, has in enumerate(game.net_worth())]
    most = max(worth)
    return [(has == most) / worth.count(most) for has in worth]
