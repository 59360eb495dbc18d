"""What a finished game is worth to each seat. Rewards add up to 0, and partners get the same."""

from collections.abc import Callable, Mapping
from statistics import fmean

from engine import Result, Standing

_DOLLARS_A_POINT = 10_000


def by_rank(result: Result) -> dict[int, float]:
    """From 1 for first place down to -1 for last. Those who tie share their places."""
    return {
        own.seat: fmean(
            [
                (own.rank < other.rank) - (own.rank > other.rank)
                for other in result.standings
                if not _same_side(own, other)
            ]
        )
        for own in result.standings
    }


def by_cash(result: Result) -> dict[int, float]:
    """How far a seat, or the mean seat of its team, finished above the table's mean."""
    mean = fmean([standing.cash for standing in result.standings])
    cash = {
        own.seat: fmean([other.cash for other in result.standings if _same_side(own, other)])
        for own in result.standings
    }
    return {seat: (dollars - mean) / _DOLLARS_A_POINT for seat, dollars in cash.items()}


def _same_side(one: Standing, other: Standing) -> bool:
    return one.seat == other.seat or (one.team is not None and one.team == other.team)


REWARDS: Mapping[str, Callable[[Result], dict[int, float]]] = {"rank": by_rank, "cash": by_cash}
