"""Games as a caller may see them, and what callers send about them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from pydantic import Field, StrictBool
from typing_extensions import TypeAliasType

import engine
from boardroom.wire.events import FlatEntry
from boardroom.wire.players import Player
from boardroom.wire.text import ChatText
from engine import Options, Preview, Result, Tile, View
from engine.internal import (
    DEFAULT_RULESET,
    MAX_PLAYERS,
    MIN_PLAYERS,
    Keyword,
    OptionOverrides,
    RulesetId,
    Tagged,
    Whole,
)

Status = Literal["waiting", "playing", "finished", "aborted"]
Visibility = Literal["public", "private"]

# Named, so that the schemas refer to one `Move` rather than repeat the union.
Move = TypeAliasType("Move", Annotated[engine.Move, Field(discriminator="type")])
MoveInput = TypeAliasType("MoveInput", Tagged[engine.Move])

MAX_MOVE_SECONDS = 14 * 24 * 60 * 60
MAX_COUNT = 2**31 - 1

Count: TypeAlias = Annotated[Whole, Field(ge=0, le=MAX_COUNT)]
SeatCount: TypeAlias = Annotated[Whole, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
BotName: TypeAlias = Annotated[Keyword[str], Field(examples=["steady"])]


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


@dataclass(frozen=True, slots=True)
class Table:
    """What a game and its summary have in common."""

    id: str
    status: Status
    ruleset: str
    options: Options
    """All five values in force."""
    fixed_deck: bool
    """Its creator chose the deck or the first seat."""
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
    """Seats of a rematch that wait for their players."""
    visibility: Visibility
    clock: Clock | None
    deadline: datetime | None
    """When the clock of the seat to act runs out."""
    rated: bool
    matchmade: bool
    rematch: str | None
    """The id of the game that follows this one."""


@dataclass(frozen=True, slots=True)
class Game(Table):
    """A game, as the caller may see it."""

    invite: str | None
    """For the players of a private game to pass on."""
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
class TurnWorth:
    """What each seat would have finished with, had the game ended at this point."""

    move_number: int
    turn: int | None
    """The seat whose turn starts here; null at the end."""
    net_worth: tuple[int, ...]
    """By seat."""


@dataclass(frozen=True, slots=True)
class NetWorth:
    """A finished game's story in figures: a point for each turn with a move, and the end."""

    turns: tuple[TurnWorth, ...]


@dataclass(frozen=True, slots=True)
class NewGame:
    """A game to create. It starts when its last seat fills."""

    seats: SeatCount
    ruleset: RulesetId = DEFAULT_RULESET
    options: OptionOverrides = field(default_factory=OptionOverrides)
    bots: tuple[BotName, ...] = ()
    """House bots, for the seats after the creator's."""
    deck: tuple[Tile, ...] | None = None
    """All 108 tiles in the order of drawing, instead of a shuffle."""
    first_seat: Count | None = None
    """Who leads when `start` is `empty_board`."""
    visibility: Keyword[Visibility] = "public"
    clock: Clock | None = None
    rated: StrictBool = False
    """For accounts only: public, with a clock, and no bots, deck or options of its own."""


@dataclass(frozen=True, slots=True)
class MoveRequest:
    """A move. Sending it again is always safe."""

    move_number: Count
    """The `state.move_number` that it answers."""
    move: MoveInput


@dataclass(frozen=True, slots=True)
class NewBot:
    """A house bot to seat."""

    name: BotName


@dataclass(frozen=True, slots=True)
class NewChat:
    """A line of chat, which is stored exactly as it is."""

    text: ChatText


@dataclass(frozen=True, slots=True)
class MatchRequest:
    """The kind of table that the caller wants."""

    seats: SeatCount
    ruleset: RulesetId = DEFAULT_RULESET
