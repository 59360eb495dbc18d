"""When a queue's next batch should start."""

import asyncio

_LONGEST_SECONDS = 0.04
BUSY = 3
"""Below this size, batches are not worth waiting for."""


class Pace:
    """Most of a query's cost is the same for one row as for twenty. So after a large batch, the
    next waits a moment for as many to join. A queue that is not busy never waits.

    `docs/performance.md` has the gain.
    """

    def __init__(self) -> None:
        self._expected = 0
        self._gathered = asyncio.Event()

    def queued(self, waiting: int) -> None:
        """Call it whenever the queue grows."""
        if waiting >= self._expected:
            self._gathered.set()

    async def after(self, last_batch: int, waiting: int) -> None:
        self._expected = max(last_batch, (self._expected + last_batch) // 2)
        if self._expected >= BUSY and waiting < self._expected:
            self._gathered.clear()
            timer = asyncio.get_running_loop().call_later(_LONGEST_SECONDS, self._gathered.set)
            await self._gathered.wait()
            timer.cancel()
