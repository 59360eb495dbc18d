"""What a feature gives the runner, to have its jobs done."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from typing import Any, Protocol, TypeAlias

from app.jobs.store import Claim, Job, Outcome

Work: TypeAlias = Coroutine[Any, Any, Outcome]

Handler: TypeAlias = Callable[[str], Awaitable[Sequence[Job]]]
"""Takes a job's key, and gives the jobs that follow from it."""


class Worker(Protocol):
    """Any job may be run twice, even at once. One that raises is tried again later."""

    at_once: int
    """The most jobs of one kind that a replica has in hand."""

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        """The work for each of some jobs of one kind. Look up here what they all need."""


class OneAtATime:
    at_once = 1

    def __init__(self, handler: Handler) -> None:
        self._handler = handler

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        return [self._do(claim.key) for claim in claims]

    async def _do(self, key: str) -> Outcome:
        return await self._handler(key)


class Unhurried(OneAtATime):
    """For work in the server's own process: a backlog takes at most half of the time."""

    async def _do(self, key: str) -> Outcome:
        began = time.monotonic()
        outcome = await super()._do(key)
        await asyncio.sleep(time.monotonic() - began)
        return outcome
