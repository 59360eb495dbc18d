"""A game with all its secrets, and a change to one. Both are immutable."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hmac import compare_digest
from typing import Any, NamedTuple

from app.players.profiles import HOUSE, Person
from app.runtime.clock import Millis, as_datetime
from boardroom.wire.events import AnyEvent, By, Entry, Stamp
from boardroom.wire.games import Status, Visibility
from boardroom.wire.problems import Refusal
from engine import Move, Rules, State, Tile

GAME_ID = re.compile("[0-9a-f]{24}")

STAND_IN = "steady"
"""The house bot that plays for a seat that has resigned or run out of time."""


@dataclass(frozen=True, slots=True)
class Setup:
    """What is settled when a game is created."""

    created_at: Millis
    rules: Rules
    deck: tuple[Tile, ...] = field(repr=False)
    deck_salt: str = field(repr=False)
    deck_hash: str
    fixed_deck: bool
    first_seat: int | None
    """As its creator chose it, or None to go by `lot`."""
    lot: int
    """A random number that picks the first seat, once it is known how many will play."""
    visibility: Visibility
    invite: str | None = field(repr=False)
    move_seconds: int | None
    rated: bool
    matchmade: bool
    request_digest: str | None
    """Of the body that came with an idempotency key."""


class Seat(NamedTuple):
    player: str
    held: bool = False
    """Kept for its player, who has yet to accept a rematch."""
    timeouts: int = 0
    """Decisions in a row that the clock has made."""

    @property
    def house_bot(self) -> bool:
        return self.player.startswith(HOUSE)


class Countdown(NamedTuple):
    """The clock of the seat to act."""

    since: Millis
    """When it was last set or extended. Only outages after that are still owed to the seat."""
    deadline: Millis


class Game(NamedTuple):
    id: str
    setup: Setup
    people: Mapping[str, Person]
    """Everyone with a seat, by id. It comes from `players`, and is never stored with the game."""
    seq: int
    changed_at: Millis
    status: Status
    seat_count: int
    host: str | None
    seats: tuple[Seat, ...]
    removed: tuple[str, ...] = ()
    """Players whom the host has removed, and who may not come back."""
    state: State | None = None
    countdown: Countdown | None = None
    rematch: str | None = None

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "playing")

    @property
    def resigned(self) -> tuple[int, ...]:
        return self.state.resigned if self.state else ()

    @property
    def to_act(self) -> int | None:
        return self.state.to_act if self.state and self.status == "playing" else None

    @property
    def bot_to_act(self) -> str | None:
        """The name of the house bot that must move, if it is not a player's move."""
        if (seat := self.to_act) is None:
            return None
        if self.seats[seat].house_bot:
            return self.seats[seat].player.removeprefix(HOUSE)
        return STAND_IN if seat in self.resigned else None

    def place_of(self, player: str | None) -> int | None:
        """The seat that a player has taken, or that is held for them."""
        for number, seat in enumerate(self.seats):
            if seat.player == player:
                return number
        return None

    def seat_of(self, player: str | None) -> int | None:
        """The seat that a player has taken."""
        place = self.place_of(player)
        return None if place is None or self.seats[place].held else place

    def visible_to(self, player: str | None, invite: str | None = None) -> bool:
        if self.setup.invite is None or self.place_of(player) is not None:
            return True
        return compare_digest((invite or "").strip().encode(), self.setup.invite.encode())

    def check_visible(self, player: str | None, invite: str | None = None) -> None:
        if not self.visible_to(player, invite):
            raise no_such_game()

    def own_seat(self, player: str, invite: str | None = None) -> int:
        """The player's seat. Refuses anyone who has none."""
        if (seat := self.seat_of(player)) is None:
            self.check_visible(player, invite)
            raise Refusal("not_a_player", "you have no seat in this game; join it first")
        return seat


def no_such_game() -> Refusal:
    """The same for a game that does not exist and for one that the caller may not know of."""
    return Refusal("game_not_found", "no game has this id; a private one also needs its invite")


class Change(NamedTuple):
    game: Game
    """The game afterwards."""
    events: tuple[AnyEvent, ...]
    by: By
    move: Move | None = None
    mover: int | None = None

    def entries(self) -> list[Entry]:
        """Its events, each stamped with its place in the game's stream."""
        game = self.game
        played = game.state.move_number if game.state else 0
        number = played - 1 if self.move else played
        return stamped(self.events, game.seq, game.changed_at, number, self.by)

    def then(self, following: "Change") -> "Change":
        """This change and one that follows from it, as one."""
        return self._replace(game=following.game, events=self.events + following.events)


def changed(game: Game, now: Millis, events: Sequence[AnyEvent], by: By, **fields: Any) -> Change:
    after = game._replace(seq=game.seq + len(events), changed_at=now, **fields)
    return Change(after, tuple(events), by)


def stamped(
    events: tuple[AnyEvent, ...], last_seq: int, at: Millis, move_number: int, by: By
) -> list[Entry]:
    moment, first = as_datetime(at), last_seq - len(events) + 1
    return [Entry(Stamp(seq, moment, move_number, by), e) for seq, e in enumerate(events, first)]
