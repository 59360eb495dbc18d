"""The database stops taking writes, or another takes its place."""

import asyncio
import resource
from contextlib import ExitStack

import pytest

from tests.support.callers import eventually, refusal, until_ready
from tests.support.metrics import figure
from tests.support.postgres import scratch_cluster
from tests.support.tables import Table, types

pytestmark = pytest.mark.impatient

UNAVAILABLE = (503, "unavailable")


def causes(server):
    return {line["cause"] for line in server.logged("the database is unavailable")}


async def every_write(visitor, table, move):
    return await asyncio.gather(
        visitor.post("/v1/players", {"name": "late"}),
        table.mover.post("/v1/games", {"seats": 2}),
        table.mover.move(table.game, table.number, move),
    )


async def a_clock_runs_out(visitor):
    table = await Table.open(visitor, clock={"move_seconds": 1})
    await visitor.wait_for(table.game, lambda game: game["state"]["move_number"])


async def test_sessions_that_began_read_only_are_thrown_away(cluster, serve, visit):
    server = serve(url := cluster.new_database())
    visitor, name = visit(server), url.rpartition("/")[2]
    table = await Table.open(visitor)
    move = await table.next_move()
    cluster.sql(
        cluster.url("postgres"),
        f"""ALTER DATABASE {name} SET default_transaction_read_only = on;
        SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'""",
    )
    assert {refusal(reply) for reply in await every_write(visitor, table, move)} == {UNAVAILABLE}
    assert refusal(await visitor.get("/readyz")) == UNAVAILABLE
    assert await figure(visitor, "database_up") == 0
    await asyncio.gather(*(visitor.read(table.game) for _ in range(10)))

    cluster.sql(cluster.url("postgres"), f"ALTER DATABASE {name} RESET ALL")
    assert all(reply.is_success for reply in await every_write(visitor, table, move))
    await until_ready(visitor)
    await a_clock_runs_out(visitor)
    assert await figure(visitor, "database_up") == 1
    assert ("it is read-only, or a standby" in causes(server), server.errors) == (True, [])


@pytest.mark.parametrize("fate", ["crashes", "freezes"])
async def test_with_several_hosts_it_follows_the_primary(own_cluster, serve, visit, fate):
    url = own_cluster.new_database()
    with scratch_cluster(standby_of=own_cluster) as standby, ExitStack() as exits:
        own_cluster.sql(
            url, "ALTER SYSTEM SET synchronous_standby_names = '*'; SELECT pg_reload_conf()"
        )
        server = serve(url.replace("@", f"@127.0.0.1:{standby.port},"))
        visitor = visit(server)
        table = await Table.open(visitor)
        await table.play(3)
        viewer, seq, move = table.mover, table.game["seq"], await table.next_move()
        socket = await viewer.socket()

        own_cluster.crash() if fate == "crashes" else exits.enter_context(own_cluster.frozen())
        assert {refusal(reply) for reply in await every_write(visitor, table, move)} == {
            UNAVAILABLE
        }
        await asyncio.to_thread(standby.promote)
        await until_ready(visitor)
        game = await table.play(3)
        assert await socket.reach(game) == await viewer.events(game, seq)
        await a_clock_runs_out(visitor)
        assert server.errors == []


async def test_a_standby_that_was_behind_sends_viewers_back_to_what_it_has(
    own_cluster, serve, visit
):
    url = own_cluster.new_database()
    with scratch_cluster(standby_of=own_cluster) as standby:
        server = serve(url.replace("@", f"@127.0.0.1:{standby.port},"))
        visitor = visit(server)
        table = await Table.open(visitor)

        async def standby_has_it():
            query = "SELECT count(*) FROM pg_stat_replication WHERE replay_lsn >= '%s'"
            return own_cluster.sql(url, query % written) == ["1"]

        (written,) = own_cluster.sql(url, "SELECT pg_current_wal_lsn()")
        await eventually(standby_has_it)
        standby.crash()
        socket = await table.mover.socket()
        await socket.reach(await table.play(6))
        own_cluster.crash()
        standby.start()
        standby.promote()

        assert await socket.closed() == 1013
        await until_ready(visitor)
        assert (await table.refresh())["state"]["move_number"] == 0
        socket = await visitor.socket()
        await socket.watch(table.game)
        assert await socket.reach(await table.play(3)) == await visitor.events(table.game)
        assert server.errors == []


async def test_a_full_sqlite_file_is_not_ready_and_its_clocks_get_their_time_back(
    serve, visit, tmp_path
):
    server = serve(log_level="warning")
    visitor = visit(server)
    table = await Table.open(visitor, clock={"move_seconds": 600})
    move, (_, most) = await table.next_move(), resource.getrlimit(resource.RLIMIT_FSIZE)
    full = (tmp_path / "test.db-wal").stat().st_size
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (full, most))
    assert {refusal(reply) for reply in await every_write(visitor, table, move)} == {UNAVAILABLE}
    assert refusal(await visitor.get("/readyz")) == UNAVAILABLE

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
    assert types(await visitor.events(table.game, table.game["seq"], wait=30)) == ["clock_extended"]
    await until_ready(visitor)
    await table.step(move)
    assert (causes(server), server.errors) == ({"its disk is full, or failing"}, [])
