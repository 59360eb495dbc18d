"""A tournament, its entrants and its rounds. All are immutable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import engine
from app.games.game import is_invite, lets_watch
from app.games.tournament_games import Finish
from app.players.profiles import Person
from app.runtime.clock import Millis
from boardroom.wire.games import Opponents, Visibility
from boardroom.wire.problems import Refusal
from boardroom.wire.tournaments import CancelReason, EntryStatus, Pairing, TournamentStatus

ERASED_NAME = "Unnamed tournament"


@dataclass(frozen=True, slots=True)
class Setup:
    """What is settled when a tournament is created. It is stored as JSON, so a new field needs a
    default."""

    created_at: Millis
    rounds: int
    """Not counting the final."""
    pairing: Pairing
    final: bool
    open_to: Opponents
    max_entrants: int
    seats: int
    ruleset: str
    options: Mapping[str, str]
    move_seconds: int
    bank_seconds: int | None
    rated: bool
    invite: str | None = field(repr=False)
    request_digest: str | None

    @property
    def rules(self) -> engine.Rules:
        return engine.RULESETS[self.ruleset].with_options(**self.options)

    @property
    def visibility(self) -> Visibility:
        return "private" if self.invite else "public"


class Entrant(NamedTuple):
    person: Person
    status: EntryStatus
    entered_at: Millis = 0
    called: int = 0
    """The last round that they were called to."""

    @property
    def id(self) -> str:
        return self.person.player.id

    @property
    def is_removed(self) -> bool:
        """By the organiser, by a ban or by deletion."""
        return self.status == "removed" or self.person.gone

    @property
    def is_ready(self) -> bool:
        """Whether they would be called to the next round."""
        return self.status == "entered" and not self.person.gone


class Tournament(NamedTuple):
    """A round begins in three steps, each of which is safe to repeat. It is called, which settles
    who plays in it. Then it is paired, and then its games are started."""

    id: str
    setup: Setup
    organiser: Person
    name: str
    description: str | None
    changed_at: Millis
    starts_at: Millis | None
    break_seconds: int | None
    status: TournamentStatus = "open"
    cancel_reason: CancelReason | None = None
    version: int = 1
    called: int = 0
    """The last round that has been called."""
    called_at: Millis | None = None
    round: int = 0
    """The last round whose games all exist."""
    break_since: Millis | None = None
    """When that round's last game was counted, unless another round has been called since."""
    # These two are counted whenever it is read:
    entrant_count: int = 0
    """Those who are ready."""
    games_left: int = 0

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def is_seating(self) -> bool:
        """A round has been called, and some of its games may not exist yet."""
        return self.status == "playing" and self.called > self.round

    def is_final(self, number: int) -> bool:
        return number > self.setup.rounds

    def is_organiser(self, player: str | None) -> bool:
        return player == self.organiser.player.id

    def is_member(self, player: str | None, status: EntryStatus | None) -> bool:
        """`status` is that of the player's entry, if they have one."""
        return self.is_organiser(player) or status not in (None, "removed")

    def admits(self, player: str, status: EntryStatus | None, invite: str | None) -> bool:
        """Whether someone may ask to enter."""
        own = self.setup.invite
        return own is None or self.is_member(player, status) or is_invite(invite, own)

    def check_visible(
        self, player: str | None, status: EntryStatus | None, invite: str | None
    ) -> None:
        own = self.setup.invite
        if not (own is None or self.is_member(player, status) or lets_watch(invite, own)):
            raise no_such_tournament()


def no_such_tournament() -> Refusal:
    """The same for one that does not exist and for one that the caller may not know of."""
    detail = "no tournament has this id; a private one also needs its invite"
    return Refusal("tournament_not_found", detail)


class Table(NamedTuple):
    game: str
    players: tuple[str, ...]
    """By seat."""
    is_over: bool = False
    finishes: tuple[Finish, ...] = ()
    """By seat. It is empty unless the game has a result."""


class Round(NamedTuple):
    number: int
    is_final: bool
    tables: tuple[Table, ...]
    byes: tuple[str, ...] = ()


class Adjustment(NamedTuple):
    person: Person
    points: int
    """In hundredths."""
    reason: str | None
    at: Millis
