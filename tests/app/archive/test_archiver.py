"""An archived game gives the same answers as before."""

import asyncio

from tests.support.callers import eventually, ok, refusal
from tests.support.databases import count, run_sql
from tests.support.records import RECORDS, bare
from tests.support.servers import boardroom
from tests.support.tables import Table

SHORTEST = min(RECORDS, key=lambda record: len(record["moves"]))


async def every_answer(visitor, table):
    game, last = f"/v1/games/{table.id}", table.game["state"]["move_number"]
    paths = [game, f"{game}/record", f"{game}/net-worth", "/v1/games"]
    paths += [f"{game}?at={number}" for number in (0, 1, 17, last - 1, last)]
    paths += [f"{game}/events?after={seq}" for seq in (0, 9, table.game["seq"] - 1)]
    found = [
        ok(await viewer.get(path)) for viewer in (visitor, *table.players[:2]) for path in paths
    ]
    for number in (0, last - 1):
        move = table.record["moves"][number]
        found.append(ok(await table.players[move["seat"]].move(table.game, number, bare(move))))
    socket = await table.players[0].socket()
    await socket.watch(table.game, after=3)
    return [*found, await socket.reach(table.game)]


async def test_every_answer_stays_the_same_and_the_table_lives_on(serve, visit, database_url):
    visitor = visit(server := serve(database_url))
    table = await Table.open(visitor, SHORTEST)
    ada, bob, *_ = table.players
    ok(await bob.do("chat", table.game, {"text": '"type":"chat" 🎲'}))
    await table.play()
    before = await every_answer(visitor, table)
    for archived in (1, 0):
        done = boardroom("archive", "--all", database_url=database_url)
        assert done.stdout == f"games archived: {archived}\n"
    assert count(database_url, "changes") == 1
    assert await every_answer(visitor, table) == before

    ok(await ada.do("chat", table.game, {"text": "again?"}))
    rematch = ok(await ada.do("rematch", table.game))
    ok(await bob.call("DELETE", "/v1/me"))
    events = await ada.events(table.game)
    assert [event["seq"] for event in events] == list(range(1, table.game["seq"] + 3))
    assert [event["text"] for event in events if event["type"] == "chat"] == [None, "again?"]
    assert ((await ada.read(table.game))["rematch"], server.errors) == (rematch["id"], [])


async def test_an_aborted_game_keeps_its_secrets_in_the_archive(serve, visit, database_url):
    visitor = visit(serve(database_url, archive_after_seconds=0))
    table = await Table.open(visitor)
    await table.play(4)
    events = await visitor.events(table.game)
    assert (
        boardroom(
            "games", "abort", table.id, database_url=database_url, archive_after_seconds=0
        ).returncode
        == 0
    )
    await until(lambda: count(database_url, "archives") == 1)
    assert (await visitor.events(table.game))[:-1] == events
    assert refusal(await visitor.get(f"/v1/games/{table.id}/record")) == (409, "game_not_finished")


async def until(holds):
    await eventually(lambda: asyncio.to_thread(holds))


async def cancelled_games(player, number):
    return [ok(await player.do("cancel", await player.create())) for _ in range(number)]


async def test_a_kill_in_the_middle_of_a_backlog_loses_no_game(serve, visit, cluster):
    first = serve(url := cluster.new_database())
    ada = await visit(first).sign_up()
    games, open_game = await cancelled_games(ada, 40), await ada.create()
    before = [await ada.events(game) for game in games]
    first.kill()
    run_sql(url, "UPDATE jobs SET due_at = 0")

    replicas = [serve(url, wait=False) for _ in range(2)]
    await until(lambda: count(url, "archives") >= 3)
    replicas[0].kill()
    at_once = asyncio.to_thread(boardroom, "archive", "--all", database_url=url)
    assert (await at_once).returncode == 0
    run_sql(url, "UPDATE jobs SET due_at = 0")  # The dead replica's lease ends.
    await until(lambda: count(url, "jobs") == 0)
    ada = ada.on(replicas[1].wait_until_ready())
    assert [await ada.events(game) for game in games] == before
    assert (count(url, "archives"), len(await ada.events(open_game))) == (40, 2)
    assert [line for server in (first, *replicas) for line in server.errors] == []


async def test_endless_chat_does_not_grow_an_archive(serve, visit, database_url):
    table = await Table.open(visitor := visit(server := serve(database_url)), SHORTEST)
    await table.play(5)
    ok(await table.mover.do("chat", table.game, {"text": "again"}))
    run_sql(database_url, REPEAT_THE_LAST_LINE)
    server.restart()
    await table.play()
    before = await every_answer(visitor, table)
    assert boardroom("archive", "--all", database_url=database_url).returncode == 0
    assert 100 < count(database_url, "changes") < 1000
    assert await every_answer(visitor, table) == before


REPEAT_THE_LAST_LINE = """
CREATE TEMP TABLE n AS
    WITH RECURSIVE n (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 2000) SELECT n FROM n;
INSERT INTO changes SELECT game_id, games.seq + n, at, decided_by, moves_played, seat, move, events,
    snapshot FROM n, changes JOIN games ON games.seq = changes.seq;
INSERT INTO chat SELECT game_id, seq + n, player_id, text FROM n, chat;
UPDATE games SET seq = seq + 2000;
"""
