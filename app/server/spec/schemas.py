"""JSON Schemas for every shape on the wire."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, get_args

from pydantic import ConfigDict, Field, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from app.server.spec.operations import OPERATIONS, body_of
from boardroom.wire import events, messages
from boardroom.wire.problems import Problem
from engine import Move, Options, Record, Tile
from engine.internal import RECORD_FORMAT

Json = dict[str, Any]

# Holds the words until `_tidied`, since pydantic adds a field's own description later.
_DEFAULT = "x-default-in-words"


def schema_ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """Output has every field. Input must have its tag, though the dataclass has a default."""
        if self.mode == "serialization" or field.get("name") == "type":
            return True
        return super().field_is_required(field, total)

    def default_schema(self, schema: Any) -> Json:
        """Tell a default in words: openapi-typescript makes a field with a `default` required."""
        field = super().default_schema(schema)
        default = field.pop("default", None)
        if self.mode == "validation" and default is not None and "const" not in field:
            field[_DEFAULT] = f"Default: `{json.dumps(default)}`."
        return field


@cache
def all_schemas(*also_sent: type) -> Json:
    """By name. A move as input, with its defaults and spellings, is named like `PlaceInput`."""
    event = Annotated[events.AnyEvent, Field(discriminator="type")]
    answers = {each.answer.shape for each in OPERATIONS} - {None, str, bytes, Record}
    sent = (*answers, *also_sent, Problem, *get_args(messages.ServerMessage), events.Stamp, event)
    output, (*_, stamp, any_event) = _generate(sent, "serialization")
    stamp = output.pop(stamp["$ref"].rpartition("/")[2])
    for kind in get_args(events.AnyEvent):
        output[kind.__name__] = _with_fields(stamp, output[kind.__name__])
    output["Event"] = {"description": "Something that happened in a game.", **any_event}
    output["Move"]["description"] = "A move, as the server writes it."
    output |= _record_schemas(output)

    bodies = [body.shape for body in map(body_of, OPERATIONS) if body]
    given, _ = _generate((*bodies, *get_args(messages.ClientMessage)), "validation")
    renamed = {kind.__name__: f"{kind.__name__}Input" for kind in get_args(Move)}
    given = {renamed.get(name, name): _tidied(schema, renamed) for name, schema in given.items()}
    given["MoveInput"]["description"] = "A move. Any entry of `legal_moves` is one."
    schemas = output | given
    for name, union, description in (
        ("ClientMessage", messages.ClientMessage, "A frame that a client sends on the socket."),
        ("ServerMessage", messages.ServerMessage, "A frame that the server sends on the socket."),
    ):
        members = {kind.__name__: schemas[kind.__name__] for kind in get_args(union)}
        schemas[name] = {"description": description, **_tagged_union(members)}
    return dict(sorted(_tidied(schemas, {}).items()))


def schemas_for(document: Any, *also_sent: type) -> Json:
    """The schemas that a document refers to, however indirectly."""
    schemas = all_schemas(*also_sent)
    names = list(dict.fromkeys(_names_in(document)))
    for name in names:
        names += [new for new in dict.fromkeys(_names_in(schemas[name])) if new not in names]
    return {name: schemas[name] for name in sorted(names)}


def _generate(shapes: tuple[Any, ...], mode: Any) -> tuple[Json, list[Json]]:
    """The named schemas behind some shapes, and each shape's own."""
    # Input has no unknown fields. Output may gain some, so clients should not refuse them.
    extra: Any = "forbid" if mode == "validation" else "ignore"
    config = ConfigDict(use_attribute_docstrings=True, extra=extra)
    together: Any = tuple.__class_getitem__(shapes)
    schema = TypeAdapter(together, config=config).json_schema(
        mode=mode, ref_template=schema_ref("{model}")["$ref"], schema_generator=_Generator
    )
    return schema["$defs"], schema["prefixItems"]


def _record_schemas(output: Json) -> Json:
    """A record as a server gives it. Unlike one in a file, it leaves out no key and no seat."""
    whole: Json = {"type": "integer"}
    seat = {"properties": {"seat": whole}, "required": ["seat"]}
    moves: Json = {
        f"Recorded{kind.__name__}": _with_fields(seat, output[kind.__name__])
        | {"title": f"Recorded{kind.__name__}"}
        for kind in get_args(Move)
    }
    fields = {
        "format": {"type": "string", "const": RECORD_FORMAT},
        "ruleset": {"type": "string"},
        "options": {
            "type": "object",
            "description": "Only the options that differ from the ruleset's.",
            "properties": output[Options.__name__]["properties"],
        },
        "players": whole,
        "first_seat": whole,
        "deck": {"type": "array", "items": TypeAdapter(Tile).json_schema(mode="serialization")},
        "deck_salt": {"type": "string"},
        "deck_hash": {
            "type": "string",
            "description": "The SHA-256 of the salt, a colon, and the deck joined by commas.",
        },
        "moves": {"type": "array", "items": _tagged_union(moves)},
        "resigned": {"type": "array", "items": whole, "description": "The seats that resigned."},
    }
    when = "If any seat resigned: for each of `resigned`, how many moves had been made by then."
    made = "If there are any: the numbers of the moves that the clock or a stand-in made."
    notes = {
        "resigned_after": {"type": "array", "items": whole, "description": when},
        "made_for_players": {"type": "array", "items": whole, "description": made},
    }
    record = {"type": "object", "properties": fields | notes, "required": list(fields)}
    return moves | {"Record": {"title": "Record", "description": "A whole game.", **record}}


def _tagged_union(members: Json) -> Json:
    mapping = {s["properties"]["type"]["const"]: schema_ref(n)["$ref"] for n, s in members.items()}
    return {
        "oneOf": list(map(schema_ref, members)),
        "discriminator": {"propertyName": "type", "mapping": mapping},
    }


def _with_fields(first: Json, schema: Json) -> Json:
    return schema | {
        "properties": first["properties"] | schema["properties"],
        "required": first["required"] + schema["required"],
    }


def _tidied(value: Any, renamed: dict[str, str]) -> Any:
    """With references renamed, and with those that pydantic could not write filled in."""
    if isinstance(value, list):
        return [_tidied(item, renamed) for item in value]
    if isinstance(value, dict):
        if "x-ref" in value:
            return schema_ref(value["x-ref"])
        tidied = {key: _tidied(item, renamed) for key, item in value.items()}
        if default := tidied.pop(_DEFAULT, None):
            tidied["description"] = f"{tidied.get('description', '')} {default}".lstrip()
        if "properties" in tidied and tidied.get("title") in renamed:
            tidied["title"] = renamed[tidied["title"]]
        return tidied
    if (name := _name_of(value)) in renamed:
        return schema_ref(renamed[name])["$ref"]
    return value


def _names_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _names_in(item)
    elif name := _name_of(value):
        yield name


def _name_of(value: Any) -> str:
    prefix = schema_ref("")["$ref"]
    return value.removeprefix(prefix) if isinstance(value, str) and value.startswith(prefix) else ""
