"""The jobs that deliver notifications to webhooks."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from app.games.loader import GameLoader
from app.games.store.changes import ChangeStore
from app.jobs.runner import Work
from app.jobs.store import Claim, Retry
from app.runtime import clock, metrics
from app.webhooks.attempt_log import AttemptLog
from app.webhooks.backoff import next_attempt
from app.webhooks.news import Occurrence
from app.webhooks.sender import REQUESTS_AT_ONCE, Sender
from app.webhooks.store import DELIVER, Attempt, Receiver, WebhookStore
from app.webhooks.waiting_turns import without_turns_taken
from boardroom.wire.webhooks import DeliveryOutcome
from engine import to_json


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

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        receiver = await self._store.find(claims[0].kind.removeprefix(f"{DELIVER}:"))
        if receiver is None or receiver.disabled:
            return [_drop() for _ in claims]
        told = {claim: Occurrence.load(claim.data) for claim in claims}
        if receiver.turn_delay:
            told = await without_turns_taken(told, self._loader, self._past)
        subjects = await self._store.subjects({o.addressee for o in told.values() if o.addressee})
        return [
            self._deliver(receiver, claim, occurrence, subjects.get(occurrence.addressee))
            if (occurrence := told.get(claim))
            else _drop()
            for claim in claims
        ]

    async def _deliver(
        self, receiver: Receiver, claim: Claim, occurrence: Occurrence, subject: str | None
    ) -> Retry | None:
        delivery_id = _id_of(claim)
        reply = await self._sender.send(receiver, delivery_id, to_json(occurrence.news(subject)))
        now, due_since = clock.now(), occurrence.at + receiver.delay_of(occurrence.type)
        outcome: DeliveryOutcome
        if reply.error is None:
            outcome, again = "delivered", None
            metrics.webhook_lateness.observe((now - due_since) / 1000)
        else:
            again = next_attempt(due_since, claim.tries, now)
            outcome = "failed" if again else "given_up"
        attempt = Attempt(now, delivery_id, occurrence.type, claim.tries, outcome, *reply)
        self._log.add(receiver.id, attempt)
        return Retry(again) if again else None


def _id_of(claim: Claim) -> str:
    """It follows from the job, so every attempt on every replica has the same."""
    return "msg_" + blake2b(f"{claim.kind} {claim.key}".encode(), digest_size=16).hexdigest()


async def _drop() -> None:
    pass
