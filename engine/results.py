"""How a game ended."""

from dataclasses import dataclass
from typing import Literal

Reason = Literal["declared", "tiles_exhausted", "stalemate", "resignation"]


@dataclass(frozen=True, slots=True)
class Standing:
    """Where one seat finished."""

    seat: int
    cash: int
    rank: int
    """1 is best. Equal cash shares a rank, and seats that resigned come after all the others."""
    bonuses: int
    """The bonuses that the final scoring paid."""
    sales: int
    """What the final sale of shares paid."""


@dataclass(frozen=True, slots=True)
class Result:
    """Why the game ended, and the standings, best first."""

    reason: Reason
    standings: tuple[Standing, ...]
