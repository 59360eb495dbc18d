"""Bounding the work in hand: refuse early, and finish what was let in.

Each kind of work has its own lane, so that a flood of one kind makes no other wait.
"""

from contextvars import ContextVar
from typing import Literal, Self, TypeAlias

from app.runtime import metrics
from app.runtime.fair_queue import Busy, FairQueue
from boardroom.wire.problems import Refusal

Lane: TypeAlias = Literal["moves", "writes", "reads", "sockets", "passwords", "pictures"]

LONGEST_WAIT_SECONDS = 1.8
"""In a lane of HTTP requests."""


class Overloaded(Refusal):
    def __init__(self, lane: Lane | Literal["database"]) -> None:
        metrics.shed.labels(lane).inc()
        super().__init__("unavailable", "the server is busy; try again shortly", retry_after=1)


class Slot:
    """One piece of work's place in a lane. It may be released during a wait, and taken again."""

    def __init__(self, queue: FairQueue, lane: Lane, caller: str) -> None:
        self._queue, self._lane, self.caller = queue, lane, caller
        self._since: float | None = None
        self.extra_cost = 0
        """Work that the size of the answer does not show, in bytes of an ordinary answer."""

    async def __aenter__(self) -> Self:
        await self.take()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.release()

    @property
    def would_refuse(self) -> bool:
        return self._queue.would_refuse(self.caller)

    async def take(self) -> None:
        if self._since is None:
            try:
                self._since = await self._queue.enter(self.caller)
            except Busy:
                raise Overloaded(self._lane) from None

    def release(self) -> None:
        if (since := self._since) is not None:
            self._since = None
            self._queue.leave(since)


request_slot: ContextVar[Slot | None] = ContextVar("request_slot", default=None)
"""That of the HTTP request which this task is answering."""


def release_slot() -> None:
    """Free this request's slot, since it is about to wait for long."""
    if slot := request_slot.get():
        slot.release()


def add_cost(size: int) -> None:
    if slot := request_slot.get():
        slot.extra_cost += size


class Admission:
    def __init__(self, connections: int) -> None:
        """The lanes are sized by the database's `connections`, since more work would only wait."""
        slots = max(connections, 4)
        self._queues: dict[Lane, FairQueue] = {
            # Moves commit in batches, so many share one connection.
            "moves": FairQueue(256, LONGEST_WAIT_SECONDS, refuse_above=1.2),
            "writes": FairQueue(2 * slots, LONGEST_WAIT_SECONDS, refuse_above=1.5),
            "reads": FairQueue(2 * slots, LONGEST_WAIT_SECONDS, refuse_above=1),
            # A socket may wait longer, since one that is refused only reconnects at once.
            "sockets": FairQueue(2 * slots, 8, refuse_above=6),
            # Two hashes at a time bound the memory, and leave the rest of the machine to the games.
            "passwords": FairQueue(2, 20, refuse_above=15),
            # One drawing at a time takes one core at most, and Pillow's fonts are not thread-safe.
            "pictures": FairQueue(1, 5, refuse_above=3),
        }

    def slot(self, lane: Lane, caller: str) -> Slot:
        return Slot(self._queues[lane], lane, caller)
