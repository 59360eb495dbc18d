"""Tournaments: what an organiser sends, and what anyone is shown."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from boardroom.wire.game_requests import PlayerId, SeatCount
from boardroom.wire.games import MAX_MOVE_SECONDS, Clock, Opponents, Visibility
from boardroom.wire.players import UNCHANGED, Player
from boardroom.wire.text import Description, Reason, Title
from engine import Malformed, Options
from engine.internal import DEFAULT_RULESET, Keyword, OptionOverrides, RulesetId, Whole

MAX_ENTRANTS = 1000
MAX_ROUNDS = 50
DEFAULT_BREAK_SECONDS = 60

TournamentStatus = Literal["open", "playing", "finished", "cancelled"]
Pairing = Literal["mixed", "swiss"]
EntryStatus = Literal["entered", "withdrawn", "no_show", "removed"]
CancelReason = Literal["organiser", "too_few_entrants", "organiser_gone", "expired", "operator"]


def _moment(text: object) -> datetime:
    with suppress(ValueError, OverflowError):
        if isinstance(text, str) and (read := datetime.fromisoformat(text.strip().upper())).tzinfo:
            return read.astimezone(UTC)
    raise Malformed("must be a time with its zone, such as 2030-01-31T19:00:00+01:00")


def _points(points: float) -> float:
    if not points or round(points, 2) != points:
        raise Malformed("must not be 0, and may have two decimals at most")
    return points


Moment: TypeAlias = Annotated[datetime, BeforeValidator(_moment)]
Seconds: TypeAlias = Annotated[Whole, Field(ge=0, le=MAX_MOVE_SECONDS)]


@dataclass(frozen=True, slots=True)
class NewTournamentTable:
    """What every game of a tournament is to be like."""

    seats: SeatCount
    """The most at one table."""
    clock: Clock
    ruleset: RulesetId = DEFAULT_RULESET
    options: OptionOverrides = field(default_factory=OptionOverrides)
    """Any but `teams`."""
    bank_seconds: Seconds | None = None
    rated: StrictBool = False
    """For accounts only. The tournament must be public, with the ruleset's own options."""


@dataclass(frozen=True, slots=True)
class NewTournament:
    """A tournament to create. Its creator is its organiser, and may enter it too."""

    name: Title
    rounds: Annotated[Whole, Field(ge=1, le=MAX_ROUNDS)]
    """Not counting the final."""
    table: NewTournamentTable
    pairing: Keyword[Pairing] = "mixed"
    """`mixed` gives as few repeated opponents as can be. `swiss` seats those who are near in points
    together, and then avoids repeats."""
    final: StrictBool = False
    """The best entrants who have not withdrawn fill one more table."""
    break_seconds: Seconds | None = DEFAULT_BREAK_SECONDS
    """From a round's last game to the next round. With null, the organiser starts each round."""
    starts_at: Moment | None = None
    """When it starts by itself. Without it, the organiser starts it."""
    description: Description | None = None
    visibility: Keyword[Visibility] = "public"
    open_to: Keyword[Opponents] = "any"
    max_entrants: Annotated[Whole, Field(ge=2, le=MAX_ENTRANTS)] = MAX_ENTRANTS


@dataclass(frozen=True, slots=True)
class TournamentUpdate:
    """What to change. A field that is left out stays as it is."""

    name: Title | None = None
    description: Description | None = field(default_factory=lambda: UNCHANGED)
    """Null or blank removes it."""
    starts_at: Moment | None = field(default_factory=lambda: UNCHANGED)
    """Only before the start. With null, the organiser starts it."""


@dataclass(frozen=True, slots=True)
class NewRound:
    """The round to start now."""

    number: Annotated[Whole, Field(ge=1, le=MAX_ROUNDS + 1)]
    """That of the next round, so that asking twice cannot start two."""
    tables: Annotated[tuple[tuple[PlayerId, ...], ...], Field(max_length=MAX_ENTRANTS)] | None = (
        None
    )
    """In place of the pairing: the ids at each table, by seat. They must seat everyone once. At two
    seats, an odd entrant is listed alone, and has the bye."""


@dataclass(frozen=True, slots=True)
class NewAdjustment:
    """Points to give to an entrant or, if negative, to take away."""

    player: PlayerId
    points: Annotated[float, Field(strict=True, ge=-1000, le=1000), AfterValidator(_points)]
    reason: Reason
    """Everyone who can see the tournament sees it."""


