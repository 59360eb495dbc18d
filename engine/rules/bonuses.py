"""A chain's bonuses: what they are worth, and who is paid what. Nothing else works one out."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.rules.options import Split


class Bonuses(NamedTuple):
    majority: int
    minority: int


def bonuses_at(price: int) -> Bonuses:
    return Bonuses(10 * price, 5 * price)


def payouts(holdings: Sequence[int], price: int, split: Split) -> tuple[int, ...]:
    """What each seat is paid for its holding in one chain."""
    majority, minority = bonuses_at(price)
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
