"""Setting up webhooks, and seeing how they are doing."""

import re
import secrets
from typing import Any

from app.players.auth import Admin
from app.runtime.clock import as_datetime, millis, now
from app.webhooks.signing import new_secret
from app.webhooks.store import Attempt, Receiver, WebhookStore
from boardroom.wire import webhooks as wire
from boardroom.wire.problems import Refusal

MOST_WEBHOOKS = 20
"""Each adds a row to the commit of every event that it is told of."""

_ID = re.compile("[0-9a-f]{16}")
_PASSWORD = re.compile(r"^(\w+://[^:/?#]*:)[^/?#]*@")


class WebhookService:
    def __init__(self, store: WebhookStore) -> None:
        self._store = store

    async def create(self, admin: Admin, request: wire.NewWebhook) -> wire.WebhookWithSecret:
        events, delay = tuple(dict.fromkeys(request.events)), request.turn_delay_seconds or 0
        if delay and "turn.started" not in events:
            raise Refusal.invalid("turn_delay_seconds", "needs `turn.started` among the events")
        new = Receiver(
            secrets.token_hex(8), request.url, new_secret(), events, millis(delay), now()
        )
        if not await self._store.add(new, MOST_WEBHOOKS, admin.act("create_webhook", new.id)):
            detail = f"a site may have {MOST_WEBHOOKS} webhooks; delete one first"
            raise Refusal("too_many_webhooks", detail)
        return wire.WebhookWithSecret(**_fields(new), secret=new.secret)

    async def all(self) -> wire.Webhooks:
        return wire.Webhooks(tuple(wire.Webhook(**_fields(r)) for r in await self._store.all()))

    async def enable(self, admin: Admin, webhook_id: str) -> wire.Webhook:
        act = admin.act("enable_webhook", webhook_id)
        if _ID.fullmatch(webhook_id) and (enabled := await self._store.enable(act)):
            return wire.Webhook(**_fields(enabled))
        raise _no_such_webhook()

    async def delete(self, admin: Admin, webhook_id: str) -> None:
        act = admin.act("delete_webhook", webhook_id)
        if not (_ID.fullmatch(webhook_id) and await self._store.remove(act)):
            raise _no_such_webhook()

    async def deliveries(self, webhook_id: str) -> wire.Deliveries:
        if not (_ID.fullmatch(webhook_id) and await self._store.find(webhook_id)):
            raise _no_such_webhook()
        return wire.Deliveries(tuple(map(_delivery, await self._store.attempts(webhook_id))))


def _no_such_webhook() -> Refusal:
    return Refusal("webhook_not_found", "no webhook has this id; GET /v1/admin/webhooks lists them")


def _fields(receiver: Receiver) -> dict[str, Any]:
    since, until = receiver.failing_since, receiver.paused_until
    return {
        "id": receiver.id,
        "url": _PASSWORD.sub(r"\1***@", receiver.url),
        "events": receiver.events,
        "turn_delay_seconds": receiver.turn_delay // 1000,
        "created_at": as_datetime(receiver.created_at),
        "disabled": receiver.disabled,
        "failing_since": as_datetime(since) if since else None,
        "paused_until": as_datetime(until) if until and until > now() else None,
    }


def _delivery(made: Attempt) -> wire.Delivery:
    at = as_datetime(made.at)
    return wire.Delivery(
        made.id, made.type, made.attempt, at, made.outcome, made.status, made.error
    )
