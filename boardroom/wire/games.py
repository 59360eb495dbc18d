"""Games as a caller may see them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from pydantic import Field
from typing_extensions import TypeAliasType

import engine
from boardroom.wire.events import FlatEntry
from boardroom.wire.players import Player
from boardroom.wire.table_events import DeclineReason
from engine import Options, Preview, Result, View
from engine.internal import (
    Tagged,
    Whole,
)

Status = Literal["waiting", "playing", "finished", "aborted"]
Visibility = Literal["public", "private"]
Opponents = Literal["any", "humans", "bots"]
Pace = Literal["live", "daily"]

# Named, so that the schemas refer to one `Move` rather than repeat the union.
Move = TypeAliasType("Move", Annotated[engine.Move, Field(discriminator="type")])
MoveInput = TypeAliasType("MoveInput", Tagged[engine.Move])

MAX_MOVE_SECONDS = 14 * 24 * 60 * 60
MAX_PAUSE_SECONDS = 30 * 24 * 60 * 60
MAX_COUNT = 2**31 - 1

Count: TypeAlias = Annotated[Whole, Field(ge=0, le=MAX_COUNT)]


@dataclass(frozen=True, slots=True)
class Clock:
    """A time limit on each decision. When it runs out, the house bot `steady` decides."""

    move_seconds: Annotated[Whole, Field(ge=1, le=MAX_MOVE_SECONDS)]


@dataclass(frozen=True, slots=True)
class Seat:
    """A seat and its player."""

    seat: int
    player: Player
    resigned: bool
    """The house bot `steady` plays it on."""
    house_bot: bool
    timed_out: bool
    """It was the clock that resigned it."""
    decline_reason: DeclineReason | None = field(default=None, kw_only=True)
    """Among `declined_seats`: why its player declined, if they said."""
    gone: bool = field(default=False, kw_only=True)
    """Its player has been deleted or banned, so they cannot be invited, even to a rematch."""
    team: int | None = field(default=None, kw_only=True)
    """From 0; null without teams. Seats that are shuffled keep their partners, not this number."""


@dataclass(frozen=True, slots=True)
class Table:
    """What a game and its summary have in common."""

    id: str
    status: Status
    ruleset: str
    options: Options
    """Every value in force."""
    fixed_deck: bool
    """Its creator chose the deck or the first seat. The next two fields say which."""
    own_deck: bool = field(default=False, kw_only=True)
    """Its creator gave the deck. Before version 0.2.0, choosing the first seat counted as that."""
    first_seat: int | None = field(default=None, kw_only=True)
    """As its creator chose it. It leads only where the board starts empty."""
    seq: int
    """The last event that this reflects."""
    you: int | None
    """The caller's seat; null for a spectator."""
    seat_count: int
    host: str | None
    """The id of the player who may start, change or cancel a waiting game."""
    created_at: datetime
    seats: tuple[Seat, ...]
    """The seats that are taken, in order."""
    held_seats: tuple[Seat, ...]
    """Seats that wait for a player to accept an invitation or a rematch."""
    visibility: Visibility
    clock: Clock | None
    deadline: datetime | None
    """When the clock of the seat to act runs out, its bank included."""
    rated: bool
    matchmade: bool
    rematch: str | None
    """The id of the game that follows this one. Whoever can read this game can read that one."""
    rematch_of: str | None
    """The id of the game that this one follows, unless they are private."""
    label: str | None
    """Its creator's own text, so escape it wherever it is shown."""
    organiser: Player | None
    """The host, if they opened the table without taking a seat."""
    shuffle_seats: bool
    bank_seconds: int | None
    banks: tuple[float, ...] | None
    """By seat, the seconds that were left in its bank after its last move."""
    invited: tuple[str, ...]
    """Until the start, the ids of those whom a host has invited, whatever their answer. A seat that
    is held for anyone else is a rematch's."""
    declined_seats: tuple[Seat, ...]
    """Their invitations were declined or withdrawn. They are closed until the host refills them."""
    open_to: Opponents
    """Who may still join a waiting matchmade table."""
    fill_asked: tuple[int, ...]
    """The seats of a waiting matchmade table that have asked for house bots."""
    min_seats: int = field(default=2, kw_only=True)
    """While it waits, the fewest players with whom the host may start it."""
    removed: tuple[str, ...] = field(default=(), kw_only=True)
    """Until the start, the ids of those whom the host has removed. They cannot join uninvited."""
    fill_at: datetime | None = field(default=None, kw_only=True)
    """When house bots will take its free seats, once someone has asked for them."""
    organiser_chats: bool = field(default=False, kw_only=True)
    """Whether the organiser reads and writes the chat. Show that to the players."""
    tournament: str | None = field(default=None, kw_only=True)
    """The id of the tournament that it is a game of. Its `host` is then the organiser."""
    pace: Pace | None = field(default=None, kw_only=True)
    """Of a matchmade table. A `daily` one keeps the seats of players who are away."""
    expires_at: datetime | None = field(default=None, kw_only=True)
    """While it waits, when it will be aborted unless something happens at it first."""
    paused_until: datetime | None = field(default=None, kw_only=True)
    """While it is paused, no one can move. `deadline` allows for the whole pause."""
    pause_asked: tuple[int, ...] = field(default=(), kw_only=True)
    """The seats that have asked for a pause in this turn."""
    pause_seconds: int | None = field(default=None, kw_only=True)
    """The shortest pause that they have asked for."""
    resume_asked: tuple[int, ...] = field(default=(), kw_only=True)
    """The seats that have asked to end the pause early."""
    may_return: tuple[int, ...] = field(default=(), kw_only=True)
    """The seats that the clock has resigned, and that their players can take back."""


