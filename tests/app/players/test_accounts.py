"""Usernames, passwords, tokens, and deleting an account."""

import asyncio
import uuid

import engine
from tests.support.callers import PASSWORD, eventually, ok, refusal
from tests.support.databases import run_sql
from tests.support.operators import new_key
from tests.support.tables import Table


async def log_in(caller, username, password=PASSWORD):
    return await caller.post("/v1/tokens", {"username": username, "password": password})


async def second_session(player):
    return player.with_token(ok(await log_in(player, player.username), 201)["token"])


async def is_logged_out(caller):
    return (await caller.get("/v1/me")).status_code == 401


async def test_a_guest_becomes_an_account_and_keeps_their_games(visitor):
    guest, username = await visitor.sign_up(), uuid.uuid4().hex
    game = await guest.create()
    half = await guest.call("PATCH", "/v1/me", {"username": username})
    assert half.json()["field"] == "password"
    me = ok(
        await guest.call("PATCH", "/v1/me", {"username": username, "password": "pa\u0308ssword"})
    )
    assert (me["id"], me["username"], me["rating"]) == (guest.id, username, 1000)

    token = ok(await log_in(visitor, f" {username.upper()} ", "p\xe4ssword"))["token"]
    assert (await visitor.with_token(token).read(game))["you"] == 0
    assert "username" not in ok(await visitor.get(f"/v1/players/{guest.id}"))


async def test_usernames_are_unique_whatever_their_case_or_form(visitor):
    tag = uuid.uuid4().hex[:8]

    async def claim(username):
        login = {"username": username + tag, "password": PASSWORD}
        return await (await visitor.sign_up()).call("PATCH", "/v1/me", login)

    forms = ["Zoë Straße", "ZOË STRASSE", "zoe\u0308  straße", "Ｚoë\u180b Stra\u200bße"]
    replies = await asyncio.gather(*map(claim, forms))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]


async def test_a_failed_log_in_does_not_tell_whether_the_username_exists(visitor):
    ada = await visitor.new_account()
    wrong, unknown = await log_in(visitor, ada.username, "wrong"), await log_in(visitor, "nobody")
    assert refusal(wrong) == (401, "unauthenticated")
    assert wrong.content == unknown.content


async def test_logging_out_ends_one_token_on_every_replica(visit, replicas):
    ada = await visit(replicas[0]).new_account()
    phone = (await second_session(ada)).on(replicas[1])
    staying, leaving = await phone.socket(), await ada.on(replicas[1]).socket()

    ok(await ada.call("DELETE", "/v1/tokens/current"), 204)
    assert await is_logged_out(ada)
    assert await leaving.closed() == 1008
    assert await is_logged_out(ada.on(replicas[1]))
    assert await staying.drain() == []
    assert not await is_logged_out(phone)


async def test_a_new_password_ends_every_other_token(visit, replicas):
    ada = await visit(replicas[0]).new_account()
    thief = (await second_session(ada)).on(replicas[1])
    socket = await thief.socket()

    change = {"password": "a better secret", "current_password": PASSWORD}
    ok(await ada.call("PATCH", "/v1/me", change))
    assert await socket.closed() == 1008
    assert [await is_logged_out(caller) for caller in (thief, ada)] == [True, False]
    assert refusal(await log_in(thief, ada.username))[0] == 401
    ok(await log_in(thief, ada.username, "a better secret"))


async def test_a_stolen_token_cannot_change_the_log_in_or_guess_the_password(serve, visit):
    ada = await visit(serve(rate_limits="on")).new_account()
    ok(await ada.call("PATCH", "/v1/me", {"name": "Ada", "username": ada.username}))
    for change in ({"password": "mine from now on"}, {"username": "thief"}):
        for proof in ({}, *({"current_password": f"guess {n}"} for n in range(4))):
            assert refusal(await ada.call("PATCH", "/v1/me", change | proof)) == (
                403,
                "wrong_password",
            )
    assert refusal(await log_in(ada, ada.username)) == (429, "rate_limited")
    ok(await log_in(ada.on(ada.server.restart()), ada.username))


