"""A database that is well, but holds work up: locks, too few connections, strict isolation."""

import asyncio
import uuid

import pytest

from tests.support.callers import eventually, ok, refusal
from tests.support.databases import holding
from tests.support.tables import Table

pytestmark = pytest.mark.impatient


def complaints(*servers):
    return [line for each in servers for line in each.logged("the database is unavailable")]


def holdups(server):
    return " ".join(line["cause"] for line in server.logged("the database is holding work up"))


async def test_a_game_that_is_locked_holds_up_no_other(cluster, serve, visit):
    server = serve(url := cluster.new_database())
    stuck, free = [await Table.open(visit(server)) for _ in range(2)]
    move = await stuck.next_move()
    async with holding(url, f"SELECT FROM games WHERE id = '{stuck.id}' FOR UPDATE"):
        waiting = asyncio.create_task(stuck.mover.move(stuck.game, 0, move))
        await free.play(6)
        assert refusal(await waiting) == (503, "unavailable")
        assert refusal(await stuck.mover.do("chat", stuck.game, {"text": "?"})) == (
            503,
            "unavailable",
        )
        ok(await free.mover.get("/readyz"))
        waiting = asyncio.create_task(stuck.mover.move(stuck.game, 0, move))
        await free.step()
    ok(await waiting)
    assert (complaints(server), "held a row" in holdups(server)) == ([], True)


async def test_a_replica_frozen_in_its_heartbeat_stops_no_clock(cluster, serve, visit):
    visitor = visit(serve(url := cluster.new_database()))
    async with holding(url, "SELECT FROM heartbeat FOR UPDATE"):
        table = await Table.open(visitor, clock={"move_seconds": 3})
        await visitor.wait_for(table.game, lambda game: game["state"]["move_number"])
    assert cluster.sql(url, "SELECT count(*) FROM outages; SELECT count(*) FROM heartbeat") == [
        "0",
        "2",
    ]


async def test_with_few_connections_a_burst_of_reads_leaves_the_writer_one(cluster, serve, visit):
    url, role = cluster.new_database(), f"r{uuid.uuid4().hex}"
    cluster.sql(
        url, f"CREATE ROLE {role} LOGIN CONNECTION LIMIT 6; GRANT ALL ON SCHEMA public TO {role}"
    )
    server = serve(url.replace("postgres@", f"{role}@"))
    visitor = visit(server)
    table = await Table.open(visitor)

    async def is_full():
        return "no more connections" in holdups(server)

    profile = f"/v1/players/{table.players[0].id}"  # Reads of a game would share one connection.
    async with holding(url, "LOCK players"):
        reads = asyncio.gather(*(visitor.get(profile) for _ in range(12)))
        await eventually(is_full)
    assert {reply.status_code for reply in await reads} <= {200, 503}
    await table.play(3)

    # The writer's connection is lost, and reads take its place before it is back.
    cluster.sql(url, f"ALTER ROLE {role} CONNECTION LIMIT 4")
    writers = f"pg_stat_activity WHERE usename = '{role}' AND query LIKE '%advanced AS%'"
    assert cluster.sql(
        url,
        f"SELECT pg_terminate_backend(pid, 5000) FROM {writers}",
    ) == ["t"]
    await asyncio.gather(table.play(3), *(visitor.get(profile) for _ in range(12)))
    assert (complaints(server), server.errors) == ([], [])


async def test_a_default_of_repeatable_read_refuses_no_retry(cluster, serve, visit):
    url = cluster.new_database()
    isolation = "default_transaction_isolation = 'repeatable read'"
    cluster.sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET {isolation}")
    servers = [server.wait_until_ready() for server in [serve(url, wait=False) for _ in range(2)]]
    table = await Table.open(visit(servers[0]))
    for number in range(15):
        move = await table.next_move()
        tries = (table.mover.on(each).move(table.game, number, move) for each in servers * 2)
        first, *others = map(ok, await asyncio.gather(*tries))
        assert all(other["events"] == first["events"] for other in others)
        table.game = first["game"]
    assert complaints(*servers) == []
