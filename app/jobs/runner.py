"""Doing the jobs that are due. Each kind has a task of its own, so none waits for another."""

import asyncio
from collections.abc import Mapping

from app.jobs.store import LEASE, Claim, JobStore, Outcome, Retry
from app.jobs.workers import Worker
from app.runtime import clock, metrics
from app.runtime.tasks import Tasks, report

POLL_SECONDS = 1

_SECONDS_TO_GATHER = 0.1
"""Between groups, unless there is a backlog. A group's queries cost the same whatever its size."""
_RENEW_AFTER = LEASE // 4
_FIRST_PAUSE, _LONGEST_PAUSE = clock.millis(10), clock.millis(3600)
"""After a job raises. The second pause is four times the first, the third nine, and so on."""


class Runner:
    def __init__(self, store: JobStore, workers: Mapping[str, Worker], tasks: Tasks) -> None:
        """The worker for `name` also gets every kind `name:something`."""
        self._store, self._workers, self._tasks = store, workers, tasks
        self._busy: set[str] = set()

    async def poll(self) -> None:
        for kind in await self._store.kinds_due(clock.now(), but=self._busy):
            # A kind that only a newer replica knows is left to it.
            if worker := self._workers.get(_family(kind)):
                self._busy.add(kind)
                self._tasks.spawn(self._work_through(kind, worker))

    async def _work_through(self, kind: str, worker: Worker) -> None:
        try:
            await _Shift(self._store, kind, worker).work()
        finally:
            self._busy.remove(kind)


class _Shift:
    """Work on one kind, until none is due. Jobs are claimed, renewed and settled in groups."""

    def __init__(self, store: JobStore, kind: str, worker: Worker) -> None:
        self._store, self._kind, self._worker = store, kind, worker
        self._in_hand: dict[Claim, asyncio.Task[Outcome]] = {}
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
        room = self._worker.at_once - len(self._in_hand)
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


def _outcome(claim: Claim, task: asyncio.Task[Outcome]) -> Outcome:
    if (error := task.exception()) is None:
        return task.result()
    report(error)
    metrics.job_faults.labels(_family(claim.kind)).inc()
    return Retry(clock.now() + min(claim.tries**2 * _FIRST_PAUSE, _LONGEST_PAUSE))


def _family(kind: str) -> str:
    return kind.partition(":")[0]