@dataclass(frozen=True, slots=True)
class Game(Table):
    """A game, as the caller may see it."""

    invite: str | None
    """For the players of a private game to pass on. It shows the game, and gives a free seat."""
    watch_invite: str | None = field(default=None, kw_only=True)
    """Given in the place of `invite`, it shows the game and its pictures, but gives no seat."""
    deck_hash: str
    """A salted SHA-256 of the deck. The finished game's record has the salt."""
    state: View | None
    """Null until the game starts."""
    legal_moves: tuple[Move, ...]
    """Every legal move once, if the caller must act. Any entry can be sent back as it is."""
    previews: tuple[Preview, ...] | None
    """One for each legal move, when asked for."""


@dataclass(frozen=True, slots=True)
class GameSummary(Table):
    """A game in a list, without its board."""

    move_number: int | None
    to_act: int | None
    result: Result | None


@dataclass(frozen=True, slots=True)
class GamePage:
    """Games, newest first."""

    items: tuple[GameSummary, ...]
    next_cursor: str | None
    """Give it as `cursor` for the next page; null on the last."""


@dataclass(frozen=True, slots=True)
class MoveResult:
    """A committed move."""

    game: Game
    """As it stands now."""
    events: tuple[FlatEntry, ...]
    """What the move caused."""


@dataclass(frozen=True, slots=True)
class WhatIf:
    """Moves on trial. Nothing is stored."""

    game: Game | None
    """As if they had been made. Null if they would end the turn, pay a bonus or end the game."""
    events: tuple[FlatEntry, ...]


@dataclass(frozen=True, slots=True)
class TurnWorth:
    """What each seat would have finished with, had the game ended at this point."""

    move_number: int
    turn: int | None
    """The seat whose turn starts here; null at the end."""
    net_worth: tuple[int, ...]
    """By seat. Before the end, a bank that is a holder counts as holding nothing."""


@dataclass(frozen=True, slots=True)
class NetWorth:
    """A finished game's story in figures: a point for each turn with a move, and the end."""

    turns: tuple[TurnWorth, ...]
