"""Doing the jobs that are due. Each kind has a task of its own, so none waits for another."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Coroutine, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from app.jobs.store import LEASE, Claim, JobStore, Retry
from app.runtime import clock, metrics
from app.runtime.tasks import Tasks, log_fault

POLL_SECONDS = 1

_SECONDS_TO_GATHER = 0.1
"""Between groups, unless there is a backlog. A group's queries cost the same whatever its size."""
_RENEW_AFTER = LEASE // 4
_FIRST_PAUSE, _LONGEST_PAUSE = clock.millis(10), clock.millis(3600)
"""After a job raises. The second pause is four times the first, the third nine, and so on."""

Work: TypeAlias = Coroutine[Any, Any, Retry | None]
"""One job's. It gives None once the job is done."""


class Worker(Protocol):
    """What a feature gives the runner, to have one kind of job done.

    Any job may be run twice, even at once. One that raises is tried again later.
    """

    at_once: int
    """The most jobs of one kind that a replica has in hand."""

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        """The work for each of some jobs of one kind. Look up here what they all need."""


class OneAtATime:
    """A worker that calls a function with each job's key."""

    at_once = 1

    def __init__(self, do: Callable[[str], Awaitable[object]], *, throttled: bool = False) -> None:
        """A `throttled` job rests for as long as it took, so a backlog takes half of our time."""
        self._do, self._throttled = do, throttled

    async def prepare(self, claims: Sequence[Claim]) -> Iterable[Work]:
        return [self._run(claim.key) for claim in claims]

    async def _run(self, key: str) -> None:
        began = time.monotonic()
        await self._do(key)
        if self._throttled:
            await asyncio.sleep(time.monotonic() - began)


class Runner:
    def __init__(self, store: JobStore, workers: Mapping[str, Worker], tasks: Tasks) -> None:
        """The worker for `name` also gets every kind `name:something`."""
        self._store, self._workers, self._tasks = store, workers, tasks
        self._busy: dict[str, asyncio.Task[None]] = {}
        self._is_closed = False

    async def poll(self) -> None:
        for kind in await self._store.kinds_due(clock.now(), but=self._busy):
            if worker := self._workers.get(_family(kind)):
                self._busy[kind] = self._tasks.spawn(self._work_through(kind, worker))

    async def close(self, finishing: Collection[str], seconds: float) -> None:
        """Claim no more, and give the jobs of some kinds that are in hand a while to finish."""
        self._is_closed = True
        if unfinished := [self._busy[kind] for kind in finishing if kind in self._busy]:
            await asyncio.wait(unfinished, timeout=seconds)

    async def _work_through(self, kind: str, worker: Worker) -> None:
        try:
            await _Backlog(self._store, kind, worker, lambda: self._is_closed).work()
        finally:
            del self._busy[kind]


class _Backlog:
    """The jobs of one kind that are due. They are claimed, renewed and settled in groups."""

    def __init__(
        self, store: JobStore, kind: str, worker: Worker, is_closed: Callable[[], bool]
    ) -> None:
        self._store, self._kind, self._worker, self._is_closed = store, kind, worker, is_closed
        self._in_hand: dict[Claim, asyncio.Task[Retry | None]] = {}
        self._renewed_at = clock.now()

    async def work(self) -> None:
        """If the database goes away, what is in hand is dropped, and its leases run out."""
        try:
            while held := await self._take_more():
                await asyncio.wait(self._in_hand.values(), timeout=POLL_SECONDS)
                await self._settle()
                await self._renew()
                if held < self._worker.at_once:
                    await asyncio.sleep(_SECONDS_TO_GATHER)
        finally:
            for task in self._in_hand.values():
                task.cancel()

    async def _take_more(self) -> int:
        """Gives the number in hand afterwards."""
        room = 0 if self._is_closed() else self._worker.at_once - len(self._in_hand)
        if room and (claims := await self._store.claim(self._kind, room, clock.now())):
            tasks = map(asyncio.create_task, await self._worker.prepare(claims))
            self._in_hand.update(zip(claims, tasks, strict=True))
        return len(self._in_hand)

    async def _settle(self) -> None:
        ended = [claim for claim, task in self._in_hand.items() if task.done()]
        if outcomes := {claim: _outcome(claim, self._in_hand.pop(claim)) for claim in ended}:
            await self._store.settle(self._kind, outcomes)

    async def _renew(self) -> None:
        if self._in_hand and (now := clock.now()) - self._renewed_at >= _RENEW_AFTER:
            ours = await self._store.renew(self._kind, self._in_hand, now)
            self._renewed_at = now
            for lost in self._in_hand.keys() - ours:
                self._in_hand.pop(lost).cancel()


def _outcome(claim: Claim, task: asyncio.Task[Retry | None]) -> Retry | None:
    if (error := task.exception()) is None:
        return task.result()
    log_fault(error)
    metrics.job_faults.labels(_family(claim.kind)).inc()
    return Retry(clock.now() + min(claim.tries**2 * _FIRST_PAUSE, _LONGEST_PAUSE))


def _family(kind: str) -> str:
    return kind.partition(":")[0]
