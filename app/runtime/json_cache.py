"""The JSON of immutable objects that are sent or stored more than once, such as moves and events.

They are found by identity, since hashing a dataclass takes nearly as long as encoding it.
"""

from collections.abc import Iterable

from engine import to_json

_MOST = 8192
_texts: dict[int, bytes] = {}
_alive: list[object] = []
"""While an object is kept here, no other can be given its id."""


def json_of(value: object) -> bytes:
    if (text := _texts.get(id(value))) is None:
        if len(_alive) >= _MOST:
            _texts.clear()
            _alive.clear()
        text = _texts[id(value)] = to_json(value)
        _alive.append(value)
    return text


def json_list(values: Iterable[object]) -> bytes:
    known = _texts.get
    return b"[%b]" % b",".join([known(id(value)) or json_of(value) for value in values])
