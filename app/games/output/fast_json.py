"""The JSON of games and events, put together from parts that are encoded once.

Most of the text is the same for each viewer, and from one move to the next, so those fields come
first. A test holds the result equal to the dataclasses, and `docs/performance.md` has the gain.
"""

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

from cachetools import FIFOCache

from app.games.game import Game, Setup, Stamped
from app.games.output import secret_filter
from app.games.output.wire_fields import deadline_of, table_fields
from app.runtime.clock import as_datetime
from boardroom.wire.events import AnyEvent
from engine import to_json

_GAME = b'%b,"you":%b,"invite":%b,"watch_invite":%b,"state":%b,"legal_moves":[%b],"previews":null}'
_CHANGED_BY_MOVES = ("seq", "changed_at", "state", "countdown", "orders")
_table_of = attrgetter(*(f for f in Game._fields if f not in _CHANGED_BY_MOVES), "resigned")
_tables = FIFOCache[str, tuple[Setup, object, bytes]](4096)
_json_of = lru_cache(maxsize=4096, typed=True)(to_json)


class GameJson:
    """One position of a game, for any number of viewers."""

    def __init__(self, game: Game, latest: Game) -> None:
        self._game, self._views = game, secret_filter.view_json_for(game, latest)
        deadline = to_json(deadline_of(game)) if game.countdown else b"null"
        self._shared = b'%b,"seq":%d,"deadline":%b' % (_table_json(game), game.seq, deadline)
        self._by_seat: dict[int | None, bytes] = {}

    def of(self, seat: int | None) -> bytes:
        if seat not in self._by_seat:
            self._by_seat[seat] = self._filled(seat)
        return self._by_seat[seat]

    def _filled(self, seat: int | None) -> bytes:
        return _GAME % (
            self._shared,
            _json_of(seat),
            _json_of(secret_filter.invite_for(self._game, seat)),
            _json_of(secret_filter.watch_invite_for(self._game, seat)),
            self._views.of(seat) if self._views else b"null",
            b",".join(map(_json_of, secret_filter.legal_moves_for(self._game, seat))),
        )


class EventsJson:
    """Events separated by commas. Each is encoded once, and again for a seat whose secret it is."""

    def __init__(self, changes: Sequence[Stamped]) -> None:
        self._public: list[bytes] = []
        self._secrets: list[tuple[int, bytes, AnyEvent, Stamped]] = []
        for change in changes:
            at, number, by = to_json(as_datetime(change.at)), change.move_number, change.by.encode()
            for seq, event in enumerate(change.events, change.after + 1):
                stamp = b'{"seq":%d,"at":%b,"move_number":%d,"by":"%b",' % (seq, at, number, by)
                seen = event
                if secret_filter.has_a_secret(event):
                    seen = secret_filter.without_its_secret(event)
                    self._secrets.append((len(self._public), stamp, event, change))
                self._public.append(stamp + to_json(seen)[1:])
        self._for_anyone = b",".join(self._public)

    def of(self, player: str | None, latest: Game) -> bytes:
        if player is None or not self._secrets:
            return self._for_anyone
        told = self._public.copy()
        for place, stamp, event, change in self._secrets:
            if secret_filter.may_know_secret(event, change, player, latest):
                told[place] = stamp + to_json(event)[1:]
        return b",".join(told)


def _table_json(game: Game) -> bytes:
    """The start of a Game: the fields of its table, which most moves leave as they are."""
    table, (setup, before, text) = _table_of(game), _tables.get(game.id, (None, None, b""))
    # A game that is loaded afresh has equal parts, but only the same objects compare quickly.
    if setup is not game.setup or table != before:
        text = to_json(table_fields(game) | {"deck_hash": game.setup.deck_hash})[:-1]
        _tables[game.id] = game.setup, table, text
    return text
