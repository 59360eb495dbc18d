"""What leaves the server. Every game and event passes through here, and loses its secrets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import engine
from app.clock import as_datetime
from app.games.filling import fill_in_moves, fill_in_seat, fill_in_view
from app.games.game import Game
from boardroom.wire import games as wire
from boardroom.wire.events import Entry
from boardroom.wire.table_events import Chat, TableEvent
from engine.legal import moves_for
from engine.views import Views


class Update:
    """A game and the events that led up to it, as each viewer may see them.

    The public JSON is made once, however many watch, and each seat's is made from it.
    """

    def __init__(self, game: Game, entries: Sequence[Entry] = (), latest: Game | None = None):
        """`latest` is the game as it stands now, if `game` is an earlier position of it."""
        self.game, self.entries = game, entries
        self.after = game.seq - len(entries)
        self._latest = latest or game
        self._games: dict[int | None, bytes] = {}
        self._events: dict[int | None, bytes] = {}

    def since(self, seq: int) -> "Update":
        """Without the events up to `seq`."""
        return self if seq == self.after else Update(self.game, self.entries[seq - self.after :])

    def game_json(self, player: str | None) -> bytes:
        """The JSON of `shown_to`."""
        seat = self.game.seat_of(player)
        if seat not in self._games:
            self._games[seat] = (
                engine.to_json(self.shown_to(None)) if seat is None else self._seats_json(seat)
            )
        return self._games[seat]

    def events_json(self, player: str | None) -> bytes:
        """The events, separated by commas."""
        seat = self._latest.seat_of(player)
        if seat not in self._events:
            told = [
                entry.to_json() if private and _entry_view(entry, seat) is entry else public
                for entry, public, private in self._public_entries
            ]
            self._events[seat] = b",".join(told)
        return self._events[seat]

    def shown_to(self, player: str | None, *, previews: bool = False) -> wire.Game:
        game, seat, state = self.game, self.game.seat_of(player), self.game.state
        moves = self._legal_moves(seat)
        return wire.Game(
            **self._table,
            you=seat,
            invite=None if seat is None else game.setup.invite,
            deck_hash=game.setup.deck_hash,
            state=self._views.of(seat) if self._views else None,
            legal_moves=moves,
            previews=(engine.previews(state) if state and moves else ()) if previews else None,
        )

    def summary_for(self, player: str | None) -> wire.GameSummary:
        game, state = self.game, self.game.state
        return wire.GameSummary(
            **self._table,
            you=game.seat_of(player),
            move_number=state.move_number if state else None,
            to_act=game.to_act,
            result=state.result if state else None,
        )

    def _legal_moves(self, seat: int | None) -> tuple[engine.Move, ...]:
        game = self.game
        if game.state is None or seat != game.to_act or seat in game.resigned:
            return ()
        return moves_for(game.state, seat)

    def _seats_json(self, seat: int) -> bytes:
        """What a spectator sees, with the seat's own parts filled in."""
        text = fill_in_seat(self.game_json(None), seat, self.game.setup.invite)
        if views := self._views:
            text = fill_in_view(text, views, seat)
        moves = self._legal_moves(seat)
        return fill_in_moves(text, moves) if moves else text

    @cached_property
    def _public_entries(self) -> list[tuple[Entry, bytes, bool]]:
        """Each entry, a spectator's JSON of it, and whether that leaves anything out."""
        seen = [(entry, _entry_view(entry, None)) for entry in self.entries]
        return [(entry, public.to_json(), public is not entry) for entry, public in seen]

    @cached_property
    def _views(self) -> Views | None:
        return self.game.state and Views(self.game.state, self._latest.state)

    @cached_property
    def _table(self) -> dict[str, Any]:
        """The fields that are the same for every viewer."""
        game, setup = self.game, self.game.setup
        taken: list[wire.Seat] = []
        held: list[wire.Seat] = []
        for number, seat in enumerate(game.seats):
            player = game.people[seat.player].player
            shown = wire.Seat(number, player, number in game.resigned, seat.house_bot)
            (held if seat.held else taken).append(shown)
        return {
            "id": game.id,
            "status": game.status,
            "ruleset": setup.rules.id,
            "options": setup.rules.options,
            "fixed_deck": setup.fixed_deck,
            "seq": game.seq,
            "seat_count": game.seat_count,
            "host": game.host,
            "created_at": as_datetime(setup.created_at),
            "seats": tuple(taken),
            "held_seats": tuple(held),
            "visibility": setup.visibility,
            "clock": wire.Clock(setup.move_seconds) if setup.move_seconds else None,
            "deadline": as_datetime(game.countdown.deadline) if game.countdown else None,
            "rated": setup.rated,
            "matchmade": setup.matchmade,
            "rematch": game.rematch,
        }


def _entry_view(entry: Entry, seat: int | None) -> Entry:
    """An entry without a secret comes back as it is."""
    event = entry.event
    if type(event) is Chat:
        return entry if seat is not None else Entry(entry.stamp, replace(event, text=None))
    if isinstance(event, TableEvent) or (seen := engine.event_view(event, seat)) is event:
        return entry
    return Entry(entry.stamp, seen)