@dataclass(frozen=True, slots=True)
class TournamentAbort:
    """How an operator or a moderator stops a tournament."""

    erase: StrictBool = False
    """Also erase its name, its description and its adjustments' reasons. For a tournament that has
    finished, only that is done."""


@dataclass(frozen=True, slots=True)
class TournamentTable:
    """What every game of a tournament is like."""

    seats: int
    """The most at one table."""
    clock: Clock
    ruleset: str
    options: Options
    """All the values in force."""
    bank_seconds: int | None
    rated: bool


@dataclass(frozen=True, slots=True)
class Participation:
    """The caller's part in a tournament."""

    status: EntryStatus
    """A `no_show` was withdrawn because their seat was resigned before its first move."""
    game: str | None
    """Their game in the latest round, if they had one."""
    bye: bool
    """They had the bye in the latest round."""


@dataclass(frozen=True, slots=True)
class TournamentSummary:
    """A tournament in a list."""

    id: str
    name: str
    """The organiser's own text, so escape it wherever it is shown."""
    status: TournamentStatus
    organiser: Player
    visibility: Visibility
    open_to: Opponents
    max_entrants: int
    rounds: int
    """Not counting the final."""
    pairing: Pairing
    final: bool
    break_seconds: int | None
    table: TournamentTable
    created_at: datetime
    starts_at: datetime | None
    entrant_count: int
    """Those who would be seated in the next round."""
    round: int
    """The number of the latest round whose games all exist; 0 before the first."""
    games_left: int
    """The games that must end before the next round can start."""
    next_round_at: datetime | None
    """When the next round starts by itself, if that is known yet."""
    cancel_reason: CancelReason | None
    you: Participation | None
    """Null unless the caller has entered at some time."""
    version: int
    """It grows with each entry, round, result and adjustment."""


@dataclass(frozen=True, slots=True)
class Adjustment:
    """Points that the organiser has given or taken."""

    player: Player
    points: float
    reason: str | None
    """The organiser's own text. Null once it is erased."""
    at: datetime


@dataclass(frozen=True, slots=True)
class Tournament(TournamentSummary):
    """A tournament, as the caller may see it."""

    description: str | None
    """The organiser's own text, which may have several lines."""
    invite: str | None
    """For the organiser and the entrants of a private tournament to pass on. It shows the
    tournament and its games, and lets its holder enter."""
    watch_invite: str | None
    """Given in the place of `invite`, it shows the same, but lets no one enter."""
    adjustments: tuple[Adjustment, ...]
    """Oldest first."""


@dataclass(frozen=True, slots=True)
class TournamentPage:
    """Tournaments, newest first."""

    items: tuple[TournamentSummary, ...]
    next_cursor: str | None


@dataclass(frozen=True, slots=True)
class RoundTable:
    """One game of a round."""

    game: str
    players: tuple[str, ...]
    """Their ids, by seat."""
    status: Literal["playing", "finished", "aborted"]
    ranks: tuple[int, ...] | None
    """By seat, once the game has finished."""
    points: tuple[float, ...] | None
    """The same. A final gives none."""


@dataclass(frozen=True, slots=True)
class Round:
    """Games that started together."""

    number: int
    final: bool
    tables: tuple[RoundTable, ...]
    byes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rounds:
    """The rounds that have begun, in order."""

    items: tuple[Round, ...]
    players: tuple[Player, ...]
    """Everyone whose id is in them."""


@dataclass(frozen=True, slots=True)
class EntrantStanding:
    """Where one entrant stands. The final counts only in `rank` and `final_rank`."""

    rank: int
    """1 is best. Entrants whom nothing tells apart share a rank."""
    player: Player
    points: float
    """With byes and adjustments."""
    wins: int
    games: int
    """Those that have finished. A bye is neither a game nor a win."""
    cash_share: float
    """The mean, over their games, of their cash divided by their table's mean. 0 with no game."""
    withdrawn: bool
    """They will not be seated again, for whatever cause."""
    removed: bool
    """They were removed, banned or deleted, and so rank below all others."""
    final_rank: int | None
    """Their rank in the final, once that has finished."""


@dataclass(frozen=True, slots=True)
class StandingsPage:
    """Entrants, best first."""

    items: tuple[EntrantStanding, ...]
    next_cursor: str | None
    you: EntrantStanding | None
    """The caller's own, whichever page it is on."""
