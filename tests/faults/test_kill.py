"""`kill -9`."""

import asyncio

from tests.support.callers import eventually
from tests.support.crowd import Crowd
from tests.support.metrics import figure


async def test_no_acknowledged_move_is_lost_or_repeated(serve, visit, database_url):
    server = serve(database_url)
    crowd = await Crowd.gather(visit(server), 20)
    playing = crowd.play(25)
    for _ in range(2):
        await crowd.make_progress(100)
        await asyncio.to_thread(server.restart)
    await playing

    assert crowd.failures > 0
    await crowd.check()
    assert server.errors == []


async def test_house_bots_play_on_with_no_one_asking(serve, visit, database_url):
    server = serve(database_url, shark_seconds=0.1)
    ada = await visit(server).sign_up()
    # The shark leads, and its process has yet to start: it cannot move before the kill.
    game = await ada.create(3, bots=["shark", "steady"], ruleset="too-big-to-fail", first_seat=1)
    server.restart()

    async def both_have_moved():
        return await figure(ada, "moves_total", by="bot") >= 2

    await eventually(both_have_moved)
    await ada.wait_for(game, lambda game: game["legal_moves"])


async def test_a_replica_takes_over_the_bots_of_one_that_died(serve, visit, cluster):
    url = cluster.new_database()
    dying, living = serve(url, wait=False, shark_seconds=0.1), serve(url, shark_seconds=0.1)
    ada = await visit(dying.wait_until_ready()).sign_up()
    socket = await ada.on(living).socket()
    await ada.create(2, bots=["shark"], ruleset="too-big-to-fail", first_seat=1)
    dying.kill()
    await socket.until(lambda frame: frame["game"]["legal_moves"])
    assert await figure(ada.on(living), "moves_total", by="bot") >= 1
