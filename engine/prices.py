"""What a share costs, and how a chain's bonuses are shared out."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, get_args

from engine.rules import Split
from engine.tiles import TILES

Tier = Literal["cheap", "medium", "expensive"]

TIERS: tuple[Tier, ...] = ("cheap",) * 2 + ("medium",) * 3 + ("expensive",) * 2
"""The tier of each chain, in chain order."""

PRICE_STEPS = (2, 3, 4, 5, 6, 11, 21, 31, 41)
"""The sizes at which a price goes up by $100."""

MAJORITY, MINORITY = 10, 5
"""The bonuses, in share prices."""


def share_price(tier: Tier, size: int) -> int:
    """The price of one share; 0 for a chain that is off the board."""
    steps = bisect_right(PRICE_STEPS, size)
    return steps and 100 * (1 + steps + get_args(Tier).index(tier))


PRICES = tuple(tuple(share_price(tier, size) for size in range(len(TILES) + 1)) for tier in TIERS)
"""`PRICES[chain][size]`"""


def bonuses(holdings: Sequence[int], price: int, split: Split) -> tuple[int, ...]:
    """What each seat is paid for its holding in one chain."""
    majority, minority = MAJORITY * price, MINORITY * price
    *_, second, most = sorted(holdings)
    if not most:
        paid = {}
    elif not second or second == most:
        paid = {most: _part(majority + minority, holdings.count(most), split)}
    else:
        paid = {most: majority, second: _part(minority, holdings.count(second), split)}
    return tuple([paid.get(held, 0) for held in holdings])


def _part(bonus: int, holders: int, split: Split) -> int:
    if split == "exact":
        return bonus // holders
    return -(-bonus // (100 * holders)) * 100
