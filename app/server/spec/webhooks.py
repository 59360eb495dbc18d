"""The requests that the server makes of an operator's URL, for the OpenAPI document."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from app.webhooks import examples
from boardroom.wire.webhooks import Topic


@dataclass(frozen=True)
class Webhook:
    name: str
    """The body's `type`, such as `turn.started`."""
    description: str
    body: type
    """A wire type for the whole body."""
    example: Callable[[], object]


_DESCRIPTIONS: dict[Topic, str] = {
    "turn.started": "A player has a new turn, or a decision that has come from another seat."
    " House bots' turns are not told.",
    "game.started": "A game has started.",
    "game.finished": "A game has its result.",
    "game.aborted": "A game has ended with no result, whether or not it had started.",
    "invitation.created": "A seat is held for a player, by an invitation or a rematch.",
    "report.created": "A player has been reported. `GET /v1/admin/reports` has the rest.",
    "tournament.round_started": "Every game of a tournament's next round has started.",
    "tournament.finished": "A tournament has its result.",
    "tournament.cancelled": "A tournament has ended with no result, whether or not it had started.",
}

WEBHOOKS = tuple(
    Webhook(topic, description, type(examples.news(topic)), partial(examples.news, topic))
    for topic, description in _DESCRIPTIONS.items()
)

SIGNATURE_HEADERS = {
    "webhook-id": "The same in every attempt at one delivery, so that a repeat can be dropped.",
    "webhook-timestamp": "When this attempt was made, in seconds since 1970.",
    "webhook-signature": "`v1,` and the base64 of an HMAC-SHA256 of the id, the timestamp and the"
    " body, joined by dots, as [Standard Webhooks](https://www.standardwebhooks.com) specifies.",
}
