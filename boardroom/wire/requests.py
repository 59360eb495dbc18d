"""What callers send about games."""

from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

from pydantic import Field, StrictBool

from boardroom.wire.games import Clock, Visibility
from boardroom.wire.moves import MoveInput
from boardroom.wire.text import ChatText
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

MAX_COUNT = 2**31 - 1

Count: TypeAlias = Annotated[Whole, Field(ge=0, le=MAX_COUNT)]
SeatCount: TypeAlias = Annotated[Whole, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
BotName: TypeAlias = Annotated[Keyword[str], Field(examples=["steady"])]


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
