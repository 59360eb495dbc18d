"""Who is connected."""

from dataclasses import dataclass

from boardroom.wire.players import Profile


@dataclass(frozen=True, slots=True)
class SeatPresence:
    """Whether a seat's player is there."""

    seat: int
    online: bool
    """During a socket or a request, and for 15 seconds after. A house bot always is."""


@dataclass(frozen=True, slots=True)
class Presence:
    """Who at a table is connected."""

    seats: tuple[SeatPresence, ...]
    """The seats that are taken, in order."""


@dataclass(frozen=True, slots=True)
class OnlineBots:
    """Players of kind `bot` who are connected, and take invitations."""

    items: tuple[Profile, ...]
    next_cursor: str | None
