"""Working through a queue in batches, and sharing a query."""

import asyncio

import pytest

from app.runtime import batcher as batching
from app.runtime.batcher import Batcher, BatchLoader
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


async def batches_so_far(done):
    for _ in range(10):
        await asyncio.sleep(0)
    return ["".join(done.get_nowait()) for _ in range(done.qsize())]


@pytest.mark.parametrize(("first", "waits"), [("a", False), ("ab", False), ("abc", True)])
async def test_only_a_busy_queue_waits_and_only_until_as_many_have_joined(
    monkeypatch, first, waits
):
    monkeypatch.setattr(batching, "_LONGEST_WAIT_SECONDS", 3600)
    done, tasks = asyncio.Queue(), Tasks()
    batcher = Batcher(done.put, 9, tasks)
    seen = []
    for items in (first, "xy", "z"):
        for item in items:
            batcher.add(item)
        seen.append(await batches_so_far(done))
    assert seen == ([[first], [], ["xyz"]] if waits else [[first], ["xy"], ["z"]])
    tasks.cancel()


async def test_when_a_rush_ends_the_last_few_wait_only_a_moment():
    done = asyncio.Queue()
    batcher = Batcher(done.put, 9, tasks := Tasks())
    for items in ("abcdef", "g"):
        for item in items:
            batcher.add(item)
        assert "".join(await asyncio.wait_for(done.get(), 30)) == items
    await tasks.wait(30)


async def test_an_answer_comes_from_a_fetch_that_began_after_the_question():
    fetches, going = [], asyncio.Event()

    async def fetch(questions):
        fetches.append(questions)
        await going.wait()
        if "bad" in questions:
            raise OSError
        return [question.upper() for question in questions]

    loader = BatchLoader(fetch, Tasks())
    first = loader.ask("a")
    await asyncio.sleep(0)
    later = [loader.ask(question) for question in "abc"]
    later.pop(1).cancel()
    going.set()
    assert await asyncio.gather(first, *later) == ["A", "A", "C"]
    assert fetches == [["a"], ["a", "b", "c"]]

    failed = await asyncio.gather(loader.ask("bad"), loader.ask("d"), return_exceptions=True)
    assert ({type(each) for each in failed}, await loader.ask("e")) == ({OSError}, "E")
