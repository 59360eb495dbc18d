"""A game's stream: the engine's events and the table's, each stamped with its place."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

import engine
from boardroom.wire.table_events import TableEvent
from engine.internal import Reader, Tagged

By = Literal["player", "bot", "clock", "operator"]

AnyEvent: TypeAlias = engine.Event | TableEvent


@dataclass(frozen=True, slots=True)
class Stamp:
    seq: int
    """Runs from 1 without gaps in each game, the same for every viewer."""
    at: datetime
    move_number: int
    """The number of the move that caused it; otherwise, of the move that was awaited."""
    by: By
    """Who decided the change: `bot` is a house bot, and `clock` is time running out."""


@dataclass(frozen=True, slots=True)
class Entry:
    """An event in a game's stream. In JSON, the two parts are one flat object."""

    stamp: Stamp
    event: AnyEvent

    def to_json(self) -> bytes:
        stamp, event = engine.to_json(self.stamp), engine.to_json(self.event)
        return b"%b,%b" % (stamp.removesuffix(b"}"), event.removeprefix(b"{"))

    @classmethod
    def load(cls, value: Any) -> "Entry":
        return cls(_read_stamp(value), read_event(value))


read_event: Reader[AnyEvent] = Reader(Tagged[AnyEvent], unknown_fields=True)
_read_stamp: Reader[Stamp] = Reader(Stamp, unknown_fields=True)

FlatEntry: TypeAlias = Annotated[
    Entry,
    PlainValidator(Entry.load),
    PlainSerializer(lambda entry: engine.dump(entry.stamp) | engine.dump(entry.event)),
    WithJsonSchema({"x-ref": "Event"}),
]


@dataclass(frozen=True, slots=True)
class EventPage:
    """Events in order."""

    events: tuple[FlatEntry, ...]
    has_more: bool
    """Ask again at once, after the last of these."""
