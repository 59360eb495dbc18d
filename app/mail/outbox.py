"""Sending a job's mail, and saying when to try again."""

import logging
from collections.abc import Mapping
from random import random
from typing import Literal, TypeVar

from app.jobs.backoff import after_attempts
from app.jobs.store import Claim, Retry
from app.mail.letters import Letter
from app.mail.smtp import Lasts, NotSent, Smtp
from app.mail.store import MailStore
from app.runtime import clock, metrics
from app.runtime.clock import DAY, Millis, millis
from app.runtime.damage import Damaged, reading
from engine.internal import Reader, read_json

log = logging.getLogger(__name__)

T = TypeVar("T")

TRIED_FOR: Mapping[Lasts, Millis] = {"for_now": 30 * DAY, "by_policy": DAY}
AT_ONCE = 5
"""Connections from one replica, for each of the two kinds of job. Mail servers allow few."""

_LONGEST_PAUSE = millis(10 * 60)


class Outbox:
    def __init__(self, smtp: Smtp, store: MailStore) -> None:
        self._smtp, self._store = smtp, store
        self._trouble: str | None = None
        """Why the last mail failed. A mail server that stays down is logged only once."""

    async def send(
        self, claim: Claim, due_since: Millis, to: str, letter: Letter, *codes: str
    ) -> Retry | Literal["sent", "given_up"]:
        """`codes` are those in the letter. The next try makes new ones."""
        try:
            await self._smtp.send(to, letter, f"{claim.kind} {claim.key} {to}")
        except NotSent as failure:
            if codes and not failure.may_have_gone:
                await self._store.delete_codes(codes)
            return self._after_failure(claim, due_since, failure)
        self._trouble = None
        metrics.mails.labels("sent").inc()
        return "sent"

    def _after_failure(
        self, claim: Claim, due_since: Millis, failure: NotSent
    ) -> Retry | Literal["given_up"]:
        now, extra = clock.now(), {"facts": {"job": claim.key, "cause": str(failure)}}
        if failure.lasts == "for_good" or now - due_since >= TRIED_FOR[failure.lasts]:
            metrics.mails.labels("given_up").inc()
            log.warning("a mail was given up", extra=extra)
            return "given_up"
        metrics.mails.labels("failed").inc()
        if self._trouble != str(failure):
            self._trouble = str(failure)
            log.warning("the mail server did not take a mail", extra=extra)
        if failure.lasts == "by_policy":  # Only a person can mend that, so there is no hurry.
            return Retry(now + _LONGEST_PAUSE)
        return Retry(after_attempts(claim.tries, now, _LONGEST_PAUSE, random()))


def data_of(claim: Claim, read: Reader[T]) -> T | None:
    """None if the job is damaged, which is logged."""
    try:
        with reading("job", f"{claim.kind} {claim.key}"):
            return read(read_json((claim.data or "").encode()))
    except Damaged:
        return None
