"""Doing the jobs that are due."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TypeAlias

from app.jobs.store import Job, JobStore
from app.runtime import clock

Handler: TypeAlias = Callable[[str], Awaitable[Sequence[Job]]]
"""Takes a job's key, and gives the jobs that follow from it. It may be run twice, even at once."""

POLL_SECONDS = 1


async def run_jobs(store: JobStore, handlers: Mapping[str, Handler]) -> None:
    """A job that fails keeps its lease, and is tried again when that ends."""
    while job := await store.claim(handlers.keys(), clock.now()):
        began = time.monotonic()
        await store.finish(job, await handlers[job.kind](job.key))
        await asyncio.sleep(time.monotonic() - began)  # A backlog takes at most half of the time.
