"""When to try a delivery again."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime

from app.jobs.backoff import after_attempts
from app.runtime.clock import DAY, HOUR, Millis

GIVE_UP_AFTER = 3 * DAY


def next_attempt(due_since: Millis, attempts: int, now: Millis, chance: float) -> Millis | None:
    """None once it is time to give up."""
    return None if now - due_since >= GIVE_UP_AFTER else after_attempts(attempts, now, HOUR, chance)


def asked_to_wait_until(retry_after: str, now: Millis) -> Millis | None:
    """What a `Retry-After` header asks, in seconds or by a date. A day is the most that it gets."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after := retry_after.strip()):
        seconds = float(retry_after)
    else:
        try:
            date = parsedate_to_datetime(retry_after)
        except (ValueError, OverflowError):
            return None
        seconds = date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now / 1000
    return now + round(min(1000 * seconds, DAY)) if seconds > 0 else None
