"""What callers send about games."""

from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

from pydantic import Field, StrictBool

from boardroom.wire.games import (
    MAX_MOVE_SECONDS,
    MAX_PAUSE_SECONDS,
    Clock,
    Count,
    MoveInput,
    Opponents,
    Pace,
    Visibility,
)
from boardroom.wire.table_events import DeclineReason
from boardroom.wire.text import ChatText, Label
from engine import Tile
from engine.internal import (
    DEFAULT_RULESET,
    MAX_PLAYERS,
    MIN_PLAYERS,
    Keyword,
    OptionOverrides,
    RulesetId,
    Whole,
)

MAX_TRIAL_MOVES = 10

SeatCount: TypeAlias = Annotated[Whole, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
BotName: TypeAlias = Annotated[Keyword[str], Field(examples=["steady"])]
PlayerId: TypeAlias = Keyword[str]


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
    label: Label | None = None
    """A title for the table, which lists show."""
    invited: Annotated[tuple[PlayerId, ...], Field(max_length=MAX_PLAYERS)] = ()
    """Players for whom the seats after the creator's and the bots' are held."""
    host_plays: StrictBool = True
    """If false, the creator hosts without a seat."""
    shuffle_seats: StrictBool = False
    """Deal the seats at random at the start. Partners stay partners."""
    bank_seconds: Annotated[Whole, Field(ge=0, le=MAX_MOVE_SECONDS)] | None = None
    """With a `clock`: each seat's reserve, which is drawn on when a decision overruns."""


@dataclass(frozen=True, slots=True)
class MoveRequest:
    """A move. Sending it again is always safe."""

    move_number: Count
    """The `state.move_number` that it answers."""
    move: MoveInput


@dataclass(frozen=True, slots=True)
class JoinRequest:
    """A condition on taking a seat."""

    min_seats: SeatCount = MIN_PLAYERS
    """While the caller sits there, the host cannot start early with fewer players than this."""


@dataclass(frozen=True, slots=True)
class LeaveRequest:
    """What to tell the table on giving up a seat."""

    reason: Keyword[DeclineReason] | None = None
    """Everyone who can see the game sees it."""


@dataclass(frozen=True, slots=True)
class PauseRequest:
    """A pause that the caller agrees to."""

    seconds: Annotated[Whole, Field(ge=1, le=MAX_PAUSE_SECONDS)]
    """The longest that it may last."""


@dataclass(frozen=True, slots=True)
class SeatOrder:
    """Who is to sit where."""

    players: Annotated[tuple[PlayerId | None, ...], Field(max_length=MAX_PLAYERS)]
    """By their new seats, the id of everyone in `seats`, `held_seats` and `declined_seats`. With
    teams, null leaves a seat free."""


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
    rated: StrictBool = False
    """For accounts only. The seats are shuffled."""
    opponents: Keyword[Opponents] = "any"
    """The kind of player that the caller will play against."""
    pace: Keyword[Pace] = "live"
    """`daily` gives a day for each move and a week in the bank, and keeps the caller's seat while
    they are away."""


@dataclass(frozen=True, slots=True)
class NewInvitation:
    """A player to hold a seat for."""

    player: PlayerId


@dataclass(frozen=True, slots=True)
class WhatIfRequest:
    """Moves to try. They must all be the caller's own."""

    move_number: Count
    """The `state.move_number` that the first one answers."""
    moves: Annotated[tuple[MoveInput, ...], Field(max_length=MAX_TRIAL_MOVES)]
