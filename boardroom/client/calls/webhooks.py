"""Webhooks. The client's token is a service key."""

from collections.abc import Sequence

from boardroom.client.calls.base import Calls, segment
from boardroom.wire import webhooks

_PATH = "/v1/admin/webhooks"


class WebhookCalls(Calls):
    async def create_webhook(
        self, url: str, events: Sequence[webhooks.Topic], *, turn_delay_seconds: int | None = None
    ) -> webhooks.WebhookWithSecret:
        """The answer has the `secret` that signs its deliveries, which is never shown again."""
        body = {"url": url, "events": events, "turn_delay_seconds": turn_delay_seconds}
        return await self._call(webhooks.WebhookWithSecret, "POST", _PATH, body=body)

    async def list_webhooks(self) -> tuple[webhooks.Webhook, ...]:
        return (await self._call(webhooks.Webhooks, "GET", _PATH)).items

    async def enable_webhook(self, webhook_id: str) -> webhooks.Webhook:
        """Have a disabled webhook sent events again. It then belongs to this client's key."""
        path = f"{_PATH}/{segment(webhook_id)}/enable"
        return await self._call(webhooks.Webhook, "POST", path, repeatable=True)

    async def delete_webhook(self, webhook_id: str) -> None:
        await self._call_no_content("DELETE", f"{_PATH}/{segment(webhook_id)}")

    async def list_deliveries(self, webhook_id: str) -> tuple[webhooks.Delivery, ...]:
        """The latest attempts, newest first."""
        path = f"{_PATH}/{segment(webhook_id)}/deliveries"
        return (await self._call(webhooks.Deliveries, "GET", path)).items
