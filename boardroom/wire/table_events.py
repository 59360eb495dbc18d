"""What happens at a table around the play itself. Players appear by id, never by name."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from pydantic import Field
from typing_extensions import TypeAliasType

AbortReason = Literal[
    "cancelled", "empty", "expired", "abandoned", "only_bots_left", "operator", "no_show"
]
DeclineReason = Literal[
    "busy",
    "too_many_with_host",
    "no_clock",
    "too_fast",
    "too_slow",
    "ruleset",
    "table_size",
    "not_started",
    "stopping",
]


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
    """A taken or held seat is given up before the start. Later seats move up by one, except in a
    game with teams."""

    type: Literal["player_left"] = field(default="player_left", kw_only=True)
    seat: int
    player: str
    removed: bool
    """It was the host's doing."""
    reason: DeclineReason | None = None
    """Why the player gave up the seat, if they said."""


@dataclass(frozen=True, slots=True)
class PlayerInvited:
    """The host holds a free or declined seat for a player. With `"by": "clock"`, their own seat is
    held for them, since they had gone when the game was about to start."""

    type: Literal["player_invited"] = field(default="player_invited", kw_only=True)
    seat: int
    player: str


@dataclass(frozen=True, slots=True)
class InvitationDeclined:
    """An invited player gives up their seat, before or after accepting. No seat moves."""

    type: Literal["invitation_declined"] = field(default="invitation_declined", kw_only=True)
    seat: int
    player: str
    removed: bool
    """It was the host's doing."""
    reason: DeclineReason | None = None
    """Why the player gave up the seat, if they said."""


@dataclass(frozen=True, slots=True)
class FillAsked:
    """A player at a matchmade table would rather play house bots than wait."""

    type: Literal["fill_asked"] = field(default="fill_asked", kw_only=True)
    seat: int
    player: str


@dataclass(frozen=True, slots=True)
class SeatsArranged:
    """The host puts the seats in a new order, or an early start closes the gaps between teams."""

    type: Literal["seats_arranged"] = field(default="seats_arranged", kw_only=True)
    players: tuple[str | None, ...]
    """By their new seats, held and declined ones too. Null is a free seat."""


@dataclass(frozen=True, slots=True)
class SeatsShuffled:
    """The seats are dealt at random, just before the start."""

    type: Literal["seats_shuffled"] = field(default="seats_shuffled", kw_only=True)
    players: tuple[str, ...]
    """By their new seats."""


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
    seat: int | None = None
    """For `no_show`: the seat that left a rated game, or ran out of time, before its first move."""


@dataclass(frozen=True, slots=True)
class ClockExpired:
    """A seat ran out of time. The move made for it follows, unless the game is aborted.

    With a clock of an hour or more, its later decisions in this turn are made at once too.
    """

    type: Literal["clock_expired"] = field(default="clock_expired", kw_only=True)
    seat: int
    in_a_row: int
    """Turns in a row in which it has run out of time. At 3 the seat is resigned."""


@dataclass(frozen=True, slots=True)
class ClockExtended:
    """The seat to act gets back the time that it lost to an outage of the server."""

    type: Literal["clock_extended"] = field(default="clock_extended", kw_only=True)
    seat: int
    deadline: datetime


@dataclass(frozen=True, slots=True)
class PauseAsked:
    """A player asks for a pause. The request lapses at the next `turn_started`."""

    type: Literal["pause_asked"] = field(default="pause_asked", kw_only=True)
    seat: int
    seconds: int


@dataclass(frozen=True, slots=True)
class PauseWithdrawn:
    """A player no longer asks for a pause."""

    type: Literal["pause_withdrawn"] = field(default="pause_withdrawn", kw_only=True)
    seat: int


@dataclass(frozen=True, slots=True)
class GamePaused:
    """Every player has asked for a pause, so the game and its clock stop."""

    type: Literal["game_paused"] = field(default="game_paused", kw_only=True)
    until: datetime


@dataclass(frozen=True, slots=True)
class ResumeAsked:
    """A player asks to end the pause early."""

    type: Literal["resume_asked"] = field(default="resume_asked", kw_only=True)
    seat: int


@dataclass(frozen=True, slots=True)
class GameResumed:
    """The pause is over. The seat to act has the time that it had when the pause began."""

    type: Literal["game_resumed"] = field(default="game_resumed", kw_only=True)


@dataclass(frozen=True, slots=True)
class Chat:
    """A line of chat."""

    type: Literal["chat"] = field(default="chat", kw_only=True)
    seat: int
    player: str
    text: str | None
    """Exactly as typed. Null for a spectator, for one who has blocked its author, and once it is
    erased."""


@dataclass(frozen=True, slots=True)
class OrganiserChat:
    """A line of chat from a host who has no seat."""

    type: Literal["organiser_chat"] = field(default="organiser_chat", kw_only=True)
    player: str
    text: str | None
    """As in `chat`."""


AnyChat = TypeAliasType("AnyChat", Annotated[Chat | OrganiserChat, Field(discriminator="type")])
CHATS = (Chat, OrganiserChat)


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
    | PlayerInvited
    | InvitationDeclined
    | FillAsked
    | SeatsArranged
    | SeatsShuffled
    | HostChanged
    | GameAborted
    | ClockExpired
    | ClockExtended
    | PauseAsked
    | PauseWithdrawn
    | GamePaused
    | ResumeAsked
    | GameResumed
    | Chat
    | OrganiserChat
    | RematchOffered
)
