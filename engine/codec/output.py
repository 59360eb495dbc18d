"""Writing JSON. Output is never validated: it comes straight from the dataclasses."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_type_hints

import pydantic_core
from pydantic import TypeAdapter
from typing_extensions import TypedDict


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


def fields_writer(kind: type) -> Callable[[Mapping[str, Any]], bytes]:
    """Writes some of a dataclass's fields as an object. Knowing their types makes it quick."""
    some: Any = TypedDict("some", get_type_hints(kind), total=False)  # type: ignore[misc]
    return TypeAdapter(some).serializer.to_json
