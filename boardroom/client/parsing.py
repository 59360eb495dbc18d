"""Reading what a server sends, even one that is newer than this client."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar, cast, get_args

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import SchemaValidator

from boardroom.wire.events import AnyEvent, Entry, Stamp
from boardroom.wire.messages import ServerMessage
from engine import Malformed, Options, Transfer, to_json
from engine.internal import explain

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Unknown:
    """An event or a socket message that this client cannot read. It keeps its place in order."""

    type: str
    fields: Mapping[str, Any] = field(hash=False)
    """The whole JSON object."""

    @property
    def transfers(self) -> tuple[Transfer, ...]:
        """Any event that moves money or shares lists them alike, so they can still be counted."""
        return tuple(read(Transfer, each) for each in self.fields.get("transfers") or ())


class _UnknownEntry(Entry):
    def to_json(self) -> bytes:
        return to_json(cast(Unknown, self.event).fields)


def read(shape: type[T], value: Any) -> T:
    """Parsed JSON as one of the API's types. Raises `Malformed`."""
    try:
        found: tuple[T] = _validator(cast(Any, shape)).validate_python((value,))
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        raise explain(fault, list(fault["loc"][1:])) from None
    return found[0]


def read_entry(value: Any) -> Entry:
    event = _read_tagged(_EVENTS, value)
    return (_UnknownEntry if isinstance(event, Unknown) else Entry)(read(Stamp, value), event)


def read_message(value: Any) -> ServerMessage | Unknown:
    message: ServerMessage | Unknown = _read_tagged(_MESSAGES, value)
    return message


def _read_tagged(shapes: Mapping[str, type], value: Any) -> Any:
    if not isinstance(value, dict) or not isinstance(tag := value.get("type"), str):
        raise Malformed("must be an object with a type")
    try:
        return read(shapes[tag], value)
    except (KeyError, Malformed):
        return Unknown(tag, value)


def _by_tag(union: Any) -> dict[str, type]:
    return {shape.__dataclass_fields__["type"].default: shape for shape in get_args(union)}


_EVENTS, _MESSAGES = _by_tag(AnyEvent), _by_tag(ServerMessage)


@cache
def _validator(shape: Any) -> SchemaValidator:
    # Wrapped, since pydantic takes a config for a tuple of dataclasses but not for a bare one.
    adapter = TypeAdapter[Any](tuple[shape], config=ConfigDict(extra="ignore"))
    return SchemaValidator(_lenient(adapter.core_schema))


def _lenient(schema: Any) -> Any:
    """A schema in which a keyword may have a new value, and an event a new type."""
    if isinstance(schema, list):
        return [_lenient(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "literal":
        return {"type": "str"}
    if schema.get("cls") is Options:  # Its own check would refuse a later server's values.
        schema = schema | {"post_init": False}
    if schema.get("function") == Entry.load:
        return schema | {"function": read_entry}
    return {key: _lenient(part) for key, part in schema.items()}
