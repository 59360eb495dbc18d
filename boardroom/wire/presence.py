"""Who is connected, and which invitations the bots among them take."""

from dataclasses import dataclass, field, replace
from typing import Annotated, TypeAlias

from pydantic import Field

from boardroom.wire.game_requests import SeatCount
from boardroom.wire.games import MAX_COUNT, MAX_MOVE_SECONDS
from boardroom.wire.players import Profile
from engine import Malformed
from engine.internal import MAX_PLAYERS, MIN_PLAYERS, Whole, ruleset

_MoveSeconds: TypeAlias = Annotated[Whole, Field(ge=1, le=MAX_MOVE_SECONDS)]


@dataclass(frozen=True, slots=True)
class SeatPresence:
    """Whether a seat's player is there."""

    seat: int
    online: bool
    """During a socket or a request, and for 15 seconds after. A house bot always is."""


@dataclass(frozen=True, slots=True)
class Presence:
    """Who at a table is connected."""

    seats: tuple[SeatPresence, ...]
    """The seats that are taken, in order."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """The invitations that a bot takes. A game must have a clock, and be within these bounds."""

    min_move_seconds: _MoveSeconds = 5
    max_move_seconds: _MoveSeconds = 3600
    max_bank_seconds: Annotated[Whole, Field(ge=0, le=MAX_MOVE_SECONDS)] = 3600
    min_seats: SeatCount = MIN_PLAYERS
    max_seats: SeatCount = MAX_PLAYERS
    rulesets: tuple[str, ...] | None = None
    """The ids of the rulesets that it plays, or null for all."""
    games_per_host: Annotated[Whole, Field(ge=1, le=MAX_COUNT)] | None = None
    """How many unfinished games it will have with one host, or null if it has not said."""


def checked_terms(terms: Terms) -> Terms:
    """The same terms with each ruleset as its id. Raises `Malformed` if no game could meet them."""
    for name in ("move_seconds", "seats"):
        least, most = getattr(terms, f"min_{name}"), getattr(terms, f"max_{name}")
        if least > most:
            raise Malformed(f"is {least}, which is over max_{name}, {most}", f"min_{name}")
    if terms.rulesets is None:
        return terms
    if not terms.rulesets or isinstance(terms.rulesets, str):
        raise Malformed("must be a list of one ruleset or more", "rulesets")
    return replace(terms, rulesets=tuple({ruleset(each).id: None for each in terms.rulesets}))


@dataclass(frozen=True, slots=True)
class OnlineBot(Profile):
    """A bot that can be invited."""

    terms: Terms | None = field(default=None, kw_only=True)
    """Null if it has stated none."""


@dataclass(frozen=True, slots=True)
class OnlineBots:
    """Players of kind `bot` who are connected, and take invitations."""

    items: tuple[OnlineBot, ...]
    next_cursor: str | None
