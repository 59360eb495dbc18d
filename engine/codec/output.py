"""Writing JSON. Output is never validated: it comes straight from the dataclasses."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import pydantic_core
from pydantic import TypeAdapter


def to_json(value: object) -> bytes:
    """Compact UTF-8 JSON for a move, an event, a view, or any nest of dataclasses."""
    kind: type = type(value)
    return _writer(kind)(value)


def dump(value: object) -> Any:
    """The same, as plain dicts and lists."""
    return pydantic_core.from_json(to_json(value))


@cache
def _writer(kind: type) -> Callable[[Any], bytes]:
    return TypeAdapter(kind).serializer.to_json if is_dataclass(kind) else pydantic_core.to_json


def template(kind: type, filled: Mapping[str, object]) -> bytes:
    """A dataclass's JSON as a `%` format, with a named gap for each field that is not filled."""

    def member(name: str) -> bytes:
        if name in filled:
            return b'"%b":%b' % (name.encode(), to_json(filled[name]).replace(b"%", b"%%"))
        return f'"{name}":%({name})b'.encode()

    return b"{%b}" % b",".join(member(field.name) for field in fields(kind))
