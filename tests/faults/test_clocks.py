"""Deadlines are right on a machine whose clock is wrong, and just after an outage."""

import asyncio
import sys
from datetime import UTC, datetime

import pytest

from tests.support.callers import ok
from tests.support.databases import holding
from tests.support.tables import Table

WITH_A_WRONG_CLOCK = """
import time
true = time.time
time.time = lambda: true() + {0}
time.time_ns = lambda: int(time.time() * 1e9)
from boardroom.cli.main import main
main()
"""


def moment(text):
    return datetime.fromisoformat(text)


@pytest.mark.parametrize("error", [-120, 120])
async def test_a_replica_goes_by_the_databases_clock(serve, visit, cluster, error):
    program = [sys.executable, "-c", WITH_A_WRONG_CLOCK.format(error)]
    right = serve(url := cluster.new_database(), wait=False)
    wrong = serve(url, program=program)

    before = datetime.now(UTC)
    table = await Table.open(visit(wrong), clock={"move_seconds": 60})
    started = moment((await table.mover.events(table.game))[-1]["at"])
    assert before.timestamp() - 1 < started.timestamp() < datetime.now(UTC).timestamp() + 1
    assert (moment(table.game["deadline"]) - started).total_seconds() == 60

    await table.mover.socket()
    elsewhere = visit(right.wait_until_ready())
    assert await elsewhere.events(table.game, table.game["seq"], wait=2) == []
    seats = ok(await elsewhere.get(f"/v1/games/{table.id}/presence"))["seats"]
    assert seats[table.game["state"]["to_act"]]["online"]


async def test_a_ready_server_shows_the_time_that_an_outage_has_given_back(serve, visit, cluster):
    visitor = visit(server := serve(url := cluster.new_database()))
    table = await Table.open(visitor, clock={"move_seconds": 3})
    server.kill()
    await asyncio.sleep(3)

    async with holding(url, "SELECT FROM games FOR UPDATE"):  # Its turn to be put right is far off.
        restarted_at = datetime.now(UTC)
        server.start()
        socket = await table.mover.socket()
        listed = ok(await visitor.get("/v1/games"))["items"]
        shown = [await visitor.read(table.game), *listed, (await socket.receive())["game"]]
    (deadline,) = {game["deadline"] for game in shown}
    assert moment(deadline) > restarted_at
    extended = (await visitor.events(table.game, table.game["seq"], wait=30))[0]
    assert (extended["type"], extended["deadline"]) == ("clock_extended", deadline)
