"""What is written for one change to one game."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from app.db.notices import Notice
from app.jobs.store import Job, Notification
from app.players.store.acts import Act

# The kinds of notice about games.
GAME_CHANGED = "game"
"""Its parts are a game's id and its new `seq`."""
SEAT_TAKEN = "seat"
"""Its parts are a game's id and a player's."""
LOBBY_CHANGED = "lobby"
INVITATIONS_CHANGED = "invitations"
"""Its part is the id of a player for whom a seat is now held, or is held no longer."""

# Topics of notifications that have an addressee.
TURN_STARTED = "turn.started"
INVITATION_CREATED = "invitation.created"
SEATED_FOR_A_ROUND = "round.seated"

DAILY_POOLS = "daily/"
"""How the name of a pool of daily tables begins."""

ARCHIVE = "archive"
"""The kind of job that compacts a game. Its key is the game's id."""
FREE_RATED_SEATS = "free_rated_seats"
"""The kind of job that takes a player from waiting rated tables. Its key is their id."""
COUNT_GAME = "count_game"
"""The kind of job that tells a tournament of a game's end, or of a resignation in it. A colon and
the tournament's id follow. Its key is the game's id, a colon, and the game's `seq`."""


class ChangeRow(NamedTuple):
    """A row of `changes`."""

    game_id: str
    seq: int
    at: int
    decided_by: str
    moves_played: int | None
    seat: int | None
    move: str | None
    events: str
    snapshot: str


class StoredChange(NamedTuple):
    """A change as it is read back: a `ChangeRow` with its line of chat, unless that is erased."""

    game_id: str
    seq: int
    at: int
    decided_by: str
    moves_played: int | None
    seat: int | None
    move: str | None
    events: str
    snapshot: str
    text: str | None = None


class Opening(NamedTuple):
    """The columns of `games` that are set once."""

    ruleset: str
    visibility: str
    move_seconds: int | None
    pool: str | None
    request_key: str | None
    setup: str
    tournament_id: str | None


class OrdersRow(NamedTuple):
    """The columns of `games` that hold its standing orders."""

    orders: str | None
    orders_version: int


class Quotas(NamedTuple):
    """The most that one player may have at a time."""

    open_games: float = math.inf
    invitations: float = math.inf
    invitations_to_one: float = math.inf


class Receipt(NamedTuple):
    """What lets a repeated request for a match find the table that it led to."""

    key: str
    digest: str


class Member(NamedTuple):
    """A row of `seats`."""

    resigned: bool
    seated: bool


@dataclass(frozen=True, slots=True)
class Arrival:
    """A player who takes a seat or opens a table, and so must be within their limits."""

    player: str
    host: str | None
    """Whose blocks keep them out."""
    is_rated: bool
    matched_with: Sequence[str]
    """Those at a matchmade table. A block in either direction keeps the player out."""


@dataclass(frozen=True, slots=True)
class Invitations:
    """The seats that are held, where a change may have changed them."""

    sender: str | None
    held: Mapping[str, bool]
    """By player: whether the seat counts against its sender's limits. A rematch's does not."""
    new: Sequence[str]


@dataclass(frozen=True, slots=True)
class ResultEffects:
    """What a game's end does to its players' figures."""

    ranks: Mapping[str, int]
    """By player. House bots are left out."""
    resigned: Set[str]
    is_rated: bool
    is_early_forfeit: bool
    """Then the winner's rating stays, and it is not among their rated wins."""


@dataclass(frozen=True, slots=True)
class Effects:
    """What a change does beyond its own two rows. Most moves have none."""

    status: str
    members: Mapping[str, Member]
    notices: Sequence[Notice]
    quotas: Quotas
    orders: OrdersRow
    opening: Opening | None = None
    label: tuple[str, str] | None = None
    """Its author and its text."""
    arrival: Arrival | None = None
    receipt: Receipt | None = None
    invitations: Invitations | None = None
    chat: tuple[str, str] | None = None
    """The author and the text."""
    result: ResultEffects | None = None
    no_show: str | None = None
    departed: Sequence[str] = ()
    """Those who no longer have a seat here, nor one held for them."""
    speaker: str | None = None
    """Who has written the chat or a new label, and so must not be muted."""
    act: Act | None = None
    jobs: Sequence[Job] = ()
    notifications: Sequence[Notification] = ()


class Commit(NamedTuple):
    seen: int
    """The `seq` that was decided upon. The commit is lost if the game has another by now."""
    to_act: str | None
    due_at: int | None
    change: ChangeRow
    effects: Effects | None
    turn_passes: bool = False
    """`to_act` has a new turn, or was not being waited for until now."""
    orders_seen: int = 0
    """Like `seen`, for the version of the game's standing orders."""

    def turn_started(self) -> list[Notification]:
        row = self.change
        if not (self.turn_passes and self.to_act):
            return []
        return [turn_started(row.game_id, self.to_act, row.moves_played, str(row.seq), row.at)]


def turn_started(
    game: str, player: str, move_number: int | None, occasion: str, at: int
) -> Notification:
    """`occasion` tells it from the game's others."""
    data = {"game": game, "player": player, "move_number": move_number}
    return Notification(TURN_STARTED, f"{game}:{occasion}", at, data, player)


class OrdersCommit(NamedTuple):
    """For a change to nothing but standing orders. Its fields are like those of a `Commit`."""

    game_id: str
    seen: int
    orders_seen: int
    to_act: str | None
    due_at: int | None
    orders: OrdersRow
    notifications: Sequence[Notification]


class Extras(NamedTuple):
    """What a request has stored along with its change."""

    request_key: str | None = None
    """This and `pool` are unique, so a new game is not stored if another has either."""
    pool: str | None = None
    receipt: Receipt | None = None
    act: Act | None = None


NO_EXTRAS = Extras()
