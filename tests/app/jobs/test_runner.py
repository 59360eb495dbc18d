"""The runner on a real database, with jobs that the test controls."""

import asyncio

import pytest

from app.db.database import Database
from app.db.url import parse_address
from app.jobs import runner
from app.jobs.runner import OneAtATime, Runner
from app.jobs.store import LEASE, Job, JobStore, Retry, add_jobs
from app.runtime import clock
from app.runtime.tasks import Tasks
from tests.support.callers import eventually
from tests.support.databases import count
from tests.support.servers import boardroom


@pytest.fixture
async def store(database_url):
    assert boardroom("migrate", database_url=database_url).returncode == 0
    database = Database(parse_address(database_url))
    store = JobStore(database)
    store.schedule = lambda job: database.transact(lambda each: add_jobs(database, each, [job]))
    yield store
    await database.close()


async def test_a_lease_keeps_others_off_and_a_lost_one_changes_nothing(store):
    for key, due_at in (("late", 20), ("early", 10), ("not yet", 2 * LEASE)):
        await store.schedule(Job("kind", key, due_at))
    (first,) = await store.claim("kind", 1, 30)
    (second,) = await store.claim("kind", 9, 30)
    assert (first.key, second.key, await store.claim("kind", 9, LEASE)) == ("early", "late", [])

    assert await store.renew("kind", [second], LEASE) == {second}
    (taken_over,) = await store.claim("kind", 9, LEASE + 30)
    assert taken_over == first._replace(tries=2)
    assert await store.renew("kind", [first, second], LEASE + 30) == {second}
    await store.settle("kind", {first: Retry(0), second: None})
    assert await store.kinds_due(LEASE + 30, but=()) == []
    assert {claim.key for claim in await store.claim("kind", 9, 9 * LEASE)} == {"early", "not yet"}


async def test_no_kind_waits_for_another_and_a_dropped_job_is_stopped(
    store, database_url, monkeypatch
):
    monkeypatch.setattr(runner, "_RENEW_AFTER", 0)
    done, stopped, tasks = [], asyncio.Event(), Tasks()

    async def handle(key):
        if key == "endless":
            try:
                await asyncio.Event().wait()
            finally:
                stopped.set()
        if key == "faulty":
            raise ValueError
        done.append(key)

    for kind, key in (("a", "endless"), ("b", "faulty"), ("b", "sound")):
        await store.schedule(Job(f"work:{kind}", key, 0))
    await Runner(store, {"work": OneAtATime(handle)}, tasks).poll()
    await eventually(lambda: asyncio.sleep(0, len(tasks) == 1))
    assert (done, stopped.is_set()) == (["sound"], False)
    assert count(database_url, f"jobs WHERE key = 'faulty' AND due_at > {clock.now()}") == 1

    await store.drop("work:a")
    await asyncio.wait_for(stopped.wait(), 30)
    await tasks.wait(30)
