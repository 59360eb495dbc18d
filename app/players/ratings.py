"""Ratings, by OpenSkill's Plackett-Luce model."""

from collections.abc import Mapping, Sequence, Set
from itertools import chain, groupby, permutations, product
from statistics import fmean
from typing import NamedTuple, TypeAlias

from openskill.models import PlackettLuce

NEW_RATING = 1000
FULL_GAME_MOVES = 40
"""A game that ends by resignation sooner than this says nothing of its winner."""
_POINTS_PER_MU = 40

_model = PlackettLuce()


class Rating(NamedTuple):
    mu: float
    sigma: float
    rating: int


Ratings: TypeAlias = Mapping[str, Rating]
"""Someone who is missing has had no rated game."""


def rate(ranks: Mapping[str, int], before: Ratings) -> Ratings:
    """Each player's rating after a game in which they took these ranks.

    A tie counts as the mean of the orders in which it could have fallen. The model's own rule for
    ties can give those who share a rank less than someone whom they beat.
    """
    tiers = groupby(sorted(ranks, key=ranks.__getitem__), ranks.__getitem__)
    orders = product(*(list(permutations(tier)) for _, tier in tiers))
    results = [_after(list(chain(*order)), before) for order in orders]
    return {
        player: _rating(
            fmean(r[player].mu for r in results), fmean(r[player].sigma for r in results)
        )
        for player in ranks
    }


def rate_without(ranks: Mapping[str, int], before: Ratings, wins: Set[tuple[str, str]]) -> Ratings:
    """`rate`, where these wins of one player over another earn the winner nothing."""
    after = dict(rate(ranks, before))
    for winner in {winner for winner, _ in wins}:
        rest = {player: rank for player, rank in ranks.items() if (winner, player) not in wins}
        without = rate(rest, before)[winner] if len(rest) > 1 else before.get(winner, _NEW)
        after[winner] = min(after[winner], without, key=lambda each: each.rating)
    return after


def corrected(old: Rating, points: int) -> Rating:
    """So many points higher, and no more or less certain."""
    return Rating(old.mu + points / _POINTS_PER_MU, old.sigma, old.rating + points)


def rate_forfeit(ranks: Mapping[str, int], before: Ratings) -> Ratings:
    """Each who resigned has lost to the winner, and the winner stays as they were.

    No one grows more certain, since that alone raises a rating.
    """
    winner = min(ranks, key=ranks.__getitem__)
    after = {player: before.get(player, _NEW) for player in ranks}
    for player in ranks.keys() - {winner}:
        after[player] = _rating(_after([winner, player], before)[player].mu, after[player].sigma)
    return after


def _after(best_first: Sequence[str], before: Ratings) -> Ratings:
    old = (before.get(player, _NEW) for player in best_first)
    new = _model.rate([[_model.rating(each.mu, each.sigma)] for each in old])
    return {id: _rating(one.mu, one.sigma) for id, (one,) in zip(best_first, new, strict=True)}


def _rating(mu: float, sigma: float) -> Rating:
    return Rating(mu, sigma, NEW_RATING + round(_POINTS_PER_MU * (mu - 3 * sigma)))


_NEW = _rating(_model.mu, _model.sigma)
