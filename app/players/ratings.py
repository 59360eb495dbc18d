"""Ratings, by OpenSkill's Plackett-Luce model."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from openskill.models import PlackettLuce

NEW_RATING = 1000
_POINTS_PER_MU = 40

_model = PlackettLuce()


class Rating(NamedTuple):
    mu: float
    sigma: float
    rating: int


Ratings: TypeAlias = Mapping[str, Rating | None]


def rate(ranks: Mapping[str, int], before: Ratings) -> Ratings:
    """Each player's rating after a game in which they took these ranks."""
    teams = [
        [_model.rating(old.mu, old.sigma) if (old := before[player]) else _model.rating()]
        for player in ranks
    ]
    after = _model.rate(teams, ranks=[float(rank) for rank in ranks.values()])
    return {
        player: Rating(new.mu, new.sigma, NEW_RATING + round(_POINTS_PER_MU * new.ordinal()))
        for player, (new,) in zip(ranks, after, strict=True)
    }
