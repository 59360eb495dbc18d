"""What a holding in one chain is likely to earn in bonuses. All figures are in share prices."""

from dataclasses import dataclass
from functools import lru_cache
from math import exp, sqrt

from engine.internal import SHARES_PER_CHAIN, SHARES_PER_TURN, bonuses_at, payouts

NOW, SOON, LATE = 0.0, 1.2, 3.0
"""By how soon a chain pays: how many shares a lead may yet change by, while the bank is full."""

_BONUSES = bonuses_at(1)
_ALL_BONUSES = sum(_BONUSES)
_EVEN_PRICE = 60
"""A price at which a bonus splits exactly among any number of seats."""
_OUTSIDER = 0.5
"""How likely a seat with no share is to compete for a bonus, against one that holds some."""


@dataclass(frozen=True, slots=True)
class Stake:
    """One seat's place in the race for a chain."""

    now: float
    """Its bonus if the chain paid now."""
    soon: float
    late: float
    gain_now: float
    """What each of its next few shares would add to `now`."""
    gain_soon: float
    gain_late: float
    lead: float
    """Its shares, less the average rival's."""
    lead_now: float
    """`now`, less the average rival's."""
    lead_soon: float
    rival: int
    """The other seat that holds the most."""


@lru_cache(maxsize=2**16)
def stake(held: tuple[int, ...], seat: int) -> Stake:
    rivals = rivals_of(held, seat)
    rival = next(other for other, has in enumerate(held) if has == rivals[-1] and other != seat)
    return _stake(held[seat], rivals, rival)


def rivals_of(held: tuple[int, ...], seat: int) -> tuple[int, ...]:
    """The holdings are sorted, so that every way to seat them shares one entry in the cache."""
    return tuple(sorted(held[:seat] + held[seat + 1 :]))


@lru_cache(maxsize=2**16)
def claim(mine: int, rivals: tuple[int, ...], doubt: float) -> float:
    """The bonus to expect. A seat's odds of coming first grow exponentially with its shares."""
    bank = SHARES_PER_CHAIN - mine - sum(rivals)
    if not doubt or bank <= 0:
        return _certain_claim(mine, rivals)
    spread = doubt * sqrt(bank / SHARES_PER_CHAIN)
    own, *others = [exp(held / spread) if held else _OUTSIDER for held in (mine, *rivals)]
    field = own + sum(others)
    second = sum(
        [
            first / field * own / (own + sum(others[:place]) + sum(others[place + 1 :]))
            for place, first in enumerate(others)
        ]
    )
    return _BONUSES.majority * own / field + _BONUSES.minority * second


def _certain_claim(mine: int, rivals: tuple[int, ...]) -> float:
    return payouts((mine, *rivals), _EVEN_PRICE, "exact")[0] / _EVEN_PRICE


@lru_cache(maxsize=2**15)
def _stake(mine: int, rivals: tuple[int, ...], rival: int) -> Stake:
    bank = SHARES_PER_CHAIN - mine - sum(rivals)
    counts = range(1, min(bank, SHARES_PER_TURN) + 1)

    def gain(doubt: float) -> float:
        has = claim(mine, rivals, doubt)
        return max([(claim(mine + n, rivals, doubt) - has) / n for n in counts], default=0.0)

    now, soon = claim(mine, rivals, NOW), claim(mine, rivals, SOON)
    return Stake(
        now=now,
        soon=soon,
        late=claim(mine, rivals, LATE),
        gain_now=gain(NOW),
        gain_soon=gain(SOON),
        gain_late=gain(LATE),
        lead=mine - sum(rivals) / len(rivals),
        lead_now=now - (_ALL_BONUSES - now) / len(rivals),
        lead_soon=soon - (_ALL_BONUSES - soon) / len(rivals),
        rival=rival,
    )
