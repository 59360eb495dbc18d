"""Reading a game's chat and aborting it, and the log of such acts."""

import pytest

from tests.support.callers import ok, refusal
from tests.support.databases import run_sql
from tests.support.operators import every_item, new_identity, new_key, new_moderator
from tests.support.tables import Table


async def test_a_moderator_reads_a_private_games_chat_and_aborts_it(visitor):
    moderator, table = await new_moderator(visitor), await Table.open(visitor, visibility="private")
    said = [(player, f"line {n}") for n in range(3) for player in table.players]
    for player, text in said:
        ok(await player.do("chat", table.game, {"text": text}))
    path = f"/v1/admin/games/{table.id}"

    lines = await every_item(moderator, f"{path}/chat", limit=2)
    assert [(line["player"], line["text"]) for line in lines] == [(p.id, text) for p, text in said]
    assert refusal(await moderator.get(f"/v1/games/{table.id}")) == (404, "game_not_found")

    ok(await moderator.post(f"{path}/abort"), 204)
    assert (await table.refresh())["status"] == "aborted"
    assert refusal(await moderator.post(f"{path}/abort")) == (409, "game_not_playing")
    assert refusal(await moderator.get("/v1/admin/games/%00/chat")) == (404, "game_not_found")


async def test_a_moderator_cannot_abort_their_way_out_of_a_game(visitor):
    moderator = await new_moderator(visitor)
    table = await Table.seat([moderator, await visitor.sign_up()])
    assert refusal(await moderator.post(f"/v1/admin/games/{table.id}/abort")) == (403, "forbidden")
    assert (await table.refresh())["status"] == "playing"


async def test_the_log_has_each_act_and_no_refused_one(visitor):
    key, moderator = await new_key(visitor), await new_moderator(visitor)
    ada = await new_identity(key)
    await new_identity(key, subject=ada.subject)
    table, path = await Table.seat([ada, await visitor.sign_up()]), f"/v1/admin/players/{ada.id}"
    ok(await moderator.get(f"/v1/admin/games/{table.id}/chat"))
    for _ in range(2):
        await moderator.post(f"/v1/admin/games/{table.id}/abort")
    ok(await moderator.call("PATCH", path, {"name": "Polite"}))
    ok(await moderator.post(f"{path}/ban", {"erase": True}))
    ok(await moderator.post(f"{path}/unban"))
    ok(await key.get(f"{path}/export"))
    refusal(await moderator.call("DELETE", path))
    ok(await key.call("DELETE", path))

    entries = await every_item(moderator, "/v1/admin/log", limit=7)
    ours = [each for each in reversed(entries) if each["target"] in (ada.id, table.id)]
    by_key, by_moderator = ("key", key.id, None), ("moderator", moderator.id, "mod")
    assert [(e["act"], (e["role"], e["actor"], e["actor_name"])) for e in ours] == [
        ("create_identity", by_key),
        *(
            (act, by_moderator)
            for act in ("read_chat", "abort", "rename", "ban_and_erase", "unban")
        ),
        ("export", by_key),
        ("delete", by_key),
    ]
    assert {each["target_name"] for each in ours} == {None, "Deleted player"}


async def test_a_made_up_cursor_is_refused(visitor):
    key, table = await new_key(visitor), await Table.open(visitor)
    for path in ("players", "reports", "log", f"games/{table.id}/chat"):
        for cursor in ("\0", "9" * 30):
            reply = await key.get(f"/v1/admin/{path}", cursor=cursor)
            assert (reply.status_code, reply.json()["field"]) == (422, "cursor")


@pytest.mark.logs_errors("request failed")
async def test_an_act_and_its_entry_in_the_log_stand_or_fall_together(serve, visit):
    visitor = visit(server := serve())
    key, table = await new_key(visitor), await Table.open(visitor)
    player = f"/v1/admin/players/{table.mover.id}"
    acts = [("POST", f"{player}/ban"), ("DELETE", player), ("DELETE", f"{player}/tokens")]
    acts.append(("POST", f"/v1/admin/games/{table.id}/abort"))
    fail = "CREATE TRIGGER fail_{1} BEFORE {0} ON {1} BEGIN SELECT no_such_function(); END;"

    for writes in (
        [("INSERT", "admin_log")],
        [("UPDATE", "players"), ("DELETE", "tokens"), ("INSERT", "changes")],
    ):
        run_sql(server.database_url, "".join(fail.format(*write) for write in writes))
        for method, path in acts:
            assert refusal(await key.call(method, path)) == (500, "internal_error")
        run_sql(server.database_url, "".join(f"DROP TRIGGER fail_{name};" for _, name in writes))
        assert await every_item(key, "/v1/admin/log") == []
        await table.step()
