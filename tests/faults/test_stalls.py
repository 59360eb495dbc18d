"""Peers that stop reading, or vanish; and stopping the server whatever state they are in."""

import asyncio
import socket as sockets
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.support.callers import eventually, ok, until_ready
from tests.support.crowd import Crowd
from tests.support.metrics import figure, until_sockets_are
from tests.support.tables import Table, seqs


async def stalled_socket(player):
    """A socket with more waiting for it than the system's buffers hold."""
    game = await player.create()
    for _ in range(40):
        ok(await player.do("chat", game, {"text": "😀" * 500}))
    raw = sockets.socket()
    raw.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    raw.connect(("127.0.0.1", player.server.port))
    socket = await player.socket(sock=raw)
    socket.connection.transport.pause_reading()
    for _ in range(90):
        await socket.send({"type": "watch", "game": game["id"]})
        await player.read(game)
    return socket


async def test_a_socket_that_stops_reading_holds_up_no_one_and_can_catch_up(serve, visit):
    table = await Table.open(visit(serve()))
    ada, bob = table.players
    stalled, healthy, began = await stalled_socket(ada), await bob.socket(), table.game["seq"]
    game = await table.play(50)
    assert await healthy.reach(game) == await bob.events(game, began)

    stalled.connection.transport.resume_reading()
    assert await stalled.reach(game) == await ada.events(game, began)


async def test_a_stalled_socket_and_a_dead_peer_are_let_go(serve, visit):
    visitor = visit(serve(ping_seconds=3))
    alive, dead = await visitor.socket(), await visitor.socket()
    dead.connection.transport.pause_reading()  # So it answers no ping.
    with suppress(ConnectionClosed):  # It may be let go before it has asked for everything.
        await stalled_socket(await visitor.sign_up())
    await until_sockets_are(visitor, 1)
    assert await figure(visitor, "games_followed") == 0
    assert await alive.drain() == []


async def stopped(server):
    server.process.terminate()
    return await asyncio.to_thread(server.process.wait, 30)


async def test_sigterm_finishes_what_is_in_flight_and_tells_everyone(serve, visit, database_url):
    server = serve(database_url)
    visitor = visit(server)
    crowd, quiet = await Crowd.gather(visitor, 8), await Table.open(visitor)
    socket = await quiet.mover.socket()
    polling = asyncio.create_task(visitor.events(quiet.game, quiet.game["seq"], wait=60))
    playing = crowd.play(15)
    await crowd.make_progress(30)

    assert await stopped(server) == 0
    assert (await polling, await socket.closed()) == ([], 1012)
    await asyncio.to_thread(server.start)
    await playing
    await crowd.check()
    assert server.errors == []


async def test_sigterm_lets_a_sockets_move_be_committed_and_acknowledged(serve, visit, own_cluster):
    server = serve(own_cluster.new_database())
    table = await Table.open(visit(server))
    socket, move = await table.mover.socket(), await table.next_move()
    with own_cluster.frozen():
        await socket.send({"type": "move", "game": table.id, "move_number": 0, "move": move})
        await socket.drain()
        server.process.terminate()

        async def is_stopping():
            return '"stopping"' in server.log

        await eventually(is_stopping)
    assert await socket.closed() == 1012
    assert socket.frames[-1]["type"] == "ack"
    assert seqs(socket.events[table.id])[0] == table.game["seq"] + 1


@pytest.mark.parametrize("workers", [1, 2])
async def test_sigterm_ends_it_despite_a_stalled_socket_and_a_frozen_postgres(
    serve, visit, own_cluster, workers
):
    server = serve(own_cluster.new_database(), workers=workers)
    table = await Table.open(visit(server))
    await stalled_socket(table.mover)
    healthy, move = await table.bystander.socket(), await table.next_move()
    with own_cluster.frozen():
        moving = asyncio.create_task(table.mover.move(table.game, 0, move))
        await asyncio.sleep(0.3)
        assert await stopped(server) == 0
    assert ((await moving).status_code, await healthy.closed()) == (503, 1012)


async def test_sigterm_after_a_slow_reader_has_sent_close_still_tells_the_others(serve, visit):
    server = serve()
    visitor = visit(server)
    stalled = await stalled_socket(await visitor.sign_up())
    others = [await visitor.socket() for _ in range(8)]
    stalled.connection.transport.write(Frame(Opcode.CLOSE, b"\x03\xe8").serialize(mask=True))
    await others[0].drain()
    assert await stopped(server) == 0
    assert ({await socket.closed() for socket in others}, server.errors) == ({1012}, [])


async def test_while_it_drains_it_is_not_ready_but_still_serves(serve, visit):
    server = serve(drain_seconds=4)
    table = await Table.open(visitor := visit(server))
    socket = await table.mover.socket()
    server.process.terminate()
    await until_ready(visitor, False)
    await socket.reach(await table.play(1))
    ok(await visitor.get("/healthz"))
    assert (await socket.closed(), await asyncio.to_thread(server.process.wait, 30)) == (1012, 0)
