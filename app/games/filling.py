"""Turning a spectator's JSON of a game into a seat's, at a fraction of the cost of encoding it.

Each blank is found by its key. No one's text can imitate that, since its quotes are escaped.
"""

from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter

import engine
from boardroom.wire.moves import Move
from engine.views import Views

_PARTS_REMEMBERED = 8192


def _remembering(encode: Callable[[Any], bytes]) -> Callable[[Any], bytes]:
    """The engine hands out the same object for as long as a part of a view stays the same.

    Hashing it would cost as much as encoding it, so it is known by identity. Holding on to it
    keeps its id from being used again.
    """
    known: dict[int, tuple[object, bytes]] = {}

    def json_of(part: object) -> bytes:
        if (found := known.get(id(part))) is None:
            if len(known) >= _PARTS_REMEMBERED:
                known.clear()
            found = known[id(part)] = part, encode(part)
        return found[1]

    return json_of


_holdings_json = _remembering(engine.to_json)
_hand_json = _remembering(TypeAdapter(tuple[engine.HandTile, ...]).serializer.to_json)
_moves_json = TypeAdapter(tuple[Move, ...]).serializer.to_json


def fill_in_seat(text: bytes, seat: int, invite: str | None) -> bytes:
    if invite:
        text = text.replace(b'"invite":null', b'"invite":%s' % engine.to_json(invite), 1)
    return text.replace(b'"you":null', b'"you":%d' % seat, 1)


def fill_in_view(text: bytes, views: Views, seat: int) -> bytes:
    blank = text.find(b'{"seat":%d,"cash":null,' % seat)
    if blank >= 0:
        end = text.index(b"}", blank) + 1
        text = b"".join((text[:blank], _holdings_json(views.holdings_of(seat)), text[end:]))
    return text.replace(b'}],"hand":null', b'}],"hand":' + _hand_json(views.hand_of(seat)), 1)


def fill_in_moves(text: bytes, moves: tuple[engine.Move, ...]) -> bytes:
    return text.replace(b'"legal_moves":[]', b'"legal_moves":' + _moves_json(moves), 1)
