"""Finding players and acting on them, through the API."""

import uuid

import pytest

from tests.support.callers import PASSWORD, ok, refusal
from tests.support.databases import dump, run_sql
from tests.support.operators import every_item, log_in, new_identity, new_key, new_moderator
from tests.support.tables import Table

PLAYERS = "/v1/admin/players"


async def found(admin, search, **query):
    return {each["id"] for each in await every_item(admin, PLAYERS, search=search, **query)}


async def test_a_player_is_found_as_people_would_type_them(visitor):
    key, tag = await new_key(visitor), str(uuid.uuid4().int)[:12]
    emile = await visitor.new_account(f"Émile {tag}")
    percent, outsider = await visitor.sign_up(f"100% {tag}"), await new_identity(key, f"x {tag}")
    for search in (f" e\u0301MILE {tag}", emile.id.upper(), emile.username[3:].upper()):
        assert await found(key, search) == {emile.id}
    assert await found(key, f"% {tag}") == {percent.id}
    assert await found(key, outsider.subject) == {outsider.id}
    assert await found(key, tag, limit=1) == {emile.id, percent.id, outsider.id}
    assert await found(key, "a\0") == await found(key, "a" * 1000) == set()
    assert ok(await key.get(f"{PLAYERS}/{emile.username.upper()}"))["id"] == emile.id

    ok(await key.post(f"{PLAYERS}/{percent.id}/ban"))
    ok(await emile.call("DELETE", "/v1/me"))
    moderator = await new_moderator(visitor, tag)
    assert await found(key, tag, banned=True) == {percent.id}
    assert await found(key, tag, moderators=True) == {moderator.id}
    assert await found(key, emile.id) == set()


async def test_a_moderator_never_learns_a_subject(visitor):
    key, moderator = await new_key(visitor), await new_moderator(visitor)
    ada = await new_identity(key)
    assert ok(await key.get(f"{PLAYERS}/{ada.id}"))["subject"] == ada.subject
    assert await found(moderator, ada.subject) == set()
    for path in (f"?search={ada.id}", f"/{ada.id}", f"/{ada.id}/export"):
        shown = str(ok(await moderator.get(PLAYERS + path)))
        assert (ada.id in shown, ada.subject in shown) == (True, False)


async def test_a_ban_erases_only_when_asked_and_on_every_replica(visit, replicas):
    here, there = map(visit, replicas)
    moderator, insult = await new_moderator(here), uuid.uuid4().hex
    troll, bob = await there.new_account(f"name {insult}"), await there.sign_up()
    table = await Table.seat([troll, bob], label=f"label {insult}")
    ok(await troll.do("chat", table.game, {"text": f"chat {insult}"}))
    socket = await troll.socket()

    async def shown():
        listed = ok(await there.get("/v1/games", player=bob.id))
        return str([await bob.read(table.game), await bob.events(table.game), listed])

    assert ok(await moderator.post(f"{PLAYERS}/{troll.id}/ban"), 200)["standing"] == "banned"
    assert await socket.closed() == 1008
    assert (await bob.read(table.game))["seats"][0]["resigned"]
    assert all([f"{kind} {insult}" in await shown() for kind in ("name", "chat", "label")])

    banned = ok(await moderator.post(f"{PLAYERS}/{troll.id}/ban", {"erase": True}), 200)
    assert banned["name"] == "Banned player"
    assert insult not in await shown() + dump(here.server.database_url)

    ok(await moderator.post(f"{PLAYERS}/{troll.id}/unban"))
    ok(await (await log_in(troll)).get("/v1/me"))


async def test_a_ban_gives_up_a_seat_that_was_only_held(visitor):
    host, troll = await visitor.sign_up(), await visitor.sign_up()
    game = await host.create(invited=[troll.id])
    ok(await (await new_key(visitor)).post(f"{PLAYERS}/{troll.id}/ban"))
    assert (await host.events(game))[-1]["type"] == "invitation_declined"


async def test_a_new_name_shows_in_old_games(visitor):
    table, moderator = await Table.open(visitor), await new_moderator(visitor)
    path = f"{PLAYERS}/{table.players[0].id}"
    assert refusal(await moderator.call("PATCH", path, {"name": "a\nb"}))[0] == 422
    assert ok(await moderator.call("PATCH", path, {"name": " Polite "}))["name"] == "Polite"
    assert (await visitor.read(table.game, at=0))["seats"][0]["player"]["name"] == "Polite"


async def test_only_the_operator_acts_on_a_moderator(visitor):
    key, one, other = (
        await new_key(visitor),
        await new_moderator(visitor),
        await new_moderator(visitor),
    )
    acts = (
        ("PATCH", "", {"name": "x"}),
        ("GET", "/export", None),
        ("POST", "/ban", None),
        ("POST", "/unban", None),
    )
    for method, act, body in acts:
        for target in (one, other):
            reply = await one.call(method, f"{PLAYERS}/{target.id}{act}", body)
            assert refusal(reply) == (403, "forbidden")
        ok(await key.call(method, f"{PLAYERS}/{other.id}{act}", body))


async def test_the_operator_resets_signs_out_and_deletes(visitor):
    key, ada, bob = await new_key(visitor), await visitor.new_account(), await visitor.sign_up()
    table, path = await Table.seat([ada, bob]), f"{PLAYERS}/{ada.id}"

    password = ok(await key.post(f"{path}/reset-password"))["password"]
    old = {"username": ada.username, "password": PASSWORD}
    assert (
        refusal(await ada.get("/v1/me"))[0] == refusal(await ada.post("/v1/tokens", old))[0] == 401
    )

    ada = await log_in(ada, password=password)
    ok(await key.call("DELETE", f"{path}/tokens"), 204)
    assert refusal(await ada.get("/v1/me"))[0] == 401

    ok(await key.call("DELETE", path), 204)
    seat = (await bob.read(table.game))["seats"][0]
    assert (seat["player"]["name"], seat["resigned"]) == ("Deleted player", True)
    assert ada.username not in dump(visitor.server.database_url)
    for gone in (path, f"{PLAYERS}/%00", f"{PLAYERS}/house:steady"):
        assert refusal(await key.call("DELETE", gone)) == (404, "player_not_found")


@pytest.mark.own_server
async def test_a_row_deleted_by_hand_breaks_no_game_and_no_list(visitor):
    ada, bob, eve = [await visitor.new_account() for _ in range(3)]
    rated = {"rated": True, "clock": {"move_seconds": 600}}
    tables = [await Table.seat([bob, ada], **settings) for settings in (rated, {})]
    for table in tables:
        await table.play(8)
        ok(await ada.do("chat", table.game, {"text": "hello"}))
    waiting = await ada.create()
    for rows in ("tokens WHERE player_id", "players WHERE id"):
        run_sql(visitor.server.database_url, f"DELETE FROM {rows} = '{ada.id}';")

    assert len(ok(await visitor.get("/v1/games"))["items"]) == 3
    assert (await eve.do("join", waiting)).status_code in (200, 409)
    key = await new_key(visitor)
    for table in tables:
        names = {seat["player"]["name"] for seat in (await bob.read(table.game))["seats"]}
        assert names == {"ada", "Deleted player"}
        assert ok(await bob.do("resign", table.game))["status"] != "playing"
        assert await bob.events(table.game)
        ok(await key.get(f"/v1/admin/games/{table.id}/chat"))
    assert len(ok(await bob.get("/v1/me/export"))["games"]) == 2
    assert refusal(await visitor.get(f"/v1/players/{ada.id}")) == (404, "player_not_found")
    ok(await visitor.get("/v1/leaderboard"))
