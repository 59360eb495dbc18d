"""The JSON of games and events, put together from parts that are encoded once.

Most of the text is the same for each viewer, and from one move to the next, so those fields come
first. A test holds the result equal to the dataclasses, and `docs/performance.md` has the gain.
"""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from operator import attrgetter

from cachetools import FIFOCache

from app.games.game import Game, Setup
from app.games.output import secret_filter
from app.games.output.wire_fields import deadline_of, table_fields
from boardroom.wire.events import AnyEvent, By, Entry, Stamp
from engine import to_json

_CHANGED_BY_MOVES = ("seq", "changed_at", "state", "countdown")
_table_of = attrgetter(*(f for f in Game._fields if f not in _CHANGED_BY_MOVES), "resigned")
_tables = FIFOCache[str, tuple[Setup, object, bytes]](4096)
_json_of = lru_cache(maxsize=4096, typed=True)(to_json)


class GameJson:
    """One position of a game, for any number of viewers."""

    def __init__(self, game: Game, latest: Game) -> None:
        self._game, self._views = game, secret_filter.view_json_for(game, latest)
        deadline = to_json(deadline_of(game)) if game.countdown else b"null"
        self._shared = b'%b,"seq":%d,"deadline":%b' % (_table_json(game), game.seq, deadline)
        self._spectators = b""

    def of(self, seat: int | None) -> bytes:
        if seat is not None:
            return self._filled(seat)
        self._spectators = self._spectators or self._filled(None)
        return self._spectators

    def _filled(self, seat: int | None) -> bytes:
        return b'%b,"you":%b,"invite":%b,"state":%b,"legal_moves":[%b],"previews":null}' % (
            self._shared,
            _json_of(seat),
            _json_of(secret_filter.invite_for(self._game, seat)),
            self._views.of(seat) if self._views else b"null",
            b",".join(map(_json_of, secret_filter.legal_moves_for(self._game, seat))),
        )


class EventsJson:
    """Events separated by commas. Each is stamped once, and again for a seat whose secret it is."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._public: list[bytes] = []
        self._secrets: list[tuple[int, Entry]] = []
        for place, entry in enumerate(entries):
            if (seen := secret_filter.event_for(entry.event, None)) is not entry.event:
                self._secrets.append((place, entry))
            self._public.append(_entry_json(entry.stamp, seen))
        self._spectators = b",".join(self._public)

    def of(self, seat: int | None) -> bytes:
        if not self._secrets or seat is None:
            return self._spectators
        told = self._public.copy()
        for place, entry in self._secrets:
            if secret_filter.event_for(entry.event, seat) is entry.event:
                told[place] = _entry_json(entry.stamp, entry.event)
        return b",".join(told)


def _table_json(game: Game) -> bytes:
    """The start of a Game: the fields of its table, which most moves leave as they are."""
    table, (setup, before, text) = _table_of(game), _tables.get(game.id, (None, None, b""))
    # A game that is loaded afresh has equal parts, but only the same objects compare quickly.
    if setup is not game.setup or table != before:
        text = to_json(table_fields(game) | {"deck_hash": game.setup.deck_hash})[:-1]
        _tables[game.id] = game.setup, table, text
    return text


def _entry_json(stamp: Stamp, event: AnyEvent) -> bytes:
    moment = _moment_json(stamp.at, stamp.move_number, stamp.by)
    return b'{"seq":%d,%b,%b' % (stamp.seq, moment, to_json(event)[1:])


@lru_cache(maxsize=256)
def _moment_json(at: datetime, move_number: int, by: By) -> bytes:
    """The part of a stamp that the events of one change share."""
    return to_json({"at": at, "move_number": move_number, "by": by})[1:-1]
