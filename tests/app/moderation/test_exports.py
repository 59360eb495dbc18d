"""A player's data."""

import json
import re

from tests.support.callers import ok
from tests.support.databases import count, run_sql
from tests.support.operators import new_key, new_moderator
from tests.support.tables import Table


async def test_an_export_has_the_players_own_data_and_no_one_elses(visitor):
    ada, bob = await visitor.new_account(), await visitor.sign_up()
    table = await Table.seat([ada, bob], visibility="private")
    for player, other, words in ((ada, bob, "by ada"), (bob, ada, "by bob")):
        ok(await player.do("chat", table.game, {"text": f"said {words}"}))
        ok(await player.post("/v1/reports", {"player": other.id, "reason": f"reported {words}"}))
        ok(await player.call("PUT", f"/v1/me/blocks/{other.id}"))

    reply = await ada.get("/v1/me/export")
    export = ok(reply)
    assert (export["player"]["username"], export["games"]) == (
        ada.username,
        [await ada.read(table.game)],
    )
    assert [each["id"] for each in export["blocks"]] == [bob.id]
    assert re.findall(r"\w+ by \w+", reply.text) == ["reported by ada", "said by ada"]
    assert "argon2" not in reply.text
    assert reply.headers["cache-control"] == "no-store"


async def test_an_admins_export_shows_no_hand_and_no_invite(visitor):
    table = await Table.open(visitor, visibility="private")
    for admin in (await new_key(visitor), await new_moderator(visitor)):
        reply = await admin.get(f"/v1/admin/players/{table.players[0].id}/export")
        (game,) = ok(reply)["games"]
        assert game == await visitor.read(table.game, invite=table.game["invite"])
        assert not [tile for tile in table.game["state"]["hand"] if json.dumps(tile) in reply.text]
        assert table.game["invite"] not in reply.text


async def test_a_long_export_leaves_nothing_out_and_deletion_leaves_nothing_behind(visitor):
    ada, numbers = await visitor.sign_up(), range(1001, 2102)
    games = [(await ada.create(visibility="private"))["id"] for _ in range(21)]
    lines = ", ".join(f"('{games[n % 2]}', {n}, '{ada.id}', '{n}')" for n in numbers)
    ratings = ", ".join(f"('{ada.id}', {n}, NULL, 0, 0, {n})" for n in numbers)
    history = 'rating_changes (player_id, number, game_id, at, "before", "after")'
    rows = f"INSERT INTO chat VALUES {lines}; INSERT INTO {history} VALUES {ratings};"
    run_sql(visitor.server.database_url, rows)

    export = ok(await ada.get("/v1/me/export"))
    assert sorted(game["id"] for game in export["games"]) == sorted(games)
    assert sorted(int(line["text"]) for line in export["chat"]) == list(numbers)
    assert [change["after"] for change in export["ratings"]] == list(numbers)

    ok(await ada.call("DELETE", "/v1/me"))
    for table in ("chat", "rating_changes"):
        assert count(visitor.server.database_url, f"{table} WHERE player_id = '{ada.id}'") == 0
