"""Several processes on one Postgres, with no sticky routing."""

import asyncio
import os
import shutil
import signal

from tests.support.callers import eventually, ok
from tests.support.metrics import figure
from tests.support.records import covering
from tests.support.tables import Table, seqs

RECORD = covering("3_way_merger", ruleset="classic")


async def seated_across(visit, servers, record=RECORD):
    players = [await visit(servers[n % 2]).sign_up() for n in range(record["players"])]
    return await Table.seat(players, record)


async def test_a_read_on_one_sees_each_write_that_the_other_acknowledged(visit, replicas):
    table = await seated_across(visit, replicas)
    sockets = [await player.socket() for player in table.players]
    began = table.game["seq"]
    while table.game["status"] == "playing":
        mover = table.mover
        answer = await table.step()
        elsewhere = next(server for server in replicas if server is not mover.server)
        assert await mover.on(elsewhere).read(table.game) == answer["game"]

    cash = [player["cash"] for player in table.game["state"]["players"]]
    assert cash == RECORD["expect"]["final_cash"]
    for player, socket in zip(table.players, sockets, strict=True):
        assert await socket.reach(table.game) == await player.events(table.game, began)


async def test_a_move_wakes_a_long_poll_on_the_other(visit, replicas):
    table = await Table.open(visit(replicas[0]))
    polling = asyncio.create_task(visit(replicas[1]).events(table.game, table.game["seq"], wait=60))
    await asyncio.sleep(0.2)
    answer = await table.step()
    assert seqs(await asyncio.wait_for(polling, 30)) == seqs(answer["events"])


async def test_a_seat_taken_on_one_starts_arriving_at_a_socket_on_the_other(visit, replicas):
    ada = await visit(replicas[0]).sign_up()
    socket = await ada.on(replicas[1]).socket()
    game = await ada.create()
    assert await socket.reach(game) == await ada.events(game)


async def test_news_arrives_after_the_listeners_connection_is_cut(serve, visit, cluster):
    url = cluster.new_database()
    here, there = serve(url, wait=False), serve(url)
    table = await Table.open(visit(here.wait_until_ready()))
    ada = table.players[0]
    socket, began = await ada.on(there).socket(), table.game["seq"]
    listeners = "FROM pg_stat_activity WHERE datname = current_database() AND query ^@ 'LISTEN'"

    async def both_listen():
        return cluster.sql(url, f"SELECT count(*) {listeners}") == ["2"]

    for _ in range(2):
        await eventually(both_listen)
        cluster.sql(url, f"SELECT pg_terminate_backend(pid, 5000) {listeners}")
        game, joined_meanwhile = await table.play(2), await ada.create()
        assert await socket.reach(game) == await ada.events(game, began)
        assert await socket.reach(joined_meanwhile)


async def test_news_and_log_outs_arrive_even_when_no_notice_does(serve, visit, cluster):
    url = cluster.new_database()
    here = serve(url)
    # Functions in `public` now come first, and this one tells no one.
    cluster.sql(
        url,
        f"""CREATE FUNCTION public.pg_notify(text, text) RETURNS void LANGUAGE sql AS '';
        ALTER DATABASE {url.rpartition("/")[2]} SET search_path = public, pg_catalog""",
    )
    there = serve(url, wait=False)
    ada = await visit(here.restart()).sign_up()
    socket = await ada.on(there.wait_until_ready()).socket()

    table = await Table.seat([ada, await visit(here).sign_up()])
    await socket.reach(table.game)
    assert await socket.reach(await table.play(3)) == await ada.events(table.game)
    ok(await ada.call("DELETE", "/v1/tokens/current"))
    assert await socket.closed() == 1008


async def test_a_reconnect_beside_the_old_socket_gives_no_gap_and_no_repeat(visit, replicas):
    table = await seated_across(visit, replicas)
    ada, heard = table.players[0], []
    playing = asyncio.create_task(table.play(60))
    for attempt in range(1000):
        done = playing.done()
        socket = await ada.on(replicas[attempt % 2]).socket()
        await socket.watch(table.game, after=len(heard))
        heard += (await socket.until(lambda frame: frame["type"] == "game"))["events"]
        if done:
            break
    assert heard == await ada.events(await playing)


async def test_workers_are_replicas_that_share_a_port(serve, visit, cluster):
    server = serve(cluster.new_database(), workers=2)
    visitor = visit(server)
    table = await Table.open(visitor, RECORD)
    sockets = [await visitor.socket() for _ in range(8)]
    for socket in sockets:
        await socket.watch(table.game)
    game = await table.play(20)
    for socket in sockets:
        assert await socket.reach(game) == await visitor.events(game)
    assert await figure(visitor, "moves_total") == 20

    before = server.workers
    assert len(before) == 2
    os.kill(min(before), signal.SIGKILL)

    async def replaced():
        return len(server.workers - before) == 1

    await eventually(replaced)
    server.process.terminate()
    assert server.process.wait(15) == 0


async def test_workers_outlive_the_loss_of_their_metrics_folder(
    serve, visit, cluster, monkeypatch, tmp_path
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    server = serve(cluster.new_database(), workers=2)
    (folder,) = tmp_path.glob("boardroom-metrics-*")

    async def both_have_started():
        return len(list(folder.glob("gauge_livemin_*"))) == 2

    await eventually(both_have_started)
    shutil.rmtree(folder)
    table = await Table.open(visitor := visit(server))
    await table.play(2)
    await eventually(both_have_started)
    before = await figure(visitor, "moves_total")
    await table.play(3)
    assert (await figure(visitor, "moves_total"), server.errors) == (before + 3, [])
