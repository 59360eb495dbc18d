"""Slots that go to callers in turn."""

import asyncio
import time

import pytest

from app.runtime.fair_queue import Busy, FairQueue


async def test_a_key_with_many_waiters_delays_only_itself():
    queue, served = FairQueue(1, timeout=60), []

    async def work(key):
        async with queue.turn(key):
            served.append(key)
            await asyncio.sleep(0)

    await asyncio.gather(*map(work, "aaaaabbc"))
    assert "".join(served) == "aabcabaa"


async def test_a_waiter_gives_up_and_leaves_no_trace():
    queue = FairQueue(1, timeout=0)
    async with queue.turn("a"):
        with pytest.raises(Busy):
            await queue.enter("b")
    await queue.enter("c")


async def test_a_long_wait_is_refused_on_arrival_but_a_newcomers_is_short():
    queue = FairQueue(1, timeout=60, refuse_above=2.5)
    for _ in range(100):
        await queue.enter("a")
        queue.leave(time.monotonic() - 1)
    await queue.enter("a")
    tries = [asyncio.create_task(queue.enter(key)) for key in "aaaaab"]
    await asyncio.sleep(0)
    assert [each.done() and type(each.exception()) for each in tries] == [False] * 3 + [
        Busy
    ] * 2 + [False]
    for each in tries:
        each.cancel()


@pytest.mark.parametrize("when", ["before its turn", "just before", "just after"])
async def test_a_cancelled_waiter_loses_no_slot(when):
    queue = FairQueue(1, timeout=60)
    since = await queue.enter("a")
    cancelled, patient = (asyncio.create_task(queue.enter(key)) for key in "bc")
    await asyncio.sleep(0)
    if when != "just after":
        cancelled.cancel()
    if when == "before its turn":
        await asyncio.sleep(0)
    queue.leave(since)
    cancelled.cancel()
    await asyncio.wait_for(patient, 30)
    assert cancelled.cancelled()


async def test_growing_lets_waiters_in():
    queue = FairQueue(1, timeout=60)
    waiters = asyncio.gather(*(queue.enter("a") for _ in range(3)))
    await asyncio.sleep(0)
    queue.resize(3)
    assert len(await waiters) == 3
