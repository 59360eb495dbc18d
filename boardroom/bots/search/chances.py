"""From a position to each seat's chance of winning."""

from math import exp

from boardroom.bots.position import Position
from boardroom.bots.search.evaluation import evaluate
from boardroom.bots.search.fitted_weights import FITTED
from boardroom.bots.search.playout import Playout


def chances(playout: Playout) -> list[float]:
    """By seat. A lead counts for more, the less of the game is left."""
    game = playout.game
    if playout.over:
        # Real players would not have made just these moves, so a close finish could go either way.
        worth, doubt = [*map(float, game.net_worth())], 500.0
    else:
        worth, doubt = evaluate(game, playout.turn, FITTED), 1500 + 12_000 * game.time_left()
    most = max([has for seat, has in enumerate(worth) if seat not in game.resigned])
    odds = [
        0.0 if seat in game.resigned else exp((has - most) / doubt)
        for seat, has in enumerate(worth)
    ]
    total = sum(odds)
    return [part / total for part in odds]


def wins(game: Position) -> list[float]:
    """By seat, for a game that ends here: 1 for the winner, split among those who tie."""
    worth = [-1 if seat in game.resigned else has for seat, has in enumerate(game.net_worth())]
    most = max(worth)
    return [(has == most) / worth.count(most) for has in worth]
