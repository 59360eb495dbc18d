"""A ruleset, with all that a client needs to draw it and explain it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from engine import Options, Rules
from engine.internal import (
    COLUMNS,
    ENDING_SIZE,
    HAND_SIZE,
    MAX_PLAYERS,
    MIN_PLAYERS,
    OPTION_CHOICES,
    PRICE_STEPS,
    ROWS,
    SAFE_SIZE,
    SHARES_PER_CHAIN,
    SHARES_PER_TURN,
    STARTING_CASH,
    TIERS,
    Tier,
    bonuses_at,
    share_price,
)

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
_COLOURS = ("#d55e00", "#f0e442", "#0072b2", "#009e73", "#e69f00", "#56b4e9", "#cc79a7")


@dataclass(frozen=True, slots=True)
class Chain:
    """One of a ruleset's seven chains."""

    id: str
    name: str
    letter: str
    """Unique within the ruleset, to mark its tiles."""
    tier: Tier
    colour: str
    """A suggestion, as `#rrggbb`."""


@dataclass(frozen=True, slots=True)
class PriceRow:
    """A share's price and the bonuses, for one tier and a range of sizes."""

    tier: Tier
    min_size: int
    max_size: int | None
    price: int
    majority_bonus: int
    middle_bonus: int | None = field(default=None, kw_only=True)
    """It is paid only in a game whose option `bonuses` is `three`."""
    minority_bonus: int


@dataclass(frozen=True, slots=True)
class Ruleset:
    """Seven chains, the options, and the figures that all rulesets share."""

    id: str
    name: str
    chains: tuple[Chain, ...]
    options: Options
    option_choices: Mapping[str, tuple[str, ...]]
    """The values that a game may give each option."""
    prices: tuple[PriceRow, ...]
    columns: tuple[int, ...]
    rows: tuple[str, ...]
    """A tile's name is its column, then its row."""
    min_players: int
    max_players: int
    starting_cash: int
    hand_size: int
    shares_per_chain: int
    shares_per_turn: int
    safe_size: int
    ending_size: int


@dataclass(frozen=True, slots=True)
class Rulesets:
    """Every ruleset, the default first."""

    items: tuple[Ruleset, ...]


def describe(ruleset: Rules) -> Ruleset:
    return Ruleset(
        id=ruleset.id,
        name=ruleset.name,
        chains=tuple(
            Chain(chain, chain.capitalize(), chain[0].upper(), tier, colour)
            for chain, tier, colour in zip(ruleset.chains, TIERS, _COLOURS, strict=True)
        ),
        options=ruleset.options,
        option_choices=dict(OPTION_CHOICES),
        prices=tuple(
            _price_row(tier, size, next_size)
            for tier in dict.fromkeys(TIERS)
            for size, next_size in zip_longest(PRICE_STEPS, PRICE_STEPS[1:])
        ),
        columns=tuple(COLUMNS),
        rows=tuple(ROWS),
        min_players=MIN_PLAYERS,
        max_players=MAX_PLAYERS,
        starting_cash=STARTING_CASH,
        hand_size=HAND_SIZE,
        shares_per_chain=SHARES_PER_CHAIN,
        shares_per_turn=SHARES_PER_TURN,
        safe_size=SAFE_SIZE,
        ending_size=ENDING_SIZE,
    )


def _price_row(tier: Tier, size: int, next_size: int | None) -> PriceRow:
    price = share_price(tier, size)
    largest, (majority, middle, minority) = next_size and next_size - 1, bonuses_at(price, "three")
    return PriceRow(tier, size, largest, price, majority, minority, middle_bonus=middle)
