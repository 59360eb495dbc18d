"""A game with all its secrets, and a change to one. Both are immutable."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from hmac import compare_digest
from typing import Any, NamedTuple

from app.games.orders import NO_ORDERS, OrderBook, answer
from app.players.profiles import HOUSE, Person
from app.runtime.clock import Millis, millis
from boardroom.wire.events import AnyEvent, By
from boardroom.wire.games import Opponents, Status, Visibility
from boardroom.wire.problems import Refusal
from boardroom.wire.table_events import CHATS, DeclineReason
from engine import Move, Rules, State, Tile
from engine.internal import MIN_PLAYERS

GAME_ID = re.compile("[0-9a-f]{24}")

STAND_IN = "steady"
"""The house bot that plays for a seat that has resigned or run out of time."""

TIMEOUTS_TO_RESIGN = 3

SLOW_CLOCK_SECONDS = 60 * 60


@dataclass(frozen=True, slots=True)
class Setup:
    """What is settled when a game is created."""

    created_at: Millis
    rules: Rules
    deck: tuple[Tile, ...] = field(repr=False)
    deck_salt: str = field(repr=False)
    deck_hash: str
    lot: int
    """A random number that picks the first seat, once it is known how many will play."""
    visibility: Visibility = "public"
    invite: str | None = field(default=None, repr=False)
    fixed_deck: bool = False
    first_seat: int | None = None
    """As its creator chose it, or None to go by `lot`."""
    move_seconds: int | None = None
    rated: bool = False
    matchmade: bool = False
    request_digest: str | None = None
    """Of the body that came with an idempotency key."""
    bank_seconds: int | None = None
    seat_lot: int | None = None
    """A random number that picks the order of the seats, if they are shuffled."""
    organiser: str | None = None
    """A host who needs no seat."""
    labelled_by: str | None = None
    rematch_of: str | None = None
    readers: tuple[str, ...] = ()
    """Of a private rematch: the players of the games before it, who are shown a link to it.
    Of a private tournament's game: the organiser."""
    older_invites: tuple[str, ...] = field(default=(), repr=False)
    """Those games' invites, or the tournament's. They let a spectator in, but give no seat."""
    offered_by: tuple[str, ...] = ()
    """Of a rematch: who made each earlier offer that came to nothing, and then who made this."""
    organiser_chats: bool = False
    """Version 0.1.0 kept chat from an organiser, and so do the games that it began."""
    tournament: str | None = None
    daily: bool = False
    """It is matchmade, at that pace."""

    @property
    def is_slow(self) -> bool:
        """With a clock of an hour or more, or with none, players come and go during the game."""
        return not self.move_seconds or self.move_seconds >= SLOW_CLOCK_SECONDS

    @property
    def people(self) -> set[str]:
        """Those who matter to the game, with a seat or without."""
        return {*filter(None, (self.organiser, self.labelled_by))}


class Seat(NamedTuple):
    player: str
    held: bool = False
    """Kept for its player, who has not accepted an invitation or a rematch."""
    timeouts: int = 0
    """Turns in a row in which the clock has moved for it."""
    # Until the start:
    invited: bool = False
    """The host chose who sits here, so it never falls free by itself."""
    declined: bool = False
    """Its player has given up an invitation. It is still `held`, but for no one."""
    decline_reason: DeclineReason | None = None
    min_seats: int = MIN_PLAYERS
    """Its player will not have the game started early with fewer."""
    opponents: Opponents = "any"
    fill_asked: bool = False
    sat_at: Millis = 0
    # In play:
    unmoved: bool = False
    """It has yet to make its first move in a rated game, or in a tournament's."""
    missed_turn: bool = False
    """`timeouts` counts the present turn."""
    spent: Millis = 0
    """Of its time bank."""
    removed: bool = False
    """It was resigned because its player was removed from the tournament."""
    pause_seconds: int = 0
    """The pause that it has asked for in this turn."""
    resume_asked: bool = False
    ordered_moves: int = 0
    """How many of its moves its standing orders have made."""

    @property
    def house_bot(self) -> bool:
        return self.player.startswith(HOUSE)


FREE = Seat("", held=True, declined=True)
"""A gap at a waiting table with teams, where moving later seats up would change their teams.

Like a declined seat it is no one's, but anyone may take it.
"""


