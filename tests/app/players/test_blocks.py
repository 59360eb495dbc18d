"""A player's list of blocks. What a block does at a table is tested with the tables."""

from app.players.blocks import MAX_BLOCKS
from tests.support.callers import ok, refusal
from tests.support.databases import count, run_sql


async def blocked_by(player):
    return [each["name"] for each in ok(await player.get("/v1/me/blocks"))["items"]]


async def test_blocking_and_unblocking_can_be_repeated(visitor):
    ada, bob = await visitor.sign_up(), await visitor.sign_up("bob")
    for method, expected in (("PUT", ["bob"]), ("PUT", ["bob"]), ("DELETE", []), ("DELETE", [])):
        ok(await ada.call(method, f"/v1/me/blocks/{bob.id}"), 204)
        assert (await blocked_by(ada), await blocked_by(bob)) == (expected, [])


async def test_only_another_player_can_be_blocked(visitor):
    ada = await visitor.sign_up()
    for whom, status in ((ada.id, 422), ("house:steady", 422), ("0" * 16, 404), ("%00", 404)):
        assert refusal(await ada.call("PUT", f"/v1/me/blocks/{whom}"))[0] == status
    assert await blocked_by(ada) == []


async def test_blocks_go_with_either_player(visitor):
    ada, bob = await visitor.sign_up(), await visitor.sign_up()
    ok(await ada.call("PUT", f"/v1/me/blocks/{bob.id}"))
    ok(await bob.call("PUT", f"/v1/me/blocks/{ada.id}"))
    ok(await bob.call("DELETE", "/v1/me"))
    theirs = f"blocks WHERE '{bob.id}' IN (player_id, blocked_id)"
    assert count(visitor.server.database_url, theirs) == 0


async def test_the_list_has_a_limit(visitor):
    ada, last, one_more = [await visitor.sign_up() for _ in range(3)]
    rows = ", ".join(f"('{ada.id}', '{number}', 0)" for number in range(MAX_BLOCKS - 1))
    run_sql(visitor.server.database_url, f"INSERT INTO blocks VALUES {rows};")
    for _ in range(2):
        ok(await ada.call("PUT", f"/v1/me/blocks/{last.id}"))
    assert refusal(await ada.call("PUT", f"/v1/me/blocks/{one_more.id}")) == (
        409,
        "too_many_blocks",
    )
