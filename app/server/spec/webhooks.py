"""The requests that the server makes of an operator's URL, for the OpenAPI document."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Webhook:
    name: str
    """The body's `type`, such as `turn.started`."""
    description: str
    body: type
    """A wire type for the whole body."""
    example: Callable[[], object]


WEBHOOKS: tuple[Webhook, ...] = ()

SIGNATURE_HEADERS = {
    "webhook-id": "The same in every attempt at one delivery, so that a repeat can be dropped.",
    "webhook-timestamp": "When this attempt was made, in seconds since 1970.",
    "webhook-signature": "`v1,` and the base64 of an HMAC-SHA256 of the id, the timestamp and the"
    " body, joined by dots, as [Standard Webhooks](https://www.standardwebhooks.com) specifies.",
}
