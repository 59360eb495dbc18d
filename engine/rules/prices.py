"""What a share costs."""

from bisect import bisect_right
from typing import Literal, get_args

from engine.tiles import TILES

Tier = Literal["cheap", "medium", "expensive"]

TIERS: tuple[Tier, ...] = ("cheap",) * 2 + ("medium",) * 3 + ("expensive",) * 2
"""The tier of each chain, in chain order."""

PRICE_STEPS = (2, 3, 4, 5, 6, 11, 21, 31, 41)
"""The sizes at which a price goes up by $100."""


def share_price(tier: Tier, size: int) -> int:
    """The price of one share; 0 for a chain that is off the board."""
    steps = bisect_right(PRICE_STEPS, size)
    return steps and 100 * (1 + steps + get_args(Tier).index(tier))


PRICES = tuple(tuple(share_price(tier, size) for size in range(len(TILES) + 1)) for tier in TIERS)
"""`PRICES[chain][size]`"""
