"""Webhooks, for a service key alone."""

from fastapi import Response

from app.http.body import Body
from app.http.responses import answer, secret
from app.http.routing import NO_CONTENT, Answer, Routes, Service
from app.players.auth import Operator
from app.webhooks import examples
from app.webhooks.service import WebhookService
from boardroom.wire import webhooks as wire

routes = Routes("admin webhooks", "Having news sent to a backend of your own.", "/v1/admin")


@routes.post(
    "/webhooks",
    "createWebhook",
    Answer(wire.WebhookWithSecret, examples.with_secret, status=201),
    problems=["too_many_webhooks"],
    example=examples.NEW_WEBHOOK,
)
async def add_a_webhook(
    webhooks: Service[WebhookService], admin: Operator, request: Body[wire.NewWebhook]
) -> Response:
    """From now on, each of these events is sent to the URL at least once, in no fixed order."""
    return secret(await webhooks.create(admin, request), 201)


@routes.get("/webhooks", "listWebhooks", Answer(wire.Webhooks, examples.webhooks))
async def list_the_webhooks(webhooks: Service[WebhookService], _: Operator) -> Response:
    """Without their secrets."""
    return answer(await webhooks.all())


@routes.post(
    "/webhooks/{webhook_id}/enable",
    "enableWebhook",
    Answer(wire.Webhook, examples.webhook),
    problems=["webhook_not_found"],
)
async def enable_a_webhook(
    webhook_id: str, webhooks: Service[WebhookService], admin: Operator
) -> Response:
    """Send it events again, from now on. It becomes this key's, even if it was not disabled."""
    return answer(await webhooks.enable(admin, webhook_id))


@routes.delete(
    "/webhooks/{webhook_id}", "deleteWebhook", NO_CONTENT, problems=["webhook_not_found"]
)
async def delete_a_webhook(
    webhook_id: str, webhooks: Service[WebhookService], admin: Operator
) -> Response:
    """Whatever has yet to be delivered to it is dropped."""
    await webhooks.delete(admin, webhook_id)
    return Response(status_code=204)


@routes.get(
    "/webhooks/{webhook_id}/deliveries",
    "listDeliveries",
    Answer(wire.Deliveries, examples.deliveries),
    problems=["webhook_not_found"],
)
async def list_recent_deliveries(
    webhook_id: str, webhooks: Service[WebhookService], _: Operator
) -> Response:
    """The last 100 attempts, with the cause of each failure. One shows about a second after it."""
    return answer(await webhooks.deliveries(webhook_id))
