"""Reports, and the evidence that they keep."""

import json
import uuid
from datetime import datetime, timedelta

from tests.support.callers import ok, refusal
from tests.support.databases import count, run_sql
from tests.support.operators import every_item, new_key, new_moderator
from tests.support.tables import Table


async def report(reporter, accused, **more):
    return await reporter.post("/v1/reports", {"player": accused.id, "reason": "rude", **more})


async def about(admin, accused, **query):
    reports = await every_item(admin, "/v1/admin/reports", **query)
    return [each for each in reports if each["player"] == accused.id]


async def test_the_evidence_outlasts_the_accused_for_ninety_days(visitor):
    troll, ada = await visitor.sign_up("Troll"), await visitor.sign_up("Ada")
    table, moderator = await Table.seat([troll, ada]), await new_moderator(visitor)
    for player, text in ((troll, "first"), (ada, "stop"), (troll, '<b>"second"</b>\n')):
        ok(await player.do("chat", table.game, {"text": text}))
    made = ok(await report(ada, troll, game=table.id), 201)
    ok(await troll.call("DELETE", "/v1/me"))

    (kept,) = await about(moderator, troll)
    assert made.items() < kept.items()
    assert (kept["name"], kept["reporter"], kept["reporter_name"]) == ("Troll", ada.id, "Ada")
    assert [line["text"] for line in kept["lines"]] == ["first", '<b>"second"</b>\n']
    made_at, expires_at = (datetime.fromisoformat(kept[k]) for k in ("created_at", "expires_at"))
    assert expires_at - made_at == timedelta(days=90)

    expire = f"UPDATE reports SET expires_at = 1 WHERE id = '{made['id']}';"
    run_sql(visitor.server.database_url, expire)
    assert await about(moderator, troll) == []


async def test_without_a_game_it_keeps_only_what_the_reporter_could_read(visitor):
    troll, ada, bob = [await visitor.sign_up() for _ in range(3)]
    for other, text in ((ada, "to ada"), (bob, "to bob")):
        table = await Table.seat([troll, other], visibility="private")
        ok(await troll.do("chat", table.game, {"text": text}))
    assert refusal(await report(ada, troll, game=table.id)) == (404, "game_not_found")
    ok(await report(ada, troll, game=" "), 201)
    (kept,) = await about(await new_key(visitor), troll)
    assert (kept["game"], [line["text"] for line in kept["lines"]]) == (None, ["to ada"])


async def test_it_has_what_was_said_at_a_table_that_was_left_and_before_a_rematch(visitor):
    troll, ada = await visitor.sign_up(), await visitor.sign_up()
    old = await Table.seat([troll, ada], visibility="private")
    ok(await troll.do("chat", old.game, {"text": "in the game"}))
    ok(await ada.do("resign", old.game))
    rematch = ok(await troll.do("rematch", old.game))
    left = ok(await ada.do("join", await troll.create(3, label="a label")))
    ok(await troll.do("chat", left, {"text": "while waiting"}))
    for game in (left, rematch):
        ok(await ada.do("leave", game))
    ok(await troll.do("chat", left, {"text": "after she left"}))

    for named in ({}, {"game": left["id"]}, {"game": rematch["id"]}):
        ok(await report(ada, troll, **named))
    reports = await about(await new_key(visitor), troll)
    shown = ["in the game", "a label", "while waiting"]
    assert [[line["text"] for line in each["lines"]] for each in reports] == [shown] * 3
    assert [each["game_status"] for each in reports] == ["waiting", "waiting", None]


async def test_a_report_that_cannot_be_made_says_why(visitor):
    table, ada = await Table.open(visitor), await visitor.sign_up()
    accused = table.players[0]
    assert refusal(await report(ada, accused, game=table.id)) == (403, "not_a_player")
    assert refusal(await report(ada, accused, player="0" * 16)) == (404, "player_not_found")
    for wrong in (
        {"player": ada.id},
        {"player": "house:steady"},
        {"reason": " "},
        {"reason": "x" * 501},
    ):
        reply = await report(ada, accused, **wrong)
        assert (reply.status_code, [reply.json()["field"]]) == (422, list(wrong))
    assert await about(await new_key(visitor), accused) == []


async def test_asking_twice_makes_one_report_and_one_notification_until_it_is_closed(visitor):
    key, troll, ada = await new_key(visitor), await visitor.sign_up(), await visitor.sign_up()
    url, kind = visitor.server.database_url, uuid.uuid4().hex
    run_sql(url, f"INSERT INTO subscriptions VALUES ('report.created', '{kind}', 0);")
    first, again = ok(await report(ada, troll)), ok(await report(ada, troll))
    run_sql(url, f"DELETE FROM subscriptions WHERE kind = '{kind}';")
    assert first == again
    assert (
        count(url, f"jobs WHERE kind = '{kind}' AND data LIKE '%{json.dumps(first['id'])}%'") == 1
    )
    assert count(url, f"jobs WHERE kind = '{kind}'") == 1

    for _ in range(2):
        assert ok(await key.post(f"/v1/admin/reports/{first['id']}/close"))["status"] == "closed"
    second = ok(await report(ada, troll))
    for status, wanted in ((" Open", [second]), ("closed", [first]), ("", [second, first])):
        listed = await about(key, troll, status=status, limit=1)
        assert [each["id"] for each in listed] == [each["id"] for each in wanted]


async def test_a_report_about_a_moderator_is_hidden_from_them_and_closed_by_the_operator(visitor):
    accused, other = await new_moderator(visitor), await new_moderator(visitor)
    ada = await visitor.sign_up()
    close = f"/v1/admin/reports/{ok(await report(ada, accused))['id']}/close"
    assert (await about(accused, accused), len(await about(other, accused))) == ([], 1)
    assert ok(await accused.get(f"/v1/admin/players/{ada.id}/export"))["reports"] == []
    assert refusal(await accused.post(close)) == (404, "report_not_found")
    assert refusal(await other.post(close)) == (403, "forbidden")
    ok(await (await new_key(visitor)).post(close))


async def test_reports_and_exports_are_rate_limited(serve, visit):
    visitor = visit(serve(rate_limits="on"))
    troll, ada = await visitor.sign_up(), await visitor.sign_up()
    reports = [(await report(ada, troll, reason=f"no. {n}")).status_code for n in range(11)]
    exports = [(await ada.get("/v1/me/export")).status_code for _ in range(6)]
    assert (reports, exports) == ([201] * 10 + [429], [200] * 5 + [429])
