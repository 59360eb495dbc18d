"""Games as they are stored: versioned JSON that holds player ids, and no names or chat."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from pydantic_core import from_json

import engine
from app.db.database import Row
from app.games.game import Change, Countdown, Game, Seat, Setup
from app.games.store.rows import ChangeRow
from app.players.profiles import Person
from app.runtime.clock import Millis, as_datetime
from boardroom.wire.events import AnyEvent, By, Entry, Stamp, read_event
from boardroom.wire.table_events import Chat
from engine.internal import dump_snapshot, load_snapshot

FORMAT = 1


def setup_json(setup: Setup) -> str:
    plain = {field.name: getattr(setup, field.name) for field in fields(setup)}
    rules = {"ruleset": setup.rules.id, "options": setup.rules.options}
    return _text({"format": FORMAT, **plain, "rules": rules, "deck": " ".join(setup.deck)})


def load_setup(text: str) -> Setup:
    values = from_json(text)
    _check_format(values.pop("format"))
    rules = engine.RULESETS[values["rules"]["ruleset"]].with_options(**values["rules"]["options"])
    deck = tuple(map(engine.Tile, values["deck"].split()))
    return Setup(**values | {"rules": rules, "deck": deck})


def change_row(change: Change) -> ChangeRow:
    game = change.game
    events = [replace(e, text=None) if type(e) is Chat else e for e in change.events]
    snapshot = [
        FORMAT,
        list(map(tuple, game.seats)),  # A plain tuple is quicker to encode.
        [game.status, game.seat_count, game.host, game.removed, game.countdown, game.rematch],
        game.state and dump_snapshot(game.state),
    ]
    return ChangeRow(
        game.id,
        game.seq,
        game.changed_at,
        change.by,
        game.state.move_number if game.state else None,
        change.mover,
        _text(change.move) if change.move else None,
        f"[{b','.join(map(engine.to_json, events)).decode()}]",
        _text(snapshot),
    )


class Snapshot:
    """A stored change's game, waiting for the names of the people in it."""

    def __init__(self, row: Row) -> None:
        self._row, parts = row, from_json(row.snapshot)
        _check_format(parts[0])
        _, seats, self._table, self._state = parts
        self._seats = tuple(Seat(*seat) for seat in seats)
        self.players = {seat.player for seat in self._seats}

    def game(self, game_id: str, setup: Setup, people: Mapping[str, Person]) -> Game:
        status, seat_count, host, removed, countdown, rematch = self._table
        return Game(
            id=game_id,
            setup=setup,
            people={player: people[player] for player in self.players},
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
        )


def entries_of(change: Change) -> list[Entry]:
    game = change.game
    played = game.state.move_number if game.state else 0
    number = played - 1 if change.move else played
    return _stamped(change.events, game.seq, game.changed_at, number, change.by)


def load_entries(row: Row) -> list[Entry]:
    events = [read_event(value) for value in from_json(row.events)]
    told = tuple(replace(e, text=row.text) if type(e) is Chat else e for e in events)
    number = row.moves_played - 1 if row.move else row.moves_played or 0
    return _stamped(told, row.seq, row.at, number, row.decided_by)


def load_move(row: Row) -> engine.Move:
    return engine.load_move(from_json(row.move))


def _stamped(
    events: tuple[AnyEvent, ...], last_seq: int, at: Millis, move_number: int, by: By
) -> list[Entry]:
    moment, first = as_datetime(at), last_seq - len(events) + 1
    return [Entry(Stamp(seq, moment, move_number, by), e) for seq, e in enumerate(events, first)]


def _text(value: Any) -> str:
    return engine.to_json(value).decode()


def _check_format(found: object) -> None:
    if found != FORMAT:
        raise ValueError(f"a game is stored in format {found}, which this version does not know")
