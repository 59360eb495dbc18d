"""Validation errors in words that name the field and the fix."""

from collections.abc import Iterator, Mapping
from typing import Any, Generic, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError
from typing_extensions import TypeForm

from engine.codec.json_text import field_path
from engine.errors import Malformed, quoted

T = TypeVar("T")

_EXPECTED = {
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "float_type": "a number",
    "float_parsing": "a number",
    "finite_number": "a number",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "string_type": "a string",
    "tuple_type": "a list",
    "list_type": "a list",
    "dict_type": "an object",
    "dataclass_type": "an object",
    "model_attributes_type": "an object",
    "literal_error": "{expected}",
    "greater_than_equal": "{ge} or more",
    "less_than_equal": "{le} or less",
    "string_too_long": "at most {max_length} characters long",
}
_ADVICE = {
    "missing": "is required",
    "extra_forbidden": "is not a known field; remove it or check its spelling",
    "unexpected_keyword_argument": "is not a known field; remove it or check its spelling",
    "string_too_short": "must not be empty",
    "too_long": "must have at most {max_length} items",
}


class Reader(Generic[T]):
    """Turns parsed JSON into a value of one type, or raises `Malformed` for its first fault."""

    def __init__(self, shape: TypeForm[T], *, unknown_fields: bool = False) -> None:
        config = ConfigDict(extra="ignore" if unknown_fields else "forbid", defer_build=True)
        # Wrapped, since pydantic takes a config for a list of dataclasses but not for a bare one.
        wrapped: Any = tuple.__class_getitem__(shape)
        self._adapter: TypeAdapter[tuple[T]] = TypeAdapter(wrapped, config=config)

    def __call__(self, value: Any) -> T:
        try:
            return self._adapter.validate_python((value,))[0]
        except ValidationError as error:
            faults = error.errors(include_url=False)
            # A misspelt field also shows as a missing one, and the misspelling is the cause.
            first = min(faults, key=lambda fault: fault["type"] == "missing")
            raise explain(first, _steps(first, (value,))[1:]) from None


def explain(fault: Mapping[str, Any], steps: list[str | int]) -> Malformed:
    """One of pydantic's errors, found at the end of `steps`."""
    kind, context = fault["type"], fault.get("ctx", {})
    if isinstance(cause := context.get("error"), Malformed):
        path = ".".join(part for part in (field_path(steps), cause.field) if part)
        return Malformed(cause.reason, path)
    if kind == "union_tag_not_found":
        return Malformed("is required", field_path([*steps, "type"]))
    if kind == "union_tag_invalid":
        reason = f"must be one of {context['expected_tags']}, not {quoted(context['tag'])}"
        return Malformed(reason, field_path([*steps, "type"]))
    if kind in _EXPECTED:
        reason = f"must be {_EXPECTED[kind].format(**context)}, not {_as_json(fault['input'])}"
    else:
        reason = _ADVICE[kind].format(**context) if kind in _ADVICE else fault["msg"]
    return Malformed(reason, field_path(steps))


def _as_json(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return quoted(value)


def _steps(fault: Mapping[str, Any], value: Any) -> list[str | int]:
    return list(_steps_in_input(fault["loc"], value))


def _steps_in_input(location: tuple[str | int, ...], value: Any) -> Iterator[str | int]:
    """A location without the union tags that pydantic puts in it."""
    tag_seen = False
    for step in location:
        if isinstance(value, dict) and not tag_seen and step == tidy(value.get("type")):
            tag_seen = True
            continue
        yield step
        tag_seen = False
        try:
            value = value[step]
        except (LookupError, TypeError):
            value = None


def tidy(word: Any) -> Any:
    """A keyword without stray spaces or capitals. Anything else is left for validation."""
    return word.strip().lower() if isinstance(word, str) else word
