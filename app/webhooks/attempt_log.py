"""Telling the operator how deliveries went. A crash loses the last second of this, and no more."""

import logging
from collections import defaultdict

from app.runtime import metrics
from app.webhooks.store import Attempt, WebhookStore

SAVE_SECONDS = 1

log = logging.getLogger(__name__)


class AttemptLog:
    def __init__(self, store: WebhookStore) -> None:
        self._store = store
        self._unsaved = defaultdict[str, list[Attempt]](list)

    def add(self, webhook_id: str, attempt: Attempt) -> None:
        self._unsaved[webhook_id].append(attempt)
        metrics.webhook_attempts.labels(attempt.outcome).inc()
        if attempt.outcome == "given_up":
            facts = {"webhook": webhook_id, "delivery": attempt.id, "cause": attempt.error}
            log.warning("a delivery was given up", extra={"facts": facts})

    async def save(self) -> None:
        for webhook_id in list(self._unsaved):
            await self._store.add_attempts(webhook_id, self._unsaved.pop(webhook_id))