class Countdown(NamedTuple):
    """The clock of the seat to act."""

    since: Millis
    """When it was last set or extended, or when a pause will end. Only outages after that are still
    owed to the seat."""
    deadline: Millis
    owed: Millis = 0
    """For such outages, until a change extends the deadline. It is shown, and never stored."""


class Game(NamedTuple):
    id: str
    setup: Setup
    people: Mapping[str, Person]
    """Everyone with a seat, and `setup.people`, by id. It is never stored with the game."""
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
    label: str | None = None
    """Stored apart, so that it can be erased."""
    fill_at: Millis | None = None
    """When house bots take the free seats of a matchmade table."""
    declined_rematch: tuple[str, ...] = ()
    """Who has turned down this rematch, or an earlier offer of it."""
    paused_until: Millis | None = None
    orders: OrderBook = NO_ORDERS
    expires_at: Millis | None = None
    """Of a waiting table. It follows from the site's settings, so it is shown and never stored."""

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "playing")

    @property
    def resigned(self) -> tuple[int, ...]:
        return self.state.resigned if self.state else ()

    @property
    def is_rated(self) -> bool:
        """A tournament's game plays on unrated once a seat is resigned unplayed, or removed."""
        lost = (self.seats[seat] for seat in self.resigned)
        return self.setup.rated and not any(seat.unmoved or seat.removed for seat in lost)

    @property
    def to_act(self) -> int | None:
        return self.state.to_act if self.state and self.status == "playing" else None

    @property
    def bot_to_act(self) -> str | None:
        """The name of the house bot that must move, if it is not a player's move."""
        if (seat := self.to_act) is None or self.paused_until:
            return None
        if self.seats[seat].house_bot:
            return self.seats[seat].player.removeprefix(HOUSE)
        return STAND_IN if seat in self.resigned else None

    @property
    def ordered_move(self) -> Move | None:
        """The move that a standing order of the seat to act must make now."""
        if not self.orders.by_seat or self.paused_until:
            return None
        if (seat := self.to_act) is None or self.state is None:
            return None
        found = answer(self.state, self.orders.of(seat).standing)
        return found.move if found else None

    @property
    def is_covered(self) -> bool:
        """The seat to act gets no time, since an earlier expiry covers the rest of its turn."""
        if self.countdown is None or self.countdown.deadline != self.countdown.since:
            return False
        return self.to_act is not None and self.seats[self.to_act].missed_turn

    @property
    def awaited(self) -> str | None:
        """The player whom the game is waiting for. It waits for no one during a pause, or if the
        server is about to make the move."""
        if (seat := self.to_act) is None or self.paused_until:
            return None
        if self.bot_to_act or self.is_covered or self.ordered_move:
            return None
        return self.seats[seat].player

    def still_awaits(self, player: str, since: int, last_moves: Mapping[int, int]) -> bool:
        """Whether a wait that began at this move goes on. A turn that is half taken, say with a
        tile placed and nothing bought, still waits. `last_moves` has each seat's latest number."""
        others = (number for seat, number in last_moves.items() if seat != self.to_act)
        return self.awaited == player and all(number < since for number in others)

    def place_of(self, player: str | None) -> int | None:
        """The seat that a player has taken, or that is held for them."""
        for number, seat in enumerate(self.seats):
            if seat.player == player and not seat.declined:
                return number
        return None

    def seat_of(self, player: str | None) -> int | None:
        """The seat that a player has taken."""
        for number, seat in enumerate(self.seats):
            if seat.player == player and not seat.held:
                return number
        return None

    def declined_by(self, player: str | None) -> int | None:
        return next(
            (n for n, s in enumerate(self.seats) if s.declined and s.player == player), None
        )

    def free_place(self) -> int | None:
        """The first seat that anyone may take."""
        place = self.seats.index(FREE) if FREE in self.seats else len(self.seats)
        return place if place < self.seat_count else None

    def is_organiser(self, player: str | None) -> bool:
        return player is not None and player == self.setup.organiser

    def is_member(self, player: str | None) -> bool:
        """Whether this is one of a player's own games."""
        return self.seat_of(player) is not None or self.is_organiser(player)

    def takes_part_in_chat(self, player: str | None) -> bool:
        return (
            self.is_member(player)
            if self.setup.organiser_chats
            else self.seat_of(player) is not None
        )

    def timed_out(self, seat: int) -> bool:
        return self.seats[seat].timeouts >= TIMEOUTS_TO_RESIGN and seat in self.resigned

    def may_return(self, seat: int) -> bool:
        is_casual = not (self.setup.rated or self.setup.tournament)
        return self.status == "playing" and is_casual and self.timed_out(seat)

    def bank_of(self, seat: int) -> Millis:
        return millis(self.setup.bank_seconds or 0) - self.seats[seat].spent

    def seats_with(self, place: int, seat: Seat) -> tuple[Seat, ...]:
        """The seats, with this one in place of another, or after the last."""
        return (*self.seats[:place], seat, *self.seats[place + 1 :])

    def admits(self, player: str | None, invite: str | None = None) -> bool:
        """Whether someone may know of the game, and ask for a seat at it."""
        return (
            self.setup.invite is None
            or self.place_of(player) is not None
            or self.is_organiser(player)
            or (self.declined_by(player) is not None and player not in self.removed)
            or is_invite(invite, self.setup.invite)
        )

    def visible_to(self, player: str | None, invite: str | None = None) -> bool:
        if self.admits(player, invite) or player in self.setup.readers:
            return True
        invites = filter(None, (self.setup.invite, *self.setup.older_invites))
        return any(lets_watch(invite, each) for each in invites)

    def check_visible(self, player: str | None, invite: str | None = None) -> None:
        if not self.visible_to(player, invite):
            raise no_such_game()

    def own_seat(self, player: str, invite: str | None = None) -> int:
        """The player's seat. Refuses anyone who has none."""
        if (seat := self.seat_of(player)) is None:
            self.check_visible(player, invite)
            has_room = self.place_of(player) is not None or self.free_place() is not None
            may_join = has_room and self.admits(player, invite) and player not in self.removed
            advice = "; join it first" if self.status == "waiting" and may_join else ""
            raise Refusal("not_a_player", f"you have no seat in this game{advice}")
        return seat


