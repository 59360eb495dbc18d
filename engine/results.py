"""How a game ended."""

from dataclasses import dataclass, field
from typing import Literal

Reason = Literal["declared", "tiles_exhausted", "stalemate", "resignation"]


@dataclass(frozen=True, slots=True)
class Standing:
    """Where one seat finished."""

    seat: int
    cash: int
    rank: int
    """1 is best. Equal cash shares a rank, and seats that resigned come after all the others. With
    teams, partners share the rank that their total cash earns."""
    bonuses: int
    """The bonuses that the final scoring paid."""
    sales: int
    """What the final sale of shares paid."""
    team: int | None = field(default=None, kw_only=True)
    """From 0; null without teams."""


@dataclass(frozen=True, slots=True)
class Result:
    """Why the game ended, and the standings, best first."""

    reason: Reason
    standings: tuple[Standing, ...]
