"""Points and standings. Both are pure.

Points are counted in hundredths. Every share of a game's six points is then a whole number, so a
sum does not depend on its order.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from app.games.tournament_games import Finish
from app.tournaments.tournament import Adjustment, Entrant, Round

POINT = 100
WIN = BYE = 6 * POINT

_SHARE_DECIMALS = 6


class Standing(NamedTuple):
    entrant: Entrant
    points: int
    wins: int
    games: int
    cash_share: float
    final_rank: int | None
    rank: int = 0


def points_at(finishes: Sequence[Finish]) -> list[int]:
    """By seat: a win's points times the share of opponents beaten, a tie counting half."""

    def points(own: Finish) -> int:
        beaten = sum(own.rank < other.rank for other in finishes)
        tied = sum(own.rank == other.rank for other in finishes) - 1
        return WIN * (2 * beaten + tied) // (2 * (len(finishes) - 1))

    return [0 if each.resigned else points(each) for each in finishes]


def standings(
    entrants: Iterable[Entrant], rounds: Iterable[Round], adjustments: Iterable[Adjustment]
) -> list[Standing]:
    """Best first. Among those who share a rank, whoever entered first is listed first."""
    points, wins = Counter[str](), Counter[str]()
    shares = defaultdict[str, list[float]](list)
    final_ranks: dict[str, int] = {}
    for adjustment in adjustments:
        points[adjustment.person.player.id] += adjustment.points
    for each in rounds:
        finished = [table for table in each.tables if table.finishes]
        if each.is_final:
            for table in finished:
                final_ranks |= zip(table.players, (f.rank for f in table.finishes), strict=True)
            continue
        points.update(dict.fromkeys(each.byes, BYE))
        for _, players, _, finishes in finished:
            mean_cash = sum(finish.cash for finish in finishes) / len(finishes)
            for player, finish, earned in zip(players, finishes, points_at(finishes), strict=True):
                points[player] += earned
                wins[player] += finish.rank == 1
                shares[player].append(finish.cash / mean_cash if mean_cash else 1)

    def standing(entrant: Entrant) -> Standing:
        id, own = entrant.id, shares[entrant.id]
        share = round(math.fsum(own) / len(own), _SHARE_DECIMALS) if own else 0.0
        return Standing(entrant, points[id], wins[id], len(own), share, final_ranks.get(id))

    return _ranked(map(standing, entrants))


def finalists(ranked: Iterable[Standing], ready: Collection[str], seats: int) -> list[str]:
    return [each.entrant.id for each in ranked if each.entrant.id in ready][:seats]


def _ranked(unranked: Iterable[Standing]) -> list[Standing]:
    def order(each: Standing) -> tuple[object, ...]:
        return _merit(each), _record(each), each.entrant.entered_at, each.entrant.id

    ranked: list[Standing] = []
    for place, each in enumerate(sorted(unranked, key=order), 1):
        is_tied = ranked and _merit(ranked[-1]) == _merit(each)
        ranked.append(each._replace(rank=ranked[-1].rank if is_tied else place))
    return ranked


def _merit(each: Standing) -> tuple[float, ...]:
    """Lower is better. Finalists come first, and those who were removed come last."""
    if each.entrant.is_removed:
        return 2, *_record(each)
    return (0, each.final_rank) if each.final_rank else (1, *_record(each))


def _record(each: Standing) -> tuple[float, ...]:
    return -each.points, -each.wins, -each.cash_share
