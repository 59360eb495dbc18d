"""The rulesets, as data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any

from engine.errors import Malformed, quoted
from engine.rules.options import OPTION_CHOICES, Options
from engine.rules.teams import TEAM_COUNTS


@dataclass(frozen=True, slots=True)
class Rules:
    """A ruleset, with the options that are in force."""

    id: str
    name: str
    chains: tuple[str, ...]
    """Two cheap chains, three medium and two expensive."""
    options: Options

    def with_options(self, /, **overrides: Any) -> Rules:
        """The same ruleset, with some options changed."""
        for name in overrides:
            if name not in OPTION_CHOICES:
                raise Malformed(f"is not an option; they are {', '.join(OPTION_CHOICES)}", name)
        return replace(self, options=replace(self.options, **overrides)) if overrides else self

    def team_of(self, seat: int) -> int | None:
        """The seat's team, from 0, or None in a game without teams."""
        teams = TEAM_COUNTS[self.options.teams]
        return seat % teams if teams else None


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
