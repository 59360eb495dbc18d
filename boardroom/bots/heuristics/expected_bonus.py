"""What a holding in one chain is likely to earn in bonuses. All figures are in share prices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import exp, sqrt
from statistics import fmean
from typing import NamedTuple, TypeAlias

from engine.internal import (
    COLUMNS,
    SHARES_PER_CHAIN,
    SHARES_PER_TURN,
    BonusCount,
    Bonuses,
    bonuses_at,
    payouts,
)

NOW, SOON, LATE = 0.0, 1.2, 3.0
"""By how soon a chain pays: how many shares a lead may yet change by, while the bank is full."""

_USUAL_PRICE = 700
"""The middle bonus is about seven times any price, so this one stands for them all."""
_PARTS = 60
"""So many parts of a dollar split exactly among any number of holders."""
_BOTH_BONUSES = sum(filter(None, bonuses_at(_USUAL_PRICE, "two"))) / _USUAL_PRICE
_OUTSIDER = 0.5
"""How likely a seat with no share is to compete for a bonus, against one that holds some."""


class Race(NamedTuple):
    """The rules under which seats compete for a chain's bonuses."""

    bonuses: BonusCount
    bank_holds: bool
    sides: int
    """The number of teams or, without teams, of seats."""


Others: TypeAlias = tuple[tuple[int, ...], tuple[int, ...], Race]
"""The holdings of a seat's partners, those of its rivals, and the race that they are in."""


@dataclass(frozen=True, slots=True)
class Stake:
    """One seat's place in the race for a chain. A side is its team, or else the seat alone."""

    now: float
    """Its own bonus if the chain paid now."""
    soon: float
    late: float
    gain_now: float
    """What each of its next few shares would add to its side's bonuses, if the chain paid now."""
    gain_soon: float
    gain_late: float
    lead: float
    """Its side's shares, less those of the average other side."""
    lead_now: float
    """The same for the bonuses, if the chain paid now."""
    lead_soon: float
    rival: int
    """The seat of another side that holds the most."""


@lru_cache(maxsize=2**16)
def stake(held: tuple[int, ...], seat: int, race: Race) -> Stake:
    rivals = [other for other in range(len(held)) if (other - seat) % race.sides]
    return _stake(held[seat], others_of(held, seat, race), max(rivals, key=held.__getitem__))


def others_of(held: tuple[int, ...], seat: int, race: Race) -> Others:
    """The holdings are sorted, so that every way to seat them shares one entry in the cache."""
    rivals = [*held[seat:], *held[:seat]]
    partners = rivals[race.sides :: race.sides]
    del rivals[:: race.sides]
    return tuple(sorted(partners)), tuple(sorted(rivals)), race


@lru_cache(maxsize=2**16)
def claim(mine: int, others: Others, doubt: float) -> float:
    """The bonuses that a seat's side can expect, so a bonus taken from a partner is no gain."""
    partners, rivals, race = others
    held = (mine, *partners, *rivals)
    return sum([_own_claim(held, seat, race, doubt) for seat in range(1 + len(partners))])


def _own_claim(held: tuple[int, ...], seat: int, race: Race, doubt: float) -> float:
    """The bonus that one seat can expect.

    Until a chain's shares are gone, two seats race each other for it as if there were two bonuses
    and no bank. The weights are tuned for that race, and valuing it otherwise loses more games.
    """
    holdings = (held[seat], *held[:seat], *held[seat + 1 :])
    spread = doubt * sqrt(max(SHARES_PER_CHAIN - sum(held), 0) / SHARES_PER_CHAIN)
    if not spread:
        return _certain_claim(holdings, race)
    # A seat's odds of coming first grow exponentially with its shares.
    own, *others = [exp(shares / spread) if shares else _OUTSIDER for shares in holdings]
    bonuses = bonuses_at(_USUAL_PRICE, race.bonuses if len(held) > 2 else "two")
    return _by_odds(own, others, [bonus / _USUAL_PRICE for bonus in bonuses if bonus])


def _certain_claim(holdings: tuple[int, ...], race: Race) -> float:
    """The first holder's bonus. Where the bank is a holder, each column is as likely as another."""
    bonuses, draws = _bonuses_in_parts(race.bonuses), COLUMNS if race.bank_holds else [0]
    paid = [payouts(holdings, bonuses, "exact", drawn)[0] for drawn in draws]
    return fmean(paid) / (_USUAL_PRICE * _PARTS)


def _by_odds(own: float, others: list[float], bonuses: Sequence[float]) -> float:
    """The holder wins the best bonus, or another does and the rest compete for the next."""
    expected = own * bonuses[0]
    if bonuses[1:]:
        for place, first in enumerate(others):
            expected += first * _by_odds(own, others[:place] + others[place + 1 :], bonuses[1:])
    return expected / (own + sum(others))


@cache
def _bonuses_in_parts(count: BonusCount) -> Bonuses:
    majority, middle, minority = bonuses_at(_USUAL_PRICE, count)
    return Bonuses(majority * _PARTS, middle and middle * _PARTS, minority * _PARTS)


@lru_cache(maxsize=2**15)
def _stake(mine: int, others: Others, rival: int) -> Stake:
    partners, rivals, race = others
    held, other_sides = (mine, *partners, *rivals), race.sides - 1
    counts = range(1, min(SHARES_PER_CHAIN - sum(held), SHARES_PER_TURN) + 1)

    def own(doubt: float) -> float:
        return _own_claim(held, 0, race, doubt) if partners else claim(mine, others, doubt)

    def gain(doubt: float) -> float:
        has = claim(mine, others, doubt)
        return max([(claim(mine + n, others, doubt) - has) / n for n in counts], default=0.0)

    def lead(doubt: float) -> float:
        ours = claim(mine, others, doubt)
        if race.bank_holds or race.bonuses == "three":
            # A bonus may go to the bank or to no one, so the rivals' part is not all that is left.
            seats = range(1 + len(partners), len(held))
            theirs = sum([_own_claim(held, seat, race, doubt) for seat in seats])
        else:
            theirs = _BOTH_BONUSES - ours
        return ours - theirs / other_sides

    return Stake(
        now=own(NOW),
        soon=own(SOON),
        late=own(LATE),
        gain_now=gain(NOW),
        gain_soon=gain(SOON),
        gain_late=gain(LATE),
        lead=mine + sum(partners) - sum(rivals) / other_sides,
        lead_now=lead(NOW),
        lead_soon=lead(SOON),
        rival=rival,
    )
