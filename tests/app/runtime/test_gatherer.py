"""Sharing a query."""

import asyncio

from app.runtime.gatherer import Gatherer
from app.runtime.tasks import Tasks


async def test_an_answer_comes_from_a_fetch_that_began_after_the_question():
    fetches, going = [], asyncio.Event()

    async def fetch(questions):
        fetches.append(questions)
        await going.wait()
        if "bad" in questions:
            raise OSError
        return [question.upper() for question in questions]

    gatherer = Gatherer(fetch, Tasks())
    first = gatherer.ask("a")
    await asyncio.sleep(0)
    later = [gatherer.ask(question) for question in "abc"]
    later.pop(1).cancel()
    going.set()
    assert await asyncio.gather(first, *later) == ["A", "A", "C"]
    assert fetches == [["a"], ["a", "b", "c"]]

    failed = await asyncio.gather(gatherer.ask("bad"), gatherer.ask("d"), return_exceptions=True)
    assert ({type(each) for each in failed}, await gatherer.ask("e")) == ({OSError}, "E")
