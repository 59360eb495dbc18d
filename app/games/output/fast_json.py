"""The JSON of games and events, put together from parts that are encoded once.

Most of the text is the same for each viewer, and from one move to the next. A test holds the result
equal to encoding the dataclasses, and `docs/performance.md` has the gain.
"""

from collections.abc import Sequence
from operator import attrgetter

from cachetools import FIFOCache

import engine
from app.games.game import Game
from app.games.output import secret_filter
from app.games.output.wire_fields import deadline_of, table_fields
from boardroom.wire import games as wire
from boardroom.wire.events import Entry
from engine.internal import as_list, cached_json, template

_CHANGED_BY_MOVES = ("seq", "changed_at", "state", "countdown")
_table_of = attrgetter(*(f for f in Game._fields if f not in _CHANGED_BY_MOVES), "resigned")
_tables = FIFOCache[str, tuple[object, bytes]](4096)


class GameJson:
    """One position of a game, for any number of viewers."""

    def __init__(self, game: Game, latest: Game) -> None:
        self._game = game
        self._table, self._views = _table_template(game), secret_filter.view_json_for(game, latest)
        self._moment = {b"seq": b"%d" % game.seq, b"deadline": engine.to_json(deadline_of(game))}
        self._spectators = b""

    def of(self, seat: int | None) -> bytes:
        if seat is not None:
            return self._filled(seat)
        self._spectators = self._spectators or self._filled(None)
        return self._spectators

    def _filled(self, seat: int | None) -> bytes:
        moves = secret_filter.legal_moves_for(self._game, seat)
        return self._table % {
            **self._moment,
            b"you": cached_json(seat),
            b"invite": cached_json(secret_filter.invite_for(self._game, seat)),
            b"state": self._views.of(seat) if self._views else b"null",
            b"legal_moves": as_list(map(cached_json, moves)),
        }


class EventsJson:
    """Events separated by commas. Each is encoded once, and again for a seat whose secret it is."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._public: list[bytes] = []
        self._secrets: list[tuple[int, Entry]] = []
        for place, entry in enumerate(entries):
            if (seen := secret_filter.event_for(entry.event, None)) is not entry.event:
                self._secrets.append((place, entry))
                entry = Entry(entry.stamp, seen)
            self._public.append(entry.to_json())
        self._spectators = b",".join(self._public)

    def of(self, seat: int | None) -> bytes:
        if not self._secrets or seat is None:
            return self._spectators
        told = self._public.copy()
        for place, entry in self._secrets:
            if secret_filter.event_for(entry.event, seat) is entry.event:
                told[place] = entry.to_json()
        return b",".join(told)


def _table_template(game: Game) -> bytes:
    """The Game with the fields of its table filled in, which most moves leave as they are."""
    table, (before, text) = _table_of(game), _tables.get(game.id, (None, b""))
    if table != before:
        filled = table_fields(game) | {"deck_hash": game.setup.deck_hash, "previews": None}
        text = template(wire.Game, filled)
        _tables[game.id] = table, text
    return text
