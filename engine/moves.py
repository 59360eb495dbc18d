"""The six moves. Each tidies its own spelling, so equal moves compare equal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from engine.errors import Malformed, quoted
from engine.rules.figures import CHAIN_COUNT
from engine.rules.rulesets import CHAIN_ORDER
from engine.tiles import Tile

_COUNT = {"strict": True, "ge": 0}


@dataclass(frozen=True, slots=True)
class Place:
    """Put a tile from the hand on the board."""

    type: Literal["place"] = field(default="place", kw_only=True, repr=False)
    tile: Tile

    def __post_init__(self) -> None:
        object.__setattr__(self, "tile", Tile(self.tile))


@dataclass(frozen=True, slots=True)
class Found:
    """Pick the chain that the tile just placed founds."""

    type: Literal["found"] = field(default="found", kw_only=True, repr=False)
    chain: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "chain", _chain_id(self.chain, "chain"))


@dataclass(frozen=True, slots=True)
class ChooseSurvivor:
    """Pick the survivor of a merger, among chains tied for largest."""

    type: Literal["choose_survivor"] = field(default="choose_survivor", kw_only=True, repr=False)
    chain: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "chain", _chain_id(self.chain, "chain"))


@dataclass(frozen=True, slots=True)
class ChooseDefunct:
    """Pick the defunct chain to settle next."""

    type: Literal["choose_defunct"] = field(default="choose_defunct", kw_only=True, repr=False)
    chain: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "chain", _chain_id(self.chain, "chain"))


@dataclass(frozen=True, slots=True)
class Dispose:
    """Sell some shares of the defunct chain, trade some, and keep the rest."""

    type: Literal["dispose"] = field(default="dispose", kw_only=True, repr=False)
    sell: int = field(default=0, metadata=_COUNT)
    trade: int = field(default=0, metadata=_COUNT)
    """Defunct shares given up, two for each share of the survivor."""

    def __post_init__(self) -> None:
        for name, count in (("sell", self.sell), ("trade", self.trade)):
            if type(count) is not int or count < 0:
                raise Malformed(f"must be a whole number, 0 or more, not {quoted(count)}", name)


@dataclass(frozen=True, slots=True)
class Buy:
    """Buy up to three shares, and perhaps end the game."""

    type: Literal["buy"] = field(default="buy", kw_only=True, repr=False)
    shares: tuple[str, ...] = field(default=(), metadata={"fail_fast": True})
    """A chain for each share. Output lists them in chain order."""
    end_game: bool = field(default=False, metadata={"strict": True})

    def __post_init__(self) -> None:
        if isinstance(self.shares, str | Mapping) or not isinstance(self.shares, Iterable):
            raise Malformed(
                f"must list a chain for each share, not {quoted(self.shares)}", "shares"
            )
        if type(self.end_game) is not bool:
            raise Malformed(f"must be true or false, not {quoted(self.end_game)}", "end_game")
        chains = [_chain_id(chain, "shares") for chain in self.shares]
        chains.sort(key=lambda chain: (CHAIN_ORDER.get(chain, CHAIN_COUNT), chain))
        object.__setattr__(self, "shares", tuple(chains))


Move: TypeAlias = Place | Found | ChooseSurvivor | ChooseDefunct | Dispose | Buy

Phase = Literal["place", "found", "choose_survivor", "choose_defunct", "dispose", "buy", "over"]
"""The type of move that a game awaits, or `over`."""


def _chain_id(spelling: object, name: str) -> str:
    if not isinstance(spelling, str):
        raise Malformed(f"must be the name of a chain, not {quoted(spelling)}", name)
    return spelling.strip().lower()
