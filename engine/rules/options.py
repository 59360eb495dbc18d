"""The rule options, and the values that each may take."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from types import MappingProxyType
from typing import Literal, get_args, get_type_hints

from engine.errors import Malformed, quoted

Start = Literal["top_left_leads", "tiles_order_seats", "empty_board"]
DeadTiles = Literal["once_at_draw", "repeat_at_draw", "every_turn"]
Split = Literal["round_up_100", "exact"]
DefunctOrder = Literal["player_chooses", "largest_first"]
Holdings = Literal["hidden", "open"]
BonusCount = Literal["two", "three"]
BankHolds = Literal["never", "with_two_players"]
Teams = Literal["none", "two", "three"]


@dataclass(frozen=True, slots=True)
class Options:
    """Five points on which the rulesets differ, and three rules that any of them can add."""

    start: Start
    """How the first player and the turn order are found."""
    dead_tiles: DeadTiles
    """When a tile that can never be played is replaced."""
    split: Split
    """How each part of a shared bonus is rounded."""
    defunct_order: DefunctOrder
    """Which defunct chain may be settled next."""
    holdings: Holdings
    """Whether a view shows other seats' cash and shares."""
    bonuses: BonusCount = "two"
    """Whether a middle bonus lies between the majority and the minority bonus."""
    bank_holds: BankHolds = "never"
    """Whether the bank competes for bonuses, with as many shares as a drawn tile's column."""
    teams: Teams = "none"
    """How many teams play. A seat's team is its number modulo that."""

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), OPTION_CHOICES[option.name]
            if value not in choices:
                raise Malformed(f"{quoted(value)} is not one of {', '.join(choices)}", option.name)


OPTION_CHOICES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {name: get_args(choices) for name, choices in get_type_hints(Options).items()}
)
