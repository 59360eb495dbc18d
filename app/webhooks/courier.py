"""The jobs that deliver notifications to webhooks."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from random import random
from weakref import WeakValueDictionary

from app.games.loader import GameLoader
from app.games.store.changes import ChangeStore
from app.jobs.backoff import with_jitter
from app.jobs.runner import Work
from app.jobs.store import Claim, Retry
from app.runtime import clock, metrics
from app.runtime.clock import Millis
from app.runtime.damage import Damaged, reading
from app.webhooks.attempt_log import AttemptLog
from app.webhooks.backoff import GIVE_UP_AFTER, asked_to_wait_until, next_attempt
from app.webhooks.news import Occurrence
from app.webhooks.sender import Reply, Sender
from app.webhooks.store import DELIVER, Attempt, Receiver, WebhookStore
from app.webhooks.waiting_turns import without_turns_taken
from boardroom.wire.webhooks import DeliveryOutcome
from engine import to_json

log = logging.getLogger(__name__)

REQUESTS_AT_ONCE = 50
"""From one replica to one webhook."""

_GONE = 410


@dataclass
class _Queue:
    """One webhook's deliveries in this replica. What one answer says holds for those that wait."""

    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(REQUESTS_AT_ONCE))
    paused_until: Millis = 0
    is_disabled: bool = False


class Courier:
    at_once = 10 * REQUESTS_AT_ONCE
    """Most wait for a connection. On a busy replica, claiming takes as long as several requests."""

    def __init__(
        self,
        store: WebhookStore,
        loader: GameLoader,
        past: ChangeStore,
        sender: Sender,
        log: AttemptLog,
    ) -> None:
        self._store, self._sender, self._log = store, sender, log
        self._loader, self._past = loader, past
        self._queues = WeakValueDictionary[str, _Queue]()

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        webhook_id = claims[0].kind.removeprefix(f"{DELIVER}:")
        queue = self._queues.setdefault(webhook_id, _Queue())
        was_disabled = queue.is_disabled
        receiver = await self._store.find(webhook_id)
        if receiver is None or receiver.disabled:
            queue.is_disabled = True
            return [_drop() for _ in claims]
        if was_disabled:  # It has been enabled again.
            queue.is_disabled = False
        queue.paused_until = max(queue.paused_until, receiver.paused_until or 0)
        told = _occurrences(claims)
        if receiver.turn_delay:
            told = await without_turns_taken(told, self._loader, self._past)
        subjects = await self._store.subjects({o.addressee for o in told.values() if o.addressee})
        return [
            self._deliver(receiver, queue, claim, occurrence, subjects.get(occurrence.addressee))
            if (occurrence := told.get(claim))
            else _drop()
            for claim in claims
        ]

    async def _deliver(
        self,
        receiver: Receiver,
        queue: _Queue,
        claim: Claim,
        occurrence: Occurrence,
        subject: str | None,
    ) -> Retry | None:
        async with queue.slots:
            if queue.is_disabled:
                return None
            if (now := clock.now()) < queue.paused_until:
                return Retry(with_jitter(now, queue.paused_until, random()), counts=False)
            id, body = _id_of(claim), to_json(occurrence.news(subject))
            reply = await self._sender.send(receiver, id, body)
            now, due_since = clock.now(), occurrence.at + receiver.delay_of(occurrence.type)
            outcome: DeliveryOutcome
            if reply.error is None:
                outcome, again = "delivered", None
                metrics.webhook_lateness.observe((now - due_since) / 1000)
            else:
                again = next_attempt(due_since, claim.tries, now, random())
                again = await self._after_failure(receiver, queue, reply, again)
                outcome = "failed" if again else "given_up"
        attempt = Attempt(now, id, occurrence.type, claim.tries, outcome, reply.status, reply.error)
        self._log.add(receiver.id, attempt)
        return Retry(again) if again else None

    async def _after_failure(
        self, receiver: Receiver, queue: _Queue, reply: Reply, again: Millis | None
    ) -> Millis | None:
        """Disable or pause the webhook if the failure calls for that, and say when to try again."""
        now = clock.now()
        if reply.status == _GONE:
            await self._disable(receiver, queue, "gone")
            return None
        if again is None and now - (receiver.failing_since or now) >= GIVE_UP_AFTER:
            await self._disable(receiver, queue, "failing")
            return None
        until = asked_to_wait_until(reply.retry_after, now)
        if until and until > queue.paused_until:
            queue.paused_until = until + 500  # So that answers which come together need one write.
            await self._store.pause(receiver.id, queue.paused_until)
        return again and max(again, with_jitter(now, queue.paused_until, random()))

    async def _disable(self, receiver: Receiver, queue: _Queue, cause: str) -> None:
        if await self._store.disable(receiver.id, cause):
            facts = {"webhook": receiver.id, "cause": cause}
            log.warning("a webhook was disabled", extra={"facts": facts})
        queue.is_disabled = True


def _occurrences(claims: Sequence[Claim]) -> dict[Claim, Occurrence]:
    """A job that cannot be read is left out."""
    found = {}
    for claim in claims:
        with suppress(Damaged), reading("job", f"{claim.kind} {claim.key}"):
            found[claim] = Occurrence.load(claim.data)
    return found


def _id_of(claim: Claim) -> str:
    """It follows from the job, so every attempt on every replica has the same."""
    return "msg_" + blake2b(f"{claim.kind} {claim.key}".encode(), digest_size=16).hexdigest()


async def _drop() -> None:
    pass
