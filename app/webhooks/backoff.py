"""When to try a delivery again."""

from app.runtime.clock import Millis, millis

_SECOND, _HOUR, _DAY = millis(1), millis(60 * 60), millis(24 * 60 * 60)


def next_attempt(due_since: Millis, attempts: int, now: Millis) -> Millis | None:
    """Pauses go 1, 1, 2, 2, 4 seconds and so on, up to an hour. None once a day has passed."""
    if now - due_since >= _DAY:
        return None
    return now + min(_SECOND << (attempts - 1) // 2, _HOUR)
