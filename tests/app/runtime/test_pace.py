"""Waiting for a batch to gather."""

import asyncio

import pytest

from app.runtime import pace
from app.runtime.pace import Pace


async def is_waiting(task):
    for _ in range(5):
        await asyncio.sleep(0)
    return not task.done()


@pytest.fixture
def no_time_limit(monkeypatch):
    monkeypatch.setattr(pace, "_LONGEST_SECONDS", 3600)


@pytest.mark.parametrize(("last_batch", "waiting"), [(1, 0), (2, 0), (10, 10)])
async def test_a_quiet_queue_or_a_full_one_does_not_wait(no_time_limit, last_batch, waiting):
    assert not await is_waiting(asyncio.create_task(Pace().after(last_batch, waiting)))


async def test_a_busy_queue_waits_until_as_many_have_joined(no_time_limit):
    busy = Pace()
    pause = asyncio.create_task(busy.after(10, 2))
    assert await is_waiting(pause)
    busy.queued(9)
    assert await is_waiting(pause)
    busy.queued(10)
    assert not await is_waiting(pause)


async def test_when_the_rush_ends_it_waits_a_moment_and_then_no_more(request):
    calming = Pace()
    for last_batch in (16, 1, 1):
        await asyncio.wait_for(calming.after(last_batch, 0), 30)
    request.getfixturevalue("no_time_limit")
    assert not await is_waiting(asyncio.create_task(calming.after(1, 0)))
