"""Reports, a player's data, and what an operator or a moderator sends and gets."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from boardroom.wire.games import Game, Status
from boardroom.wire.orders import GameOrders
from boardroom.wire.players import Kind, Player, Profile, Sanction
from boardroom.wire.ratings import RatingChange
from boardroom.wire.text import ChatText, Name, Subject, Trimmed
from boardroom.wire.tournaments import Tournament
from engine.internal import Keyword

Standing = Literal["active", "banned", "deleted"]
Role = Literal["key", "moderator", "command"]
ReportStatus = Literal["open", "closed"]
Duration: TypeAlias = Annotated[int, Field(ge=1, le=3650 * 24 * 60 * 60)]


@dataclass(frozen=True, slots=True)
class NewIdentity:
    """One of a backend's own users."""

    subject: Subject
    """What the backend knows them by, such as `discord:123`. Its case matters."""
    name: Name
    """Used only the first time, like `kind`."""
    kind: Keyword[Kind] = "human"


@dataclass(frozen=True, slots=True)
class Identity:
    """A subject's account, and a new `play` token for it."""

    player: Profile
    token: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class PlayerDetails(Profile):
    """A player, with what is not public."""

    username: str | None
    subject: str | None
    """Null unless this is an outside identity. A moderator always gets null."""
    standing: Standing
    """A player who is `deleted` is listed only if they were banned then, since that ban holds."""
    moderator: bool
    created_at: datetime
    ban: Sanction | None = field(default=None, kw_only=True)
    mute: Sanction | None = field(default=None, kw_only=True)


@dataclass(frozen=True, slots=True)
class PlayerPage:
    """Players, in order of id."""

    items: tuple[PlayerDetails, ...]
    next_cursor: str | None


@dataclass(frozen=True, slots=True)
class Rename:
    """A new name for a player."""

    name: Name


@dataclass(frozen=True, slots=True)
class Ban:
    """How to ban a player."""

    erase: bool = False
    """Also erase their name, their chat and the labels of their games, for good. Alone, it leaves
    the reason and the end of a ban that is in force as they are."""
    reason: ChatText | None = None
    """The player is shown it."""
    seconds: Duration | None = None
    """Without it, the ban lasts until it is lifted."""


@dataclass(frozen=True, slots=True)
class Mute:
    """How to stop a player's chat, labels and changes of name."""

    reason: ChatText | None = None
    """The player is shown it."""
    seconds: Duration | None = None
    """Without it, the mute lasts until it is lifted."""


@dataclass(frozen=True, slots=True)
class Refund:
    """What was given back to a cheat's opponents. It is nothing if all had been given before."""

    games: int
    """The losses that were made good, one for each opponent in each game."""
    points: int
    taken: int
    """The points that the cheat has lost."""


@dataclass(frozen=True, slots=True)
class NewPassword:
    """A random password, for the operator to pass on. It is shown only this once."""

    password: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class ChatLine:
    """Something that a player wrote in a game."""

    game: str
    seq: int
    """That of its event, or 0 for the game's label."""
    player: str
    name: str
    """Its author's name."""
    text: str


@dataclass(frozen=True, slots=True)
class ChatPage:
    """A game's chat, oldest first."""

    items: tuple[ChatLine, ...]
    next_cursor: str | None


@dataclass(frozen=True, slots=True)
class NewReport:
    """A complaint about a player."""

    player: Trimmed
    """Their id."""
    reason: ChatText
    game: Trimmed | None = None
    """A game in which the caller has or had a seat, or an invitation."""


@dataclass(frozen=True, slots=True)
class Report:
    """A complaint, as its author sees it."""

    id: str
    player: str
    game: str | None
    reason: str
    status: ReportStatus
    created_at: datetime


@dataclass(frozen=True, slots=True)
class ReportDetails(Report):
    """A complaint with its evidence, which outlasts a change of name, a ban or a deletion."""

    reporter: str
    reporter_name: str
    """As it is now."""
    name: str
    """The reported player's, at the time."""
    lines: tuple[ChatLine, ...]
    """What they wrote at tables where the reporter was, oldest first."""
    expires_at: datetime
    """When the report is deleted."""
    standing: Standing = field(default="active", kw_only=True)
    """The reported player's, as it is now."""
    game_status: Status | None = field(default=None, kw_only=True)
    """The game's, as it is now. Null if none was named, or it has been deleted."""


@dataclass(frozen=True, slots=True)
class ReportPage:
    """Reports, newest first."""

    items: tuple[ReportDetails, ...]
    next_cursor: str | None


@dataclass(frozen=True, slots=True)
class LogEntry:
    """Something that an operator or a moderator did. Only its ids are stored."""

    id: str
    at: datetime
    role: Role
    actor: str | None
    """The key's name or the moderator's id; null for a command."""
    act: str
    """Such as `ban` or `read_chat`. More may be added."""
    target: str | None
    """The id of the player, game, report or webhook that it was done to, or a key's name."""
    actor_name: str | None
    """The moderator's name, as it is now."""
    target_name: str | None
    """The same, if the target is a player."""


@dataclass(frozen=True, slots=True)
class LogPage:
    """The admin log, newest first."""

    items: tuple[LogEntry, ...]
    next_cursor: str | None


@dataclass(frozen=True, slots=True)
class Export:
    """What the server holds about a player."""

    player: PlayerDetails
    blocks: tuple[Player, ...]
    reports: tuple[Report, ...]
    """Those that they made."""
    ratings: tuple[RatingChange, ...]
    chat: tuple[ChatLine, ...]
    """Their own lines."""
    games: tuple[Game, ...]
    """As they see them. Anyone else gets them as a spectator would."""
    tournaments: tuple[Tournament, ...] = field(default=(), kw_only=True)
    """Those that they organise or have entered. Only they themselves get the invites."""
    orders: tuple[GameOrders, ...] = field(default=(), kw_only=True)
    """Their standing orders, which only they themselves get."""
    email: str | None = field(default=None, kw_only=True)
    """A moderator gets neither this nor `pending_email`."""
    pending_email: str | None = field(default=None, kw_only=True)