def without_free_end(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    """Only a gap needs a `FREE` seat to stand for it."""
    last = max((place for place, seat in enumerate(seats) if seat != FREE), default=-1)
    return tuple(seats[: last + 1])


def to_watch(invite: str) -> str:
    """The code that shows a private game and gives no seat. The invite cannot be had from it."""
    return sha256(f"watch:{invite}".encode()).hexdigest()[: len(invite)]


def is_invite(given: str | None, invite: str) -> bool:
    return compare_digest((given or "").strip().encode(), invite.encode())


def lets_watch(given: str | None, invite: str) -> bool:
    return is_invite(given, invite) or is_invite(given, to_watch(invite))


def no_such_game() -> Refusal:
    """The same for a game that does not exist and for one that the caller may not know of."""
    return Refusal("game_not_found", "no game has this id; a private one also needs its invite")


class Stamped(NamedTuple):
    """The events of one change, with their place in the game's stream."""

    seq: int
    """That of the last."""
    at: Millis
    move_number: int
    by: By
    events: tuple[AnyEvent, ...]
    blockers: frozenset[str] = frozenset()
    """For a line of chat: those in the game who have blocked its author."""

    @property
    def after(self) -> int:
        """The `seq` of the last event before these."""
        return self.seq - len(self.events)

    def since(self, seq: int) -> "Stamped":
        return self._replace(events=self.events[max(0, seq - self.after) :])


class Change(NamedTuple):
    game: Game
    """The game afterwards."""
    events: tuple[AnyEvent, ...]
    """There are none if only standing orders have changed."""
    by: By
    move: Move | None = None
    mover: int | None = None

    @property
    def is_chat(self) -> bool:
        return isinstance(self.events[0], CHATS)

    def stamped(self) -> Stamped:
        game = self.game
        played = game.state.move_number if game.state else 0
        number = played - 1 if self.move else played
        return Stamped(game.seq, game.changed_at, number, self.by, self.events)

    def then(self, following: "Change") -> "Change":
        """This change and one that follows from it, as one."""
        return self._replace(game=following.game, events=self.events + following.events)


def changed(game: Game, now: Millis, events: Sequence[AnyEvent], by: By, **fields: Any) -> Change:
    after = game._replace(seq=game.seq + len(events), changed_at=now, **fields)
    return Change(after, tuple(events), by)
