"""When to try a delivery again."""

import re
from datetime import UTC
from email.utils import parsedate_to_datetime

from app.runtime.clock import DAY, Millis, millis

_SECOND, _HOUR = millis(1), millis(60 * 60)

GIVE_UP_AFTER = 3 * DAY
_JITTER = 0.25


def next_attempt(due_since: Millis, attempts: int, now: Millis, chance: float) -> Millis | None:
    """Pauses go 1, 1, 2, 2, 4 seconds and so on, up to an hour. None after three days."""
    if now - due_since >= GIVE_UP_AFTER:
        return None
    return with_jitter(now, now + min(_SECOND << (attempts - 1) // 2, _HOUR), chance)


def with_jitter(now: Millis, until: Millis, chance: float) -> Millis:
    """Lengthen a pause by up to a quarter, so that deliveries which failed together return apart.

    `chance` is a random number from 0 to 1.
    """
    return until + round((until - now) * _JITTER * chance)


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
