"""A queue that is worked through in batches."""

import asyncio

from app.runtime.batcher import Batcher
from app.runtime.tasks import Tasks


async def test_what_queues_during_a_batch_comes_after_it_in_order_and_in_bounded_batches():
    done, may_end = asyncio.Queue(), asyncio.Event()

    async def work(batch):
        await may_end.wait()
        await done.put(batch)

    batcher = Batcher(work, 2, Tasks())
    for item in "abcdef":
        batcher.add(item)
        await asyncio.sleep(0)
    may_end.set()
    assert ["".join(await done.get()) for _ in range(4)] == ["a", "bc", "de", "f"]


async def test_those_taken_out_are_not_worked_on():
    done = asyncio.Queue()
    batcher = Batcher(done.put, 2, Tasks())
    batcher.add("a")
    assert batcher.take_waiting() == ["a"]
    batcher.add("b")
    assert await done.get() == ["b"]


async def test_work_starts_again_after_the_queue_has_run_dry():
    done = asyncio.Queue()
    batcher = Batcher(done.put, 2, Tasks())
    for item in "ab":
        batcher.add(item)
        assert await asyncio.wait_for(done.get(), 30) == [item]
