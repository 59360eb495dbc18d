"""Reading JSON, and refusing values that could not be stored, such as a NUL or deep nesting."""

import json
import re
from collections.abc import Iterable
from typing import Any, NoReturn

from engine.codec.decoding import decode_text
from engine.errors import Malformed, quoted

MAX_DEPTH = 16

_TOO_DEEP = f"JSON may be nested at most {MAX_DEPTH} deep"
_MAX_DIGITS = 40
_TRAILING_COMMA = re.compile(r",\s*[]}]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class BadJson(Malformed):
    """Text that is not JSON. `place` is the index of the character at which it goes wrong."""

    def __init__(self, reason: str, cause: str = "", place: int = 0) -> None:
        super().__init__(reason)
        self.cause = cause
        self.place = place


def _syntax_error(error: json.JSONDecodeError) -> BadJson:
    words = error.msg.removesuffix(" at").removesuffix(" starting")
    cause, where = words[0].lower() + words[1:], f"line {error.lineno}, column {error.colno}"
    # Pythons differ on whether they point at such a comma or at the bracket after it.
    nearby = _TRAILING_COMMA.finditer(error.doc, max(0, error.pos - 200), error.pos + 200)
    if any(error.pos in (found.start(), found.end() - 1) for found in nearby):
        cause = "no comma may come before a closing bracket"
    return BadJson(f"not valid JSON at {where}: {cause}", cause, error.pos)


def read_json(data: bytes | str) -> Any:
    """One JSON document."""
    text = decode_text(data) if isinstance(data, bytes) else data
    value, end = read_value(text, skip_blanks(text, 0))
    if (end := skip_blanks(text, end)) < len(text):
        raise _syntax_error(json.JSONDecodeError("more text follows the value", text, end))
    return value


_BLANKS = re.compile(r"[\s\N{ZERO WIDTH NO-BREAK SPACE}]*")


def skip_blanks(text: str, start: int) -> int:
    """The place of the next character that is neither white space nor a byte-order mark."""
    blanks = _BLANKS.match(text, start)
    assert blanks
    return blanks.end()


def read_value(text: str, start: int) -> tuple[Any, int]:
    """The JSON value that begins at `start`, and the place where it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise _syntax_error(error) from None
    except RecursionError:
        raise Malformed(_TOO_DEEP) from None
    if _may_fail_the_check(text[start:end]):
        _check(value, [])
    return value, end


def field_path(steps: Iterable[str | int]) -> str:
    """`["moves", 3, "tile"]` as `moves[3].tile`. An odd key is quoted."""
    parts = [
        f".{step}" if str(step).isidentifier() and len(str(step)) <= 40 else f"[{quoted(step)}]"
        for step in steps
    ]
    return "".join(parts).removeprefix(".")


def _may_fail_the_check(text: str) -> bool:
    """A quick test that spares most input, such as any move, the walk that `_check` makes."""
    return not text.isascii() or "\\u" in text or text.count("[") + text.count("{") >= MAX_DEPTH


def _check(value: Any, path: list[str | int]) -> None:
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise Malformed("remove the NUL or the unpaired surrogate", field_path(path))
    elif isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            raise Malformed(_TOO_DEEP, field_path(path[:1]))
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            path.append(key)
            _check(key, path)
            _check(item, path)
            path.pop()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members and members[key] != value:
            raise Malformed("is given twice, with different values", field_path([key]))
        members[key] = value
    return members


def _integer(digits: str) -> int:
    if len(digits) > _MAX_DIGITS:
        raise Malformed(f"a number may have at most {_MAX_DIGITS} digits")
    return int(digits)


def _number(digits: str) -> float:
    """JSON does not tell `3.0` from `3`, and neither do some of the programs that write it."""
    number = float(digits)
    return int(number) if number.is_integer() else number


def _constant(name: str) -> NoReturn:
    raise Malformed(f"{name} is not a JSON number")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_number, parse_constant=_constant
)
