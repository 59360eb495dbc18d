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


class Ticket:
    """One piece of work's slot in a lane. It may step aside while it only waits, and come back."""

    def __init__(self, queue: FairQueue, lane: Lane, caller: str) -> None:
        self._queue, self._lane, self.caller = queue, lane, caller
        self._since: float | None = None
        self.extra_cost = 0
        """Work that the size of the answer does not show, in bytes of an ordinary answer."""

    async def __aenter__(self) -> Self:
        await self.take()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.step_aside()

    @property
    def is_hopeless(self) -> bool:
        return self._queue.is_hopeless(self.caller)

    async def take(self) -> None:
        if self._since is None:
            try:
                self._since = await self._queue.enter(self.caller)
            except Busy:
                raise Overloaded(self._lane) from None

    def step_aside(self) -> None:
        if (since := self._since) is not None:
            self._since = None
            self._queue.leave(since)


request_ticket: ContextVar[Ticket | None] = ContextVar("request_ticket", default=None)
"""That of the HTTP request which this task is answering."""


def step_aside() -> None:
    """Free this request's slot, since it is about to wait for long."""
    if ticket := request_ticket.get():
        ticket.step_aside()


def add_cost(size: int) -> None:
    if ticket := request_ticket.get():
        ticket.extra_cost += size


class Admission:
    def __init__(self, connections: int) -> None:
        """More work in hand than the database has `connections` would only wait there."""
        slots = max(connections, 4)
        self._queues: dict[Lane, FairQueue] = {
            "moves": FairQueue(256, LONGEST_WAIT_SECONDS, foresee=1.2),  # They commit in batches.
            "writes": FairQueue(2 * slots, LONGEST_WAIT_SECONDS, foresee=1.5),
            "reads": FairQueue(2 * slots, LONGEST_WAIT_SECONDS, foresee=1),
            # A socket that is refused comes back at once, and its handshake is paid for twice.
            "sockets": FairQueue(2 * slots, 8, foresee=6),
            # Two hashes at a time bound the memory, and leave the rest of the machine to the games.
            "passwords": FairQueue(2, 20, foresee=15),
            # One drawing at a time takes one core at most, and Pillow's fonts are not thread-safe.
            "pictures": FairQueue(1, 5, foresee=3),
        }

    def ticket(self, lane: Lane, caller: str) -> Ticket:
        return Ticket(self._queues[lane], lane, caller)
