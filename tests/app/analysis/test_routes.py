"""Asking a server for an analysis."""

import asyncio
import os
import signal

import engine
from boardroom.analysis import analyse_game
from tests.support.callers import eventually, ok, refusal
from tests.support.databases import count, run_sql
from tests.support.metrics import figure
from tests.support.servers import boardroom
from tests.support.tables import Table

PATIENCE = 180
"""The search processes get only the time that every other process leaves over."""


async def finished(players, moves, **settings):
    table = await Table.seat(players, **settings)
    await table.play(moves)
    table.game = ok(await table.bystander.do("resign", table.game))
    return table


async def pair(visitor):
    return [await visitor.sign_up(), await visitor.sign_up()]


def path(table):
    return f"/v1/games/{table.id}/analysis"


async def until(caller, table, wanted=lambda analysis: analysis["status"] == "done"):
    async def look():
        analysis = ok(await caller.get(path(table)))
        return wanted(analysis) and analysis

    return await eventually(look, PATIENCE)


async def test_an_archived_game_is_analysed_once_and_as_it_would_be_offline(
    serve, visit, database_url
):
    visitor = visit(server := serve(database_url))
    table = await finished(players := await pair(visitor), 4)
    assert boardroom("archive", "--all", database_url=database_url).stdout == "games archived: 1\n"
    assert refusal(await visitor.get(path(table))) == (404, "analysis_not_found")

    for reply in await asyncio.gather(*(player.post(path(table)) for player in players * 2)):
        ok(reply, 202)
    analysis = await until(visitor, table)
    record = engine.load_record(ok(await visitor.get(f"/v1/games/{table.id}/record")))
    assert analysis["moves"] == [engine.dump(move) for move in analyse_game(record)]
    assert ok(await players[1].post(path(table)), 202) == analysis

    known = {"If-None-Match": (await visitor.get(path(table))).headers["etag"]}
    assert (await visitor.get(path(table), headers=known)).status_code == 304
    assert (await figure(visitor, "analysed_moves_total"), server.errors) == (4, [])


async def test_only_a_player_of_a_finished_game_can_ask(visitor):
    ada, bob = await pair(visitor)
    playing, aborted = await Table.seat([ada, bob]), await Table.seat([ada], seats=2)
    ok(await ada.do("cancel", aborted.game))
    for table in (playing, aborted):
        for method in ("POST", "GET"):
            assert refusal(await ada.call(method, path(table))) == (409, "game_not_finished")

    outsider, over = await visitor.sign_up(), await finished([ada, bob], 0)
    assert refusal(await outsider.post(path(over))) == (403, "not_a_player")
    ok(await bob.post(path(over)))
    assert await until(outsider, over) == {"status": "done", "moves": []}


async def test_a_private_games_analysis_needs_its_invite(visitor):
    table = await finished(players := await pair(visitor), 0, visibility="private")
    ok(await players[0].post(path(table)))
    assert refusal(await visitor.get(path(table))) == (404, "game_not_found")
    assert ok(await visitor.get(path(table), invite=table.game["invite"]))["moves"] == []


async def test_requests_made_at_once_cannot_pass_a_players_limit(serve, visit, database_url):
    ada, bob = await pair(visit(serve(database_url, rate_limits="on")))
    tables = [await finished([ada, bob], 4) for _ in range(5)]
    replies = await asyncio.gather(*(ada.post(path(table)) for table in tables))
    refused = [table for table, reply in zip(tables, replies, strict=True) if reply.is_error]
    assert [refusal(r) for r in replies if r.is_error] == [(409, "too_many_analyses")] * 2
    ok(await bob.post(path(refused[0])), 202)
    ok(await ada.post(path(refused[0])), 202)


async def test_an_analysis_goes_on_from_where_a_crash_left_it(serve, visit):
    visitor = visit(server := serve(shark_workers=1))
    table = await finished(players := await pair(visitor), 40)
    ok(await players[0].post(path(table)))
    begun = await until(visitor, table, lambda analysis: analysis["moves"])
    server.kill()
    assert count(server.database_url, "analyses WHERE status = 'running'") == 1
    run_sql(server.database_url, "UPDATE jobs SET due_at = 0 WHERE kind = 'analyse'")

    server.start()
    moves = (await until(visitor, table))["moves"]
    assert [move["move_number"] for move in moves] == list(range(40))
    assert moves[: len(begun["moves"])] == begun["moves"]
    assert await figure(visitor, "analysed_moves_total") <= 40 - len(begun["moves"])


async def test_a_search_process_that_dies_leaves_the_job_to_be_tried_again(serve, visit):
    visitor = visit(server := serve(shark_workers=1))
    table = await finished(players := await pair(visitor), 30)
    ok(await players[0].post(path(table)))
    (worker,) = await eventually(lambda: asyncio.to_thread(lambda: server.workers))
    os.kill(worker, signal.SIGKILL)
    await eventually(lambda: figure(visitor, "job_faults_total", kind="analyse"))
    assert count(server.database_url, "jobs WHERE kind = 'analyse'") == 1
    assert (ok(await visitor.get(path(table)))["status"], server.errors) == ("running", [])
