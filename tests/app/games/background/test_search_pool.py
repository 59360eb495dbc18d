"""`shark` searches in worker processes, and `steady` moves when they cannot."""

import asyncio
import os
import signal

import engine
from app.games.background.search_pool import SearchPool
from tests.support.callers import eventually, ok
from tests.support.metrics import figure


def first_move(known, seconds):
    return known.legal_moves[0]


async def play_on(player, games, until):
    """Make the player's moves until something holds."""

    async def look():
        for game in [await player.read(game) for game in games]:
            if game["legal_moves"]:
                ok(await player.move(game, game["state"]["move_number"], game["legal_moves"][0]))
        return await until()

    await eventually(look, 90)


def searches(caller, *outcomes):
    async def count():
        return sum([await figure(caller, "searches_total", outcome=each) for each in outcomes])

    return count


async def test_a_search_process_that_dies_costs_one_search_and_is_replaced(serve, visit):
    server = serve(shark_seconds=0.05, shark_workers=1)
    ada = await visit(server).sign_up()
    games = [await ada.create(4, bots=["shark"] * 3) for _ in range(3)]
    await play_on(ada, games[:1], until=searches(ada, "done"))

    (worker,) = server.workers
    os.kill(worker, signal.SIGKILL)
    await play_on(ada, games[1:2], until=searches(ada, "died"))
    done = searches(ada, "done")
    before = await done()

    async def searching_again():
        return await done() > before

    await play_on(ada, games[2:], until=searching_again)
    assert server.errors == []


async def test_games_go_on_while_every_search_process_is_stuck(serve, visit):
    server = serve(shark_seconds=0.02, shark_workers=1)
    ada = await visit(server).sign_up()
    games = [await ada.create(2, bots=["shark"]) for _ in range(2)]
    await play_on(ada, games[:1], until=searches(ada, "done", "late"))
    os.kill(min(server.workers), signal.SIGSTOP)

    async def finished():
        return (await ada.read(games[1]))["state"]["move_number"] > 20

    await play_on(ada, games[1:], until=finished)
    assert await searches(ada, "busy", "late")() > 0


async def test_one_replica_searches_for_each_move(serve, visit, cluster):
    url = cluster.new_database()
    here, there = (visit(serve(url, shark_seconds=2)) for _ in range(2))
    ada = await here.sign_up()
    game = await ada.create(2, bots=["shark"], ruleset="too-big-to-fail", first_seat=1)
    await ada.wait_for(game, lambda game: game["legal_moves"])
    assert await figure(here, "searches_total") > 0
    assert await figure(there, "searches_total") == 0


async def test_a_host_of_many_games_crowds_out_only_their_own_searches(serve, visit):
    server = serve(shark_seconds=0.3, shark_workers=1, log_level="debug")
    greedy, modest = [await visit(server).sign_up() for _ in range(2)]
    table = {"bots": ["shark"], "ruleset": "too-big-to-fail", "first_seat": 1}
    await greedy.wait_for(await greedy.create(**table), lambda game: game["legal_moves"])
    await asyncio.gather(*(greedy.create(**table) for _ in range(20)))
    game = await modest.create(**table)
    await modest.wait_for(game, lambda game: game["legal_moves"])
    await eventually(searches(modest, "busy"))
    theirs = [line["outcome"] for line in server.logged("search") if line["game"] == game["id"]]
    assert set(theirs) == {"done"}


async def test_spare_work_waits_for_every_search_even_those_that_came_later():
    state, _ = engine.new_game(engine.RULESETS["too-big-to-fail"], 2, engine.TILES, 0)
    known, pool = engine.knowledge(state, 0), SearchPool(workers=1, seconds=30)

    def search():
        return pool.move(first_move, known, "ada")

    try:
        pieces = [search(), pool.in_spare_time(os.getpid), search(), search()]
        ended = [await piece for piece in asyncio.as_completed([*map(asyncio.create_task, pieces)])]
    finally:
        pool.close()
    assert ended[:3] == [known.legal_moves[0]] * 3
    assert ended[3] not in (os.getpid(), "died", "failed", "late")
