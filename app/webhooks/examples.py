"""Examples for the API's docs."""

from dataclasses import asdict

from app.games.examples import GAME_ID, NOW
from app.players.examples import ADA
from app.runtime.clock import as_datetime
from app.tournaments.examples import TOURNAMENT_ID
from app.webhooks.news import Occurrence
from boardroom.wire import webhooks as wire

_URL = "https://bridge.example.com/boardroom"
_WEBHOOK = wire.Webhook("5d41c0de9b2a7f30", _URL, ("turn.started",), 300, as_datetime(NOW))

NEW_WEBHOOK = {"url": _URL, "events": ["turn.started"], "turn_delay_seconds": 300}


def with_secret() -> wire.WebhookWithSecret:
    return wire.WebhookWithSecret(**asdict(_WEBHOOK), secret="whsec_" + "A" * 43 + "=")


def webhook() -> wire.Webhook:
    return _WEBHOOK


def webhooks() -> wire.Webhooks:
    return wire.Webhooks((_WEBHOOK,))


def deliveries() -> wire.Deliveries:
    id, at = "msg_" + "0123456789abcdef" * 2, as_datetime(NOW)
    return wire.Deliveries(
        (wire.Delivery(id, "turn.started", 1, at, "failed", 502, "it answered 502"),)
    )


def news(topic: wire.Topic) -> wire.News:
    facts = {"game": GAME_ID, "player": ADA.id, "move_number": 12, "report": "1886" + "0" * 20}
    facts |= {"tournament": TOURNAMENT_ID, "round": 1}
    return Occurrence(topic, NOW, facts).news("discord:123")
