"""What a finished game is worth to each seat. Either way, the rewards add up to 0."""

from collections.abc import Callable, Mapping
from statistics import fmean

from engine import Result

_DOLLARS_A_POINT = 10_000


def by_rank(result: Result) -> dict[int, float]:
    """From 1 for first place down to -1 for last. Those who tie share their places."""
    ranks = {standing.seat: standing.rank for standing in result.standings}
    return {
        seat: sum([(rank < other) - (rank > other) for other in ranks.values()]) / (len(ranks) - 1)
        for seat, rank in ranks.items()
    }


def by_cash(result: Result) -> dict[int, float]:
    """How far a seat finished above the table's mean."""
    mean = fmean([standing.cash for standing in result.standings])
    return {each.seat: (each.cash - mean) / _DOLLARS_A_POINT for each in result.standings}


REWARDS: Mapping[str, Callable[[Result], dict[int, float]]] = {"rank": by_rank, "cash": by_cash}
