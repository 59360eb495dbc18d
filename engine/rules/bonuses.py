"""A chain's bonuses: what they are worth, and who is paid what. Nothing else works one out."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from engine.rules.options import BonusCount, Options, Split

_MIDDLE_BONUSES = {
    200: 1500,
    300: 2200,
    400: 3000,
    500: 3700,
    600: 4200,
    700: 5000,
    800: 5700,
    900: 6200,
    1000: 7000,
    1100: 7700,
    1200: 8200,
}
"""By share price. They follow no formula."""


class Bonuses(NamedTuple):
    majority: int
    middle: int | None
    minority: int


@cache
def bonuses_at(price: int, count: BonusCount) -> Bonuses:
    return Bonuses(10 * price, _MIDDLE_BONUSES[price] if count == "three" else None, 5 * price)


def bank_is_a_holder(options: Options, players: int) -> bool:
    return options.bank_holds == "with_two_players" and players == 2


def payouts(
    holdings: Sequence[int], bonuses: Bonuses, split: Split, bank_shares: int = 0
) -> tuple[int, ...]:
    """What each seat is paid for its holding in one chain. The bank's part is paid to no one.

    A sole holder gets the majority and the minority bonus. Otherwise, from the most shares down,
    one holder takes the next bonus, and holders who are tied share the next two.
    """
    holders = sorted(filter(None, (*holdings, bank_shares)))
    if len(holders) == 1:
        paid = {holders[0]: bonuses.majority + bonuses.minority}
    else:
        paid, left = {}, [*filter(None, bonuses)]
        while holders and left:
            most = holders[-1]
            if (tied := holders.count(most)) == 1:
                paid[most] = left.pop(0)
            else:
                paid[most], left = _part(sum(left[:2]), tied, split), left[2:]
            del holders[-tied:]
    return tuple([paid.get(held, 0) for held in holdings])


def _part(bonus: int, holders: int, split: Split) -> int:
    if split == "exact":
        return bonus // holders
    return -(-bonus // (100 * holders)) * 100
