"""What rated games have done to ratings."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True)
class SeatRating:
    """A seat's rating before and after a game."""

    seat: int
    before: int
    after: int


@dataclass(frozen=True, slots=True)
class GameRatings:
    """What a finished game did to its players' ratings."""

    seats: tuple[SeatRating, ...]
    """Empty if it was not rated, or was rated before changes were kept."""


@dataclass(frozen=True, slots=True)
class RatingChange:
    """What one game did to a player's rating."""

    game: str | None
    """Null if the operator has deleted it, and for a correction."""
    at: datetime
    before: int
    after: int
    correction: bool = field(default=False, kw_only=True)
    """A moderator gave back what was lost to a cheat, or took back what a cheat had won."""


@dataclass(frozen=True, slots=True)
class RatingHistory:
    """A player's rating changes, newest first."""

    items: tuple[RatingChange, ...]
    next_cursor: str | None
