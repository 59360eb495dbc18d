"""What leaves the server. Every game and event passes through here, and loses its secrets."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import engine
from app.games.game import Game
from app.games.output.fast_json import NULL, ViewEncoder, game_stencil, list_json
from app.runtime.clock import as_datetime
from boardroom.wire import games as wire
from boardroom.wire.events import AnyEvent, Entry
from boardroom.wire.table_events import Chat, TableEvent
from engine.internal import Views, moves_for

_MESSAGE = b'{"type":"game","game":%b,"events":[%b]}'


class Update:
    """A game and the events that led up to it, as each viewer may see them.

    What viewers have in common is worked out once, however many there are.
    """

    def __init__(self, game: Game, entries: Sequence[Entry] = (), latest: Game | None = None):
        """`latest` is the game as it stands now, if `game` is an earlier position of it."""
        self.game, self.entries = game, entries
        self.after = game.seq - len(entries)
        self._latest = latest or game
        self._game_encoder: _GameEncoder | None = None
        self._events_encoder: _EventsEncoder | None = None

    def since(self, seq: int) -> "Update":
        """Without the events up to `seq`."""
        if seq == self.after:
            return self
        return Update(self.game, self.entries[seq - self.after :], self._latest)

    def shown_to(self, player: str | None, *, previews: bool = False) -> wire.Game:
        game, seat, state = self.game, self.game.seat_of(player), self.game.state
        moves = _legal_moves(game, seat)
        return wire.Game(
            **_table(game),
            seq=game.seq,
            deadline=_deadline(game),
            you=seat,
            invite=None if seat is None else game.setup.invite,
            deck_hash=game.setup.deck_hash,
            state=Views(state, self._latest.state).of(seat) if state else None,
            legal_moves=moves,
            previews=(engine.previews(state) if state and moves else ()) if previews else None,
        )

    def summary_for(self, player: str | None) -> wire.GameSummary:
        game, state = self.game, self.game.state
        return wire.GameSummary(
            **_table(game),
            seq=game.seq,
            deadline=_deadline(game),
            you=game.seat_of(player),
            move_number=state.move_number if state else None,
            to_act=game.to_act,
            result=state.result if state else None,
        )

    def game_json(self, player: str | None) -> bytes:
        """The JSON of `shown_to`."""
        self._game_encoder = self._game_encoder or _GameEncoder(self.game, self._latest)
        return self._game_encoder.of(player)

    def events_json(self, player: str | None) -> bytes:
        """The events, separated by commas."""
        self._events_encoder = self._events_encoder or _EventsEncoder(self.entries, self._latest)
        return self._events_encoder.of(player)

    def message(self, player: str | None, earlier: Sequence["Update"] = ()) -> bytes:
        """A socket's `game` message, which may also cover the updates that came just before."""
        events = self.events_json(player)
        if earlier:
            events = b",".join([*(update.events_json(player) for update in earlier), events])
        return _MESSAGE % (self.game_json(player), events)


class _GameEncoder:
    """Gives what encoding `Update.shown_to` would, more quickly."""

    def __init__(self, game: Game, latest: Game) -> None:
        setup = game.setup
        self._game, self._to_act = game, game.to_act
        self._stencil = game_stencil(
            game, lambda: {**_table(game), "deck_hash": setup.deck_hash, "previews": None}
        )
        self._views = game.state and ViewEncoder(game.state, latest.state)
        self._seq = b"%d" % game.seq
        self._deadline = engine.to_json(_deadline(game)) if game.countdown else NULL
        self._invite = engine.to_json(setup.invite) if setup.invite else NULL
        self._spectators = b""

    def of(self, player: str | None) -> bytes:
        if (seat := self._game.seat_of(player)) is not None:
            moves = list_json(_legal_moves(self._game, seat)) if seat == self._to_act else b"[]"
            return self._filled(seat, b"%d" % seat, self._invite, moves)
        self._spectators = self._spectators or self._filled(None, NULL, NULL, b"[]")
        return self._spectators

    def _filled(self, seat: int | None, you: bytes, invite: bytes, moves: bytes) -> bytes:
        view = self._views.of(seat) if self._views else NULL
        return self._stencil % (self._seq, you, self._deadline, invite, view, moves)


class _EventsEncoder:
    """Encodes each event once, and again only for a seat that may know its secret."""

    def __init__(self, entries: Sequence[Entry], latest: Game) -> None:
        self._latest = latest
        self._public: list[bytes] = []
        self._secrets: list[tuple[int, Entry]] = []
        for place, entry in enumerate(entries):
            if (seen := _event_view(entry.event, None)) is not entry.event:
                self._secrets.append((place, entry))
                entry = Entry(entry.stamp, seen)
            self._public.append(entry.to_json())
        self._spectators = b",".join(self._public)

    def of(self, player: str | None) -> bytes:
        if not self._secrets or (seat := self._latest.seat_of(player)) is None:
            return self._spectators
        told = self._public.copy()
        for place, entry in self._secrets:
            if _event_view(entry.event, seat) is entry.event:
                told[place] = entry.to_json()
        return b",".join(told)


def _event_view(event: AnyEvent, seat: int | None) -> AnyEvent:
    """An event that keeps no secret from this viewer comes back as it is."""
    if not isinstance(event, TableEvent):
        return engine.event_view(event, seat)
    return replace(event, text=None) if type(event) is Chat and seat is None else event


def _legal_moves(game: Game, seat: int | None) -> tuple[engine.Move, ...]:
    state = game.state
    if state is None or game.status != "playing" or seat in state.resigned:
        return ()
    return moves_for(state, seat)


def _deadline(game: Game) -> datetime | None:
    return as_datetime(game.countdown.deadline) if game.countdown else None


def _table(game: Game) -> dict[str, Any]:
    """The fields that are the same for every viewer, and that no ordinary move changes."""
    setup = game.setup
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
        "seat_count": game.seat_count,
        "host": game.host,
        "created_at": as_datetime(setup.created_at),
        "seats": tuple(taken),
        "held_seats": tuple(held),
        "visibility": setup.visibility,
        "clock": wire.Clock(setup.move_seconds) if setup.move_seconds else None,
        "rated": setup.rated,
        "matchmade": setup.matchmade,
        "rematch": game.rematch,
    }
