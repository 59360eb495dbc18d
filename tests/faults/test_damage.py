"""A stored row that cannot be read is named and counted, and stops nothing else."""

import json

import pytest

from tests.support.callers import ok, refusal
from tests.support.databases import count, run_sql
from tests.support.metrics import figure
from tests.support.operators import command, every_item, new_key
from tests.support.servers import boardroom
from tests.support.tables import Table

pytestmark = pytest.mark.logs_errors("is damaged")

LAST_CHANGE = "game_id = '{0}' AND seq = (SELECT seq FROM games WHERE id = '{0}')"
DAMAGES = {
    "snapshot": f"UPDATE changes SET snapshot = substr(snapshot, 1, 40) WHERE {LAST_CHANGE};",
    "missing": f"DELETE FROM changes WHERE {LAST_CHANGE};",
    "setup": "UPDATE games SET setup = substr(setup, 1, 40) WHERE id = '{0}';",
}
DAMAGED = (500, "internal_error")


def damage(server, how, *games):
    run_sql(server.database_url, "".join(DAMAGES[how].format(game["id"]) for game in games))
    server.restart()


def named(server):
    return {json.loads(line)["game"] for line in server.errors}


@pytest.mark.parametrize("how", DAMAGES)
async def test_all_else_goes_on_and_an_operator_can_abort_it(serve, visit, database_url, how):
    visitor = visit(server := serve(database_url))
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    healthy, playing = await Table.seat([ada, eve]), await Table.seat([ada, bob])
    await playing.play(4)
    pooled = ok(await ada.post("/v1/matchmaking", {"seats": 2}))
    damage(server, how, playing.game, pooled)

    reply = await ada.get(f"/v1/games/{playing.id}")
    assert (refusal(reply), playing.id in reply.text) == (DAMAGED, True)
    assert [game["id"] for game in await every_item(visitor, "/v1/games", limit=1)] == [healthy.id]
    assert (await ada.socket()).hello["games"] == [healthy.id]
    assert ok(await eve.post("/v1/matchmaking", {"seats": 2}))["id"] != pooled["id"]
    assert [game["id"] for game in ok(await ada.get("/v1/me/export"))["games"]] == [healthy.id]
    ok(await ada.call("DELETE", "/v1/me"))
    assert (await eve.read(healthy.game))["status"] == "finished"
    assert named(server) == {playing.id, pooled["id"]}
    assert await figure(visitor, "damaged_rows_total", what="game") > 0

    ok(await (await new_key(visitor)).post(f"/v1/admin/games/{playing.id}/abort"))
    await command(server, "games", "abort", pooled["id"])
    assert "already aborted" in await command(server, "games", "abort", playing.id, status=1)
    assert count(database_url, "games WHERE status = 'aborted' AND due_at IS NULL") == 2
    assert ok(await bob.get("/v1/games", player="me", status="playing"))["items"] == []
    if how != "setup":
        game = await bob.on(server.restart()).read(playing.game)
        assert (game["status"], game["you"], game["state"]["move_number"]) == ("aborted", 1, 3)


async def test_commands_do_the_rest_and_then_fail(serve, visit, database_url):
    visitor = visit(server := serve(database_url))
    tables = [await Table.open(visitor) for _ in range(4)]
    for table in tables:
        await table.play(3)
        ok(await table.mover.do("resign", table.game))
    damage(server, "snapshot", tables[1].game)
    run_sql(database_url, f"DELETE FROM changes WHERE game_id = '{tables[2].id}' AND seat = 0;")
    assert refusal(await visitor.get(f"/v1/games/{tables[2].id}/record")) == DAMAGED

    exported = boardroom("games", "export", database_url=database_url)
    records = map(json.loads, exported.stdout.splitlines())
    assert [record["game_id"] for record in records] == [tables[3].id, tables[0].id]
    archived = boardroom("archive", "--all", database_url=database_url)
    assert archived.stdout == "games archived: 3\n"
    for done in (exported, archived):
        assert (done.returncode, f"game {tables[1].id} is damaged" in done.stderr) == (1, True)

    run_sql(database_url, "UPDATE archives SET data = substr(data, 1, 40);")
    assert refusal(await visitor.get(f"/v1/games/{tables[0].id}/events")) == DAMAGED
    assert named(server) == {tables[0].id, tables[2].id}


async def test_a_report_is_listed_without_its_damaged_lines(serve, visit):
    visitor = visit(server := serve())
    ada, troll = await visitor.sign_up(), await visitor.sign_up()
    made = ok(await ada.post("/v1/reports", {"player": troll.id, "reason": "rude"}))
    run_sql(server.database_url, "UPDATE reports SET lines = '[{';")
    (report,) = await every_item(await new_key(visitor), "/v1/admin/reports")
    assert (report["reason"], report["lines"]) == ("rude", [])
    assert [json.loads(line)["report"] for line in server.errors] == [made["id"]]


async def test_bytes_that_are_no_text_spoil_only_their_own_row_of_sqlite(serve, visit):
    ada = await visit(server := serve()).sign_up()
    sound, damaged = await ada.create(), await ada.create()
    rows = LAST_CHANGE.format(damaged["id"])
    run_sql(
        server.database_url, f"UPDATE changes SET snapshot = CAST(x'5bff' AS TEXT) WHERE {rows};"
    )
    assert [game["id"] for game in await every_item(ada, "/v1/games")] == [sound["id"]]
    assert named(server) == {damaged["id"]}
