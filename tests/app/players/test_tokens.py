"""Play tokens, and the list of an account's tokens."""

from tests.support.callers import PASSWORD, eventually, ok, refusal
from tests.support.databases import dump
from tests.support.operators import log_in
from tests.support.tables import Table

NARROW = (403, "scope_too_narrow")


async def listed(player):
    return ok(await player.get("/v1/tokens"))["items"]


async def test_a_play_token_plays_but_cannot_take_the_account(visitor):
    owner = await visitor.new_account()
    player = await log_in(owner, scope=" Play ")
    await (await Table.seat([player, await visitor.new_account()], rated=False)).play(4)
    me = ok(await player.call("PATCH", "/v1/me", {"name": "new"}))
    assert (me["name"], me["scope"], me["account"], me["moderator"]) == ("new", "play", True, False)

    for change in ({"password": "stolen for good"}, {"username": "thief", "name": "thief"}):
        assert refusal(await player.call("PATCH", "/v1/me", change)) == NARROW
    assert refusal(await player.call("DELETE", "/v1/me")) == NARROW
    assert refusal(await player.get("/v1/me/export")) == NARROW
    me = ok(await (await log_in(owner)).get("/v1/me"))
    assert (me["name"], me["scope"]) == ("new", "full")


async def test_tokens_are_listed_without_their_text_and_ended_one_at_a_time(visit, replicas):
    owner = await visit(replicas[0]).new_account()
    phone = (await log_in(owner, scope="play")).on(replicas[1])
    socket, (newest, oldest) = await phone.socket(), await listed(phone)
    assert [(t["scope"], t["current"]) for t in (newest, oldest)] == [
        ("play", True),
        ("full", False),
    ]
    assert newest["id"] not in phone.token + dump(owner.server.database_url)

    assert refusal(await phone.call("DELETE", f"/v1/tokens/{oldest['id']}")) == NARROW
    stranger = await visit(replicas[0]).sign_up()
    theirs = await stranger.call("DELETE", f"/v1/tokens/{newest['id']}")
    assert refusal(theirs) == (404, "token_not_found")

    ok(await owner.call("DELETE", f"/v1/tokens/{newest['id']}"), 204)
    assert await socket.closed() == 1008
    assert [(each["id"], each["current"]) for each in await listed(owner)] == [(oldest["id"], True)]
    assert refusal(await owner.call("DELETE", f"/v1/tokens/{newest['id']}"))[0] == 404


async def test_a_play_token_can_end_itself(visitor):
    player = await log_in(await visitor.new_account(), scope="play")
    ok(await player.call("DELETE", f"/v1/tokens/{(await listed(player))[0]['id']}"), 204)
    assert refusal(await player.get("/v1/me"))[0] == 401


async def test_a_token_is_narrowed_on_every_replica_and_never_widened(visit, replicas):
    player = await visit(replicas[0]).new_account()
    elsewhere = player.on(replicas[1])
    socket = await elsewhere.socket()
    for _ in range(2):
        ok(await player.call("PATCH", "/v1/tokens/current", {"scope": "play"}), 204)
    assert refusal(await player.call("PATCH", "/v1/me", {"password": PASSWORD})) == NARROW

    async def is_narrow():
        return ok(await elsewhere.get("/v1/me"))["scope"] == "play"

    await eventually(is_narrow)
    assert await socket.drain() == []
    assert refusal(await player.call("PATCH", "/v1/tokens/current", {"scope": "full"}))[0] == 422


async def test_a_guest_cannot_narrow_the_only_token_that_they_will_have(visitor):
    guest = await visitor.sign_up()
    reply = await guest.call("PATCH", "/v1/tokens/current", {"scope": "play"})
    assert refusal(reply) == (403, "account_required")
    assert ok(await guest.get("/v1/me"))["account"] is False
