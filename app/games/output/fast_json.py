"""A Game's JSON for each of its viewers, at a fraction of the cost of encoding it for each.

From one move to the next, and from one viewer to the next, most of the text is the same. So it is
put together from parts, and each part is encoded once. The dataclasses still define it all.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Any

import engine
from app.games.game import Game
from boardroom.wire import games as wire
from engine.internal import Views

NULL, HOLE = b"null", b"%b"

_PARTS_REMEMBERED = 16_384
_TABLES_REMEMBERED = 4096

_parts: dict[int, bytes] = {}
_kept_alive: list[object] = []
_tables: dict[str, tuple[object, bytes]] = {}


def stencil(kind: type, known: Mapping[str, object]) -> bytes:
    """A dataclass's JSON as a `%` format, with a hole for each field that is not yet known."""

    def member(name: str) -> bytes:
        value = engine.to_json(known[name]).replace(b"%", b"%%") if name in known else HOLE
        return b'"%b":%b' % (name.encode(), value)

    return b"{%b}" % b",".join(member(field.name) for field in fields(kind))


def game_stencil(game: Game, known: Callable[[], Mapping[str, object]]) -> bytes:
    """The stencil of a Game, given those of its fields that no ordinary move changes."""
    table = (game.status, game.seat_count, game.host, game.rematch)
    made_from = (table, game.seats, game.people, game.resigned)
    before, text = _tables.get(game.id, (None, b""))
    if before != made_from:
        text = stencil(wire.Game, known())
        if len(_tables) >= _TABLES_REMEMBERED:
            _tables.clear()
    _tables[game.id] = made_from, text  # Even if it is equal: the very same objects compare faster.
    return text


def _each_json(parts: Sequence[object]) -> list[bytes]:
    """For values that the engine hands out again and again, such as moves and parts of views.

    Hashing one would cost as much as encoding it, so it is known by identity.
    """
    texts: list[Any] = list(map(_parts.get, map(id, parts)))
    if all(texts):
        return texts
    pairs = zip(texts, parts, strict=True)
    return [text or _remember(part, engine.to_json(part)) for text, part in pairs]


def list_json(parts: Sequence[object]) -> bytes:
    return b"[%b]" % b",".join(_each_json(parts))


def _remember(part: object, text: bytes) -> bytes:
    if len(_parts) >= _PARTS_REMEMBERED:
        _parts.clear()
        _kept_alive.clear()
    _kept_alive.append(part)  # Or its id could be used again.
    _parts[id(part)] = text
    return text


_VIEW = stencil(engine.View, {})
_VIEW_FIELDS = [field.name for field in fields(engine.View)]
_LISTS = slice(_VIEW_FIELDS.index("chains"), _VIEW_FIELDS.index("hand") + 1)
_plain_fields = attrgetter(*_VIEW_FIELDS[: _LISTS.start], *_VIEW_FIELDS[_LISTS.stop :])
_plain_json = lru_cache(maxsize=4096, typed=True)(engine.to_json)


class ViewEncoder:
    """The JSON of each viewer's `View` of one state. No one's own text is in it."""

    __slots__ = ("_players", "_stencil", "_views")

    def __init__(self, state: engine.State, latest: engine.State | None) -> None:
        self._views = Views(state, latest, shared=True)
        public = self._views.of(None)
        values = list(map(_plain_json, _plain_fields(public)))
        values[_LISTS.start : _LISTS.start] = list_json(public.chains), b"[%b]", HOLE
        self._stencil, self._players = _VIEW % tuple(values), _each_json(public.players)

    def of(self, seat: int | None) -> bytes:
        players = self._players
        if seat is None:
            return self._stencil % (b",".join(players), NULL)
        if own := self._views.holdings_of(seat):
            players = players.copy()
            players[seat] = _parts.get(id(own)) or _remember(own, engine.to_json(own))
        hand = self._views.hand_of(seat)
        tiles = _parts.get(id(hand)) or _remember(hand, list_json(hand))
        return self._stencil % (b",".join(players), tiles)
