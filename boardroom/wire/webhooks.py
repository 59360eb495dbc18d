"""Webhooks: how an operator sets one up, and what its receiver is sent."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal, TypeAlias
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from boardroom.wire.games import MAX_MOVE_SECONDS
from engine import Malformed
from engine.internal import Keyword, Whole

MAX_URL = 2000

GameTopic = Literal["game.started", "game.finished", "game.aborted"]
TournamentTopic = Literal["tournament.round_started", "tournament.finished", "tournament.cancelled"]
Topic = Literal["turn.started", GameTopic, "invitation.created", "report.created", TournamentTopic]
DeliveryOutcome = Literal["delivered", "failed", "given_up"]

_HOST = re.compile(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-f.]*:[0-9a-f:.]+")


def _url(text: str) -> str:
    """No error repeats the URL, since it may hold a password."""
    if len(url := text.strip()) > MAX_URL:
        raise Malformed(f"must be at most {MAX_URL} characters long")
    if " " in url or not url.isprintable():
        raise Malformed("must hold no spaces or invisible characters; write a space as %20")
    if not url.lower().startswith(("https://", "http://")):
        raise Malformed("must start with https:// or http://")
    try:
        parts = urlsplit(url)
        reachable = _HOST.fullmatch(parts.hostname or "") and parts.port != 0
    except ValueError:
        reachable = False
    if not reachable:
        raise Malformed("must name a host, and any port must be from 1 to 65535")
    return url


Url: TypeAlias = Annotated[str, AfterValidator(_url)]


@dataclass(frozen=True, slots=True)
class NewWebhook:
    """Where to send news, and of what."""

    url: Url
    """It is sent a POST for each event. Redirects are not followed."""
    events: Annotated[tuple[Keyword[Topic], ...], Field(min_length=1)]
    turn_delay_seconds: Annotated[Whole, Field(ge=0, le=MAX_MOVE_SECONDS)] | None = None
    """Tell of a turn only if it is still waiting after so long."""


@dataclass(frozen=True, slots=True)
class Webhook:
    """A URL that is sent news."""

    id: str
    url: str
    """With `***` in the place of any password."""
    events: tuple[Topic, ...]
    turn_delay_seconds: int
    created_at: datetime
    disabled: str | None = field(default=None, kw_only=True)
    """Why it is sent nothing: `gone` after an answer of 410, `failing` after three days of
    failures, or `key_revoked`. It is null while the webhook is in use."""
    failing_since: datetime | None = field(default=None, kw_only=True)
    """Every attempt since then has failed. It is null if the last one did not."""
    paused_until: datetime | None = field(default=None, kw_only=True)
    """Its receiver has asked, with `Retry-After`, to be sent nothing until then."""


@dataclass(frozen=True, slots=True)
class WebhookWithSecret(Webhook):
    """A new webhook."""

    secret: str = field(repr=False)
    """What its deliveries are signed with. It is shown only this once."""


@dataclass(frozen=True, slots=True)
class Webhooks:
    """Every webhook, oldest first."""

    items: tuple[Webhook, ...]


@dataclass(frozen=True, slots=True)
class Delivery:
    """One attempt to deliver an event."""

    id: str
    """Its `webhook-id`, which every attempt at that event shares."""
    type: Topic
    attempt: int
    """From 1."""
    at: datetime
    outcome: DeliveryOutcome
    """One that `failed` will be tried again."""
    status: int | None
    """That of the receiver's answer, if there was one."""
    error: str | None
    """Why it was not delivered."""


@dataclass(frozen=True, slots=True)
class Deliveries:
    """A webhook's latest attempts, newest first."""

    items: tuple[Delivery, ...]


@dataclass(frozen=True, slots=True)
class AboutGame:
    """The game that has changed."""

    game: str


@dataclass(frozen=True, slots=True)
class AboutInvitation(AboutGame):
    """Who is wanted, and in which game."""

    player: str
    subject: str | None
    """The player's outside identity, if they have one."""


@dataclass(frozen=True, slots=True)
class AboutTurn(AboutInvitation):
    """Who must move, and in which game."""

    move_number: int
    """That of the move which is awaited."""


@dataclass(frozen=True, slots=True)
class AboutReport:
    """The report's id, the player whom it is about, and its game if it names one."""

    report: str
    player: str
    game: str | None


@dataclass(frozen=True, slots=True)
class AboutTournament:
    """The tournament that has changed."""

    tournament: str
    round: int
    """The number of its latest round; 0 if it never started."""


@dataclass(frozen=True, slots=True)
class TurnNews:
    """A decision has passed to a player."""

    type: Literal["turn.started"]
    timestamp: datetime
    data: AboutTurn


@dataclass(frozen=True, slots=True)
class GameNews:
    """A game has started or ended."""

    type: GameTopic
    timestamp: datetime
    data: AboutGame


@dataclass(frozen=True, slots=True)
class InvitationNews:
    """A seat is held for a player."""

    type: Literal["invitation.created"]
    timestamp: datetime
    data: AboutInvitation


@dataclass(frozen=True, slots=True)
class ReportNews:
    """A player has been reported."""

    type: Literal["report.created"]
    timestamp: datetime
    data: AboutReport


@dataclass(frozen=True, slots=True)
class TournamentNews:
    """A tournament has begun a round, or is over."""

    type: TournamentTopic
    timestamp: datetime
    data: AboutTournament


News: TypeAlias = TurnNews | GameNews | InvitationNews | ReportNews | TournamentNews
"""A webhook's body. Its `timestamp` is that of the event, not of the attempt."""
