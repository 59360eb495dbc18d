"""Games as they are stored: versioned JSON that holds player ids, and no names or chat.

One reader serves every format. Format 2 has more keys than format 1, each with a default. Format 3
leaves out of a set-up every value that is at its default, the deck's hash, and the deck's spaces.

A new key with a default needs no new format. It does need a migration step, even an empty one, so
that the replicas which cannot read it stand down.
"""

import re
from collections.abc import Mapping
from dataclasses import MISSING, fields, replace
from functools import cache
from itertools import starmap
from typing import Annotated, Any, cast

from pydantic import ConfigDict, Field, TypeAdapter
from pydantic_core import from_json

import engine
from app.db.database import Row
from app.games.game import FREE, Change, Countdown, Game, Seat, Setup, Stamped
from app.games.orders import NO_ORDERS, OrderBook, SeatOrders
from app.games.store.rows import ChangeRow, OrdersRow, StoredChange
from app.players.profiles import Person
from app.runtime.damage import reading
from boardroom.wire.events import AnyEvent, By
from boardroom.wire.table_events import CHATS
from engine.internal import dump_options, dump_snapshot, load_snapshot

FORMAT = 3

_EVENTS = TypeAdapter(
    tuple[Annotated[AnyEvent, Field(discriminator="type")], ...],
    config=ConfigDict(defer_build=True),
)
_ORDERS = TypeAdapter(dict[int, SeatOrders], config=ConfigDict(defer_build=True))
_TILE = re.compile("[0-9]+[A-Z]")
_tile = cache(engine.Tile)
_SETUP_FIELDS = tuple(field.name for field in fields(Setup) if field.name != "deck_hash")
_SETUP_DEFAULTS = {f.name: f.default for f in fields(Setup) if f.default is not MISSING}
_RARE_FIELDS = ("fill_at", "declined_rematch", "paused_until")
"""Of a `Game`. Each is stored by name, and only if it is set."""
_PLAIN_SEAT = Seat("")[3:]


def setup_json(setup: Setup) -> str:
    values = ((name, getattr(setup, name)) for name in _SETUP_FIELDS)
    plain = {name: value for name, value in values if value != _SETUP_DEFAULTS.get(name, MISSING)}
    rules = {"ruleset": setup.rules.id, "options": dump_options(setup.rules)}
    deck = "".join(setup.deck)
    return _text({"format": FORMAT, **plain, "rules": rules, "deck": deck})


def load_setup(game_id: str, text: str) -> Setup:
    with reading("game", game_id):
        values = from_json(text)
        _check_format(values.pop("format"))
        known = _with_tuples(values)
        ruleset, options = values["rules"]["ruleset"], values["rules"]["options"]
        known["rules"] = engine.RULESETS[ruleset].with_options(**options)
        known["deck"] = tuple(map(_tile, _TILE.findall(values["deck"])))
        known.setdefault("deck_hash", engine.deck_hash(known["deck"], known["deck_salt"]))
        return Setup(**known)


def orders_row(book: OrderBook) -> OrdersRow:
    text = _ORDERS.dump_json(dict(book.by_seat)).decode() if book.by_seat else None
    return OrdersRow(text, book.version)


def load_orders(game_id: str, text: str | None, version: int) -> OrderBook:
    if text is None:
        return OrderBook(version) if version else NO_ORDERS
    with reading("game", game_id):
        return OrderBook(version, _ORDERS.validate_json(text))


def change_row(change: Change) -> ChangeRow:
    game = change.game
    events = [replace(e, text=None) if isinstance(e, CHATS) else e for e in change.events]
    countdown = game.countdown and [game.countdown.since, game.countdown.deadline]
    table = [game.status, game.seat_count, game.host, game.removed, countdown, game.rematch]
    rare = {name: value for name in _RARE_FIELDS if (value := getattr(game, name))}
    snapshot = [
        FORMAT,
        [seat[:3] if seat[3:] == _PLAIN_SEAT else _with_more(seat) for seat in game.seats],
        [*table, rare] if rare else table,
        game.state and dump_snapshot(game.state),
    ]
    return ChangeRow(
        game_id=game.id,
        seq=game.seq,
        at=game.changed_at,
        decided_by=change.by,
        moves_played=game.state.move_number if game.state else None,
        seat=change.mover,
        move=_text(change.move) if change.move else None,
        events=f"[{','.join(map(_text, events))}]",
        snapshot=_text(snapshot),
    )


def _with_more(seat: Seat) -> list[object]:
    more = zip(Seat._fields[3:], seat[3:], _PLAIN_SEAT, strict=True)
    return [*seat[:3], {name: value for name, value, usual in more if value != usual}]


def _load_seat(player: str, held: bool, timeouts: int, more: dict[str, Any] | None = None) -> Seat:
    return Seat(player, held, timeouts, **more or {})


class Snapshot:
    """The game in a row of `changes`. Read its `players`, and give their names to `game`."""

    def __init__(self, game_id: str, row: Row | StoredChange) -> None:
        self._game_id, self._row = game_id, row
        with reading("game", game_id):
            stored_format, seats, self._table, self._state = from_json(row.snapshot)
            _check_format(stored_format)
            self._seats = tuple(starmap(_load_seat, seats))
            self.players = {seat.player for seat in self._seats} - {FREE.player}

    def game(
        self,
        setup: Setup,
        people: Mapping[str, Person],
        label: str | None = None,
        orders: OrderBook = NO_ORDERS,
    ) -> Game:
        with reading("game", self._game_id):
            status, seat_count, host, removed, countdown, rematch, *rare = self._table
            return Game(
                id=self._game_id,
                setup=setup,
                people={player: people[player] for player in self.players | setup.people},
                seq=self._row.seq,
                changed_at=self._row.at,
                status=status,
                seat_count=seat_count,
                host=host,
                seats=self._seats,
                removed=tuple(removed),
                state=self._state and load_snapshot(self._state, setup.rules, setup.deck),
                countdown=countdown and Countdown(*countdown),
                rematch=rematch,
                label=label,
                orders=orders,
                **_with_tuples(*rare) if rare else {},
            )


def load_events(row: StoredChange) -> Stamped:
    with reading("game", row.game_id):
        events = _EVENTS.validate_json(row.events)
    if row.text is not None:
        events = tuple(replace(e, text=row.text) if isinstance(e, CHATS) else e for e in events)
    number = (row.moves_played or 0) - bool(row.move)
    return Stamped(row.seq, row.at, number, cast(By, row.decided_by), events)


def load_move(row: StoredChange) -> engine.Move:
    assert row.move
    with reading("game", row.game_id):
        return engine.load_move(from_json(row.move))


def _with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if type(value) is list else value for name, value in values.items()}


def _text(value: Any) -> str:
    return engine.to_json(value).decode()


def _check_format(stored: object) -> None:
    if stored not in range(1, FORMAT + 1):
        raise ValueError(f"a game is stored in format {stored}, which this version lacks")
