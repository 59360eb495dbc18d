"""What happens at a table around the play itself. Players appear by id, never by name."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

AbortReason = Literal["cancelled", "empty", "expired", "abandoned", "only_bots_left", "operator"]


@dataclass(frozen=True, slots=True)
class GameCreated:
    """The first event of every game."""

    type: Literal["game_created"] = field(default="game_created", kw_only=True)
    host: str
    seat_count: int
    deck_hash: str


@dataclass(frozen=True, slots=True)
class PlayerJoined:
    """A player or a house bot takes a seat."""

    type: Literal["player_joined"] = field(default="player_joined", kw_only=True)
    seat: int
    player: str


@dataclass(frozen=True, slots=True)
class PlayerLeft:
    """A taken or held seat is given up before the start. Later seats move up by one."""

    type: Literal["player_left"] = field(default="player_left", kw_only=True)
    seat: int
    player: str
    removed: bool
    """It was the host's doing."""


@dataclass(frozen=True, slots=True)
class HostChanged:
    """The host has left, and the next player takes over."""

    type: Literal["host_changed"] = field(default="host_changed", kw_only=True)
    host: str


@dataclass(frozen=True, slots=True)
class GameAborted:
    """The game is over, with no result."""

    type: Literal["game_aborted"] = field(default="game_aborted", kw_only=True)
    reason: AbortReason


@dataclass(frozen=True, slots=True)
class ClockExpired:
    """A seat ran out of time. The move made for it follows."""

    type: Literal["clock_expired"] = field(default="clock_expired", kw_only=True)
    seat: int
    in_a_row: int
    """At 3 the seat is resigned."""


@dataclass(frozen=True, slots=True)
class ClockExtended:
    """The seat to act gets back the time that it lost to an outage of the server."""

    type: Literal["clock_extended"] = field(default="clock_extended", kw_only=True)
    seat: int
    deadline: datetime


@dataclass(frozen=True, slots=True)
class Chat:
    """A line of chat."""

    type: Literal["chat"] = field(default="chat", kw_only=True)
    seat: int
    player: str
    text: str | None
    """Exactly as typed. Null for anyone without a seat, and once its author is deleted."""


@dataclass(frozen=True, slots=True)
class RematchOffered:
    """A new game holds a seat for each player of this one."""

    type: Literal["rematch_offered"] = field(default="rematch_offered", kw_only=True)
    seat: int
    game: str


TableEvent: TypeAlias = (
    GameCreated
    | PlayerJoined
    | PlayerLeft
    | HostChanged
    | GameAborted
    | ClockExpired
    | ClockExtended
    | Chat
    | RematchOffered
)