async def test_a_new_name_shows_in_games_on_every_replica(visit, replicas):
    table = await Table.open(visit(replicas[0]))
    await table.step()
    ok(await table.players[0].on(replicas[1]).call("PATCH", "/v1/me", {"name": "new"}))

    async def shown_after_a_move():
        return (await table.step())["game"]["seats"][0]["player"]["name"] == "new"

    assert (await table.refresh())["seats"][0]["player"]["name"] == "new"
    await eventually(shown_after_a_move)


async def test_deleting_an_account_resigns_and_erases_but_leaves_games_whole(visitor):
    ada, bob = await visitor.new_account("Ada Lovelace"), await visitor.sign_up()
    table, waiting = await Table.seat([ada, bob]), await ada.create()
    ok(await ada.do("chat", table.game, {"text": "my address is"}))
    ok(await bob.do("chat", table.game, {"text": "hush"}))
    await table.play(6)
    socket = await ada.socket()
    ok(await ada.call("DELETE", "/v1/me"), 204)

    game = await bob.read(table.game)
    assert (game["status"], game["seats"][0]["resigned"]) == ("finished", True)
    assert (await bob.read(waiting))["status"] == "aborted"
    events = await bob.events(game)
    assert [event["text"] for event in events if event["type"] == "chat"] == [None, "hush"]
    assert "Lovelace" not in str([game, events, await bob.read(game, at=1)])
    record = engine.load_record(ok(await bob.get(f"/v1/games/{table.id}/record")))
    assert (len(record.moves), record.resigned) == (6, (0,))

    assert await is_logged_out(ada)
    assert await socket.closed() == 1008
    assert refusal(await bob.get(f"/v1/players/{ada.id}")) == (404, "player_not_found")
    assert refusal(await log_in(visitor, ada.username))[0] == 401
    ok(await bob.call("PATCH", "/v1/me", {"username": ada.username, "password": PASSWORD}))


async def test_a_token_that_has_just_ended_cannot_delete_the_account(serve, visit):
    ada = await visit(serve()).new_account()
    ok(await ada.get("/v1/me"))
    run_sql(ada.server.database_url, "DELETE FROM tokens;")  # This process has yet to hear of it.
    assert refusal(await ada.call("DELETE", "/v1/me")) == (401, "unauthenticated")
    ok(await log_in(ada, ada.username))


async def test_a_token_that_has_ended_is_told_why(visitor):
    key, ada = await new_key(visitor), await visitor.new_account()
    new_password = {"password": PASSWORD, "current_password": PASSWORD}

    async def from_elsewhere(session):
        (own,) = [each for each in ok(await session.get("/v1/tokens"))["items"] if each["current"]]
        return await ada.call("DELETE", f"/v1/tokens/{own['id']}")

    for why, end in {
        "logged_out": lambda session: session.call("DELETE", "/v1/tokens/current"),
        "ended_elsewhere": from_elsewhere,
        "password_changed": lambda _: ada.call("PATCH", "/v1/me", new_password),
        "operator": lambda _: key.call("DELETE", f"/v1/admin/players/{ada.id}/tokens"),
        "deleted": lambda session: session.call("DELETE", "/v1/me"),
    }.items():
        session = await second_session(ada)
        socket = await session.socket()
        ok(await end(session))
        assert await socket.closed() == 1008
        for problem in (socket.frames[-1]["problem"], (await session.get("/v1/me")).json()):
            assert (problem["code"], problem["reason"]) == ("unauthenticated", why)
            assert ("password" in problem["detail"]) == (why == "password_changed")


async def test_sessions_show_their_device_and_last_use(visitor):
    ada = await visitor.new_account()
    firefox = {
        "User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
    }
    login = {"username": ada.username, "password": PASSWORD}
    laptop = ada.with_token(ok(await ada.post("/v1/tokens", login, headers=firefox))["token"])

    async def listed():
        return ok(await ada.get("/v1/tokens"))["items"][0]

    async def is_used():
        return (await listed())["used_at"]

    assert (await listed()).items() >= {"device": "Firefox on Linux", "used_at": None}.items()
    ok(await laptop.get("/v1/me"))
    await eventually(is_used)
