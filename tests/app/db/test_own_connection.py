"""The connection that commits and news share, against a real Postgres."""

import asyncio

import asyncpg
import pytest

from app.db.database import Database
from app.db.url import parse_address

WHO = "SELECT pg_backend_pid(), $1::int"


@pytest.fixture
async def own(cluster):
    database = Database(parse_address(cluster.new_database()))
    yield database.own
    await database.close()


async def test_statements_that_come_at_once_take_turns_on_one_connection(own):
    answers = await asyncio.gather(*(own.fetch(WHO, number) for number in range(5)))
    backends, numbers = zip(*(row for [row] in answers), strict=True)
    assert (len(set(backends)), numbers) == (1, (0, 1, 2, 3, 4))


async def test_a_lost_connection_fails_only_the_statement_that_was_on_it(own):
    lost, [(_, number)] = await asyncio.gather(
        own.fetch("SELECT pg_terminate_backend(pg_backend_pid())"),
        own.fetch(WHO, 7),
        return_exceptions=True,
    )
    assert isinstance(lost, asyncpg.PostgresError)
    assert number == 7


async def test_one_who_gives_up_waiting_does_not_disturb_the_statement_in_progress(own):
    [(backend, _)] = await own.fetch(WHO, 0)
    first, second = (asyncio.create_task(own.fetch(WHO, number)) for number in (1, 2))
    await asyncio.sleep(0)
    second.cancel()
    assert [tuple(row) for row in await first] == [(backend, 1)]
    assert own.is_open


async def test_a_statement_that_is_given_up_does_not_hold_up_the_next(own):
    await own.fetch(WHO, 0)
    stuck = asyncio.create_task(own.fetch("SELECT pg_sleep(3600)"))
    await asyncio.sleep(0)
    stuck.cancel()
    [(_, number)] = await asyncio.wait_for(own.fetch(WHO, 1), 30)
    assert number == 1
