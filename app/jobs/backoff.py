"""When to try again a job that depends on someone else's server."""

from app.runtime.clock import Millis, millis

_JITTER = 0.25


def after_attempts(attempts: int, now: Millis, longest: Millis, chance: float) -> Millis:
    """Pauses go 1, 1, 2, 2, 4 seconds and so on, up to the `longest`."""
    return with_jitter(now, now + min(millis(1) << (attempts - 1) // 2, longest), chance)


def with_jitter(now: Millis, until: Millis, chance: float) -> Millis:
    """Lengthen a pause by up to a quarter, so that jobs which failed together return apart.

    `chance` is a random number from 0 to 1.
    """
    return until + round((until - now) * _JITTER * chance)
