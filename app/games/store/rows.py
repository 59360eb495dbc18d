"""What is written for one change to one game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from app.db.notices import Notice
from app.jobs.store import Job
from app.players.ratings import Ratings

# The kinds of notice about games.
GAME_CHANGED = "game"
"""Its parts are a game's id and its new `seq`."""
SEAT_TAKEN = "seat"
"""Its parts are a game's id and a player's."""
LOBBY_CHANGED = "lobby"

ARCHIVE = "archive"
"""The kind of job that compacts a game. Its key is the game's id."""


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


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a game's end does to its players' figures."""

    won: Mapping[str, bool]
    rate: Callable[[Ratings], Ratings] | None
    """New ratings from the current ones, which are read under lock."""


@dataclass(frozen=True, slots=True)
class Effects:
    """What a change does beyond its own two rows. Most moves have none."""

    status: str
    seats: Mapping[str, bool]
    """Each seated player, and whether they have resigned."""
    notices: Sequence[Notice]
    opening: Opening | None = None
    joiner: str | None = None
    most_open_games: float = float("inf")
    chat: tuple[str, str] | None = None
    """The author and the text."""
    outcome: Outcome | None = None
    jobs: Sequence[Job] = ()


class Commit(NamedTuple):
    seen: int
    """The `seq` that was decided upon. The commit is lost if the game has another by now."""
    to_act: str | None
    due_at: int | None
    change: ChangeRow
    effects: Effects | None
