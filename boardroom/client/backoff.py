"""How long to wait before trying again."""

import random

from boardroom.client.errors import ClientError

FIRST_SECONDS, MOST_SECONDS = 0.25, 10.0

# Not the global generator, which a bot's author may have seeded.
_JITTER = random.SystemRandom()


class Backoff:
    """Waits that double, with jitter so that a server's clients do not all return at once."""

    def __init__(self) -> None:
        self._ceiling = FIRST_SECONDS

    def after(self, error: ClientError) -> float:
        """Seconds to wait, which are never fewer than `Retry-After` asks."""
        seconds = _JITTER.uniform(self._ceiling / 2, self._ceiling)
        self._ceiling = min(2 * self._ceiling, MOST_SECONDS)
        return seconds + (error.retry_after or 0)
