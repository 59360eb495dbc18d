"""The messages of the socket at `/v1/ws`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import PlainValidator

from boardroom.wire.events import FlatEntry
from boardroom.wire.games import Count, Game, GameSummary, MoveInput
from boardroom.wire.players import Player
from boardroom.wire.presence import SeatPresence
from boardroom.wire.problems import Problem
from boardroom.wire.text import Trimmed
from boardroom.wire.tournaments import Participation, TournamentStatus
from engine import Malformed
from engine.internal import Keyword

MAX_ID = 100


def is_request_id(value: Any) -> bool:
    return value is None or type(value) is int or (type(value) is str and len(value) <= MAX_ID)


def _request_id(value: Any) -> Any:
    if not is_request_id(value):
        raise Malformed(f"must be a whole number, or a string of at most {MAX_ID} characters")
    return value


RequestId: TypeAlias = Annotated[
    str | int | None, PlainValidator(_request_id, json_schema_input_type=str | int | None)
]


@dataclass(frozen=True, slots=True)
class Request:
    id: RequestId = field(default=None, kw_only=True)
    """Any label of the client's. The `ack` or `error` that answers carries it."""


@dataclass(frozen=True, slots=True)
class AuthMessage(Request):
    """The first message, where no `Authorization` header was sent. `hello` answers it."""

    type: Literal["auth"] = field(default="auth", kw_only=True)
    token: Trimmed | None = field(default=None, repr=False)
    """Leave it out for a spectator's socket."""


@dataclass(frozen=True, slots=True)
class MoveMessage(Request):
    """Make a move. Its `game` message comes before its `ack`; a retry gets only the `ack`."""

    type: Literal["move"] = field(default="move", kw_only=True)
    game: Trimmed
    move_number: Count
    move: MoveInput


@dataclass(frozen=True, slots=True)
class WatchMessage(Request):
    """Start or restart a game's stream. The `ack` comes before the stream's first message."""

    type: Literal["watch"] = field(default="watch", kw_only=True)
    game: Trimmed
    after: Count = 0
    """The `seq` of the last event that the client has."""
    invite: Trimmed | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class UnwatchMessage(Request):
    """Stop a game's stream on this socket, even if the player sits in it."""

    type: Literal["unwatch"] = field(default="unwatch", kw_only=True)
    game: Trimmed


@dataclass(frozen=True, slots=True)
class WatchLobbyMessage(Request):
    """Get a `lobby` message now, and others as it changes. A full list comes 2 seconds apart."""

    type: Literal["watch_lobby"] = field(default="watch_lobby", kw_only=True)
    changes: Keyword[bool] = False
    """After the first, get `lobby_changes` instead, with no such delay."""


@dataclass(frozen=True, slots=True)
class UnwatchLobbyMessage(Request):
    """Stop the `lobby` messages."""

    type: Literal["unwatch_lobby"] = field(default="unwatch_lobby", kw_only=True)


@dataclass(frozen=True, slots=True)
class WatchPresenceMessage(Request):
    """Get a `presence` message for a game now, and another whenever that would differ."""

    type: Literal["watch_presence"] = field(default="watch_presence", kw_only=True)
    game: Trimmed
    invite: Trimmed | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class UnwatchPresenceMessage(Request):
    """Stop a game's `presence` messages."""

    type: Literal["unwatch_presence"] = field(default="unwatch_presence", kw_only=True)
    game: Trimmed


@dataclass(frozen=True, slots=True)
class PingMessage(Request):
    """Ask for a `pong`. Browsers cannot see the protocol's own pings."""

    type: Literal["ping"] = field(default="ping", kw_only=True)


ClientMessage: TypeAlias = (
    AuthMessage
    | MoveMessage
    | WatchMessage
    | UnwatchMessage
    | WatchLobbyMessage
    | UnwatchLobbyMessage
    | WatchPresenceMessage
    | UnwatchPresenceMessage
    | PingMessage
)


@dataclass(frozen=True, slots=True)
class HelloMessage:
    """The server's first message."""

    type: Literal["hello"] = field(default="hello", kw_only=True)
    player: Player | None
    """Null on a spectator's socket."""
    games: tuple[str, ...]
    """The player's unfinished games. A `game` message with no events follows for each."""


@dataclass(frozen=True, slots=True)
class GameMessage:
    """A game that the player sits in or watches has changed, perhaps more than once."""

    type: Literal["game"] = field(default="game", kw_only=True)
    game: Game
    events: tuple[FlatEntry, ...]
    """Everything since the last message, with no gap or repeat. There may be none, as when a
    player's name has changed."""


@dataclass(frozen=True, slots=True)
class LobbyMessage:
    """The public games that wait for players, as a spectator sees them. It replaces the last."""

    type: Literal["lobby"] = field(default="lobby", kw_only=True)
    games: tuple[GameSummary, ...]
    """The newest 100 at most."""


@dataclass(frozen=True, slots=True)
class LobbyChangesMessage:
    """How the lobby differs from the last message about it. The list goes by falling `id`."""

    type: Literal["lobby_changes"] = field(default="lobby_changes", kw_only=True)
    games: tuple[GameSummary, ...]
    """Those that are new to the list, or have changed."""
    gone: tuple[str, ...]
    """The ids of those that are no longer in it."""


@dataclass(frozen=True, slots=True)
class InvitationMessage:
    """A game holds a seat for the player. One comes for each after `hello`, and as they come."""

    type: Literal["invitation"] = field(default="invitation", kw_only=True)
    game: Game


@dataclass(frozen=True, slots=True)
class InvitationEndedMessage:
    """A seat that this socket was told of is no longer held: it was answered, or is gone."""

    type: Literal["invitation_ended"] = field(default="invitation_ended", kw_only=True)
    game: str


@dataclass(frozen=True, slots=True)
class PresenceMessage:
    """Who is connected at a table. It replaces the last for that game."""

    type: Literal["presence"] = field(default="presence", kw_only=True)
    game: str
    seats: tuple[SeatPresence, ...]


@dataclass(frozen=True, slots=True)
class TournamentMessage:
    """A tournament that the player has entered has begun a round, or is over."""

    type: Literal["tournament"] = field(default="tournament", kw_only=True)
    tournament: str
    status: TournamentStatus
    round: int
    you: Participation


@dataclass(frozen=True, slots=True)
class AckMessage:
    """The request is done, and committed."""

    type: Literal["ack"] = field(default="ack", kw_only=True)
    id: str | int | None


@dataclass(frozen=True, slots=True)
class ErrorMessage:
    """The request was refused. The socket stays open, unless it has no valid token."""

    type: Literal["error"] = field(default="error", kw_only=True)
    id: str | int | None
    problem: Problem


@dataclass(frozen=True, slots=True)
class PongMessage:
    """The answer to `ping`."""

    type: Literal["pong"] = field(default="pong", kw_only=True)
    server_time: datetime
    """Compare it with the client's own clock, to count down to a `deadline`."""


ServerMessage: TypeAlias = (
    HelloMessage
    | GameMessage
    | LobbyMessage
    | LobbyChangesMessage
    | InvitationMessage
    | InvitationEndedMessage
    | PresenceMessage
    | TournamentMessage
    | AckMessage
    | ErrorMessage
    | PongMessage
)
