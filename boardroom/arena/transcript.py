"""An arena game as the server would tell it, so that a program plays the same in both."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import engine
from boardroom.wire.events import AnyEvent, By, Entry, Stamp
from boardroom.wire.games import Game, Seat
from boardroom.wire.players import Player
from boardroom.wire.table_events import GameCreated, PlayerJoined, TableEvent

_TIME = datetime(2000, 1, 1, tzinfo=UTC)
"""The real time would make two runs of one seed differ."""


class Transcript:
    def __init__(self, game_id: str, seated: Sequence[tuple[Player, bool]], deck_hash: str) -> None:
        """`seated` has each seat's player, and whether that is a house bot."""
        self._id, self._seated, self._deck_hash = game_id, seated, deck_hash
        self._host = seated[0][0].id
        self._events: list[tuple[AnyEvent, int, By]] = []
        self._heard = [0] * len(seated)
        joins = [PlayerJoined(seat, player.id) for seat, (player, _) in enumerate(seated)]
        self.add([GameCreated(self._host, len(seated), deck_hash), *joins], 0, "player")

    def add(self, events: Iterable[AnyEvent], move_number: int, by: By) -> None:
        self._events += [(event, move_number, by) for event in events]

    def news_for(self, seat: int) -> list[Entry]:
        """The events since the seat last asked, without others' secrets."""
        heard, self._heard[seat] = self._heard[seat], len(self._events)
        return [
            Entry(
                Stamp(seq, _TIME, move_number, by),
                event if isinstance(event, TableEvent) else engine.event_view(event, seat),
            )
            for seq, (event, move_number, by) in enumerate(self._events[heard:], heard + 1)
        ]

    def game_for(self, known: engine.Knowledge) -> Game:
        return Game(
            id=self._id,
            status="playing",
            ruleset=known.rules.id,
            options=known.rules.options,
            fixed_deck=False,
            seq=len(self._events),
            you=known.seat,
            seat_count=len(self._seated),
            host=self._host,
            created_at=_TIME,
            seats=tuple(
                Seat(
                    seat,
                    player,
                    seat in known.resigned,
                    house_bot,
                    timed_out=False,
                    team=known.rules.team_of(seat),
                )
                for seat, (player, house_bot) in enumerate(self._seated)
            ),
            held_seats=(),
            visibility="public",
            clock=None,
            deadline=None,
            rated=False,
            matchmade=False,
            rematch=None,
            rematch_of=None,
            label=None,
            organiser=None,
            shuffle_seats=False,
            bank_seconds=None,
            banks=None,
            invited=(),
            declined_seats=(),
            open_to="any",
            fill_asked=(),
            invite=None,
            deck_hash=self._deck_hash,
            state=known.view,
            legal_moves=known.legal_moves,
            previews=None,
        )
