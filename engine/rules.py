"""The rulesets, as data, and the numbers that they all share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from types import MappingProxyType
from typing import Any, Literal, get_args, get_type_hints

from engine.errors import Malformed, quoted

MIN_PLAYERS, MAX_PLAYERS = 2, 6
STARTING_CASH = 6000
HAND_SIZE = 6
CHAIN_COUNT = 7
SHARES_PER_CHAIN = 25
SHARES_PER_TURN = 3
SAFE_SIZE = 11
ENDING_SIZE = 41

Start = Literal["top_left_leads", "tiles_order_seats", "empty_board"]
DeadTiles = Literal["once_at_draw", "repeat_at_draw", "every_turn"]
Split = Literal["round_up_100", "exact"]
DefunctOrder = Literal["player_chooses", "largest_first"]
Holdings = Literal["hidden", "open"]


@dataclass(frozen=True, slots=True)
class Options:
    """The five points on which the rulesets differ."""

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

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), OPTION_CHOICES[option.name]
            if value not in choices:
                raise Malformed(f"{quoted(value)} is not one of {', '.join(choices)}", option.name)


OPTION_CHOICES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {name: get_args(choices) for name, choices in get_type_hints(Options).items()}
)


@dataclass(frozen=True, slots=True)
class Rules:
    """A ruleset, with the options that are in force."""

    id: str
    name: str
    chains: tuple[str, ...]
    """Two cheap chains, three medium and two expensive."""
    options: Options

    def with_options(self, **overrides: Any) -> Rules:
        """The same ruleset, with some options changed."""
        for name in overrides:
            if name not in OPTION_CHOICES:
                raise Malformed(f"is not an option; they are {', '.join(OPTION_CHOICES)}", name)
        return replace(self, options=replace(self.options, **overrides)) if overrides else self


_RULESETS = (
    Rules(
        "mergers",
        "Mergers",
        ("toro", "lucius", "worldlywise", "amore", "festivus", "continuum", "imperative"),
        Options("top_left_leads", "once_at_draw", "round_up_100", "player_chooses", "hidden"),
    ),
    Rules(
        "too-big-to-fail",
        "Too Big To Fail",
        ("trikkel", "ponzico", "grifton", "bailmore", "leverex", "hedgeworth", "vultara"),
        Options("empty_board", "every_turn", "exact", "largest_first", "open"),
    ),
    Rules(
        "classic",
        "Classic",
        ("luxor", "tower", "american", "festival", "worldwide", "continental", "imperial"),
        Options("tiles_order_seats", "repeat_at_draw", "round_up_100", "largest_first", "open"),
    ),
)

RULESETS: Mapping[str, Rules] = MappingProxyType({rules.id: rules for rules in _RULESETS})
DEFAULT_RULESET = "mergers"

CHAIN_ORDER: Mapping[str, int] = MappingProxyType(
    {name: place for rules in _RULESETS for place, name in enumerate(rules.chains)}
)
"""Each chain's place in its own ruleset. No two rulesets share a name."""


def check_rules(rules: Rules) -> None:
    if not isinstance(rules, Rules):
        raise Malformed(f"must be like RULESETS['mergers'], not {quoted(rules)}", "rules")


def check_seat(seat: int, players: int, field: str = "seat") -> None:
    if type(seat) is not int or not 0 <= seat < players:
        raise Malformed(f"must be a seat from 0 to {players - 1}, not {quoted(seat)}", field)


def ruleset(spelling: str) -> Rules:
    """The ruleset with this id or name, in any letter case."""
    wanted = "-".join(spelling.lower().replace("_", " ").split())
    if wanted not in RULESETS:
        raise Malformed(f"{quoted(spelling)} is not a ruleset; use one of {', '.join(RULESETS)}")
    return RULESETS[wanted]
