"""Matchmaking, through the API."""

import asyncio

import pytest

from app.db.database import Database
from app.db.url import parse_address
from app.presence.store import PresenceStore
from tests.support.callers import ok, refusal
from tests.support.tables import types


def ids(games):
    return [game["id"] for game in games]


def asking(player, key=None, **kind):
    headers = {"Idempotency-Key": key} if key else {}
    return player.post("/v1/matchmaking", {"seats": 2, **kind}, headers=headers)


async def match(player, key=None, **kind):
    return ok(await asking(player, key, **kind))


@pytest.fixture
def own_replicas(serve, cluster):
    url = cluster.new_database()
    return serve(url), serve(url)


@pytest.mark.own_server
async def test_matchmaking_fills_only_its_own_tables(visitor):
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    by_hand = await eve.create(2, clock={"move_seconds": 60})

    table = await match(ada)
    assert (table["matchmade"], table["clock"]) == (True, {"move_seconds": 60})
    assert await match(ada) == table
    assert refusal(await ada.do("bots", table, {"name": "random"})) == (403, "not_the_host")
    others = [by_hand, await match(eve, ruleset="classic"), await match(eve, seats=3)]
    assert table["id"] not in ids(others)

    full = await match(bob)
    assert (full["id"], full["status"]) == (table["id"], "playing")
    abandoned = ok(await ada.do("leave", await match(ada)))
    assert (await match(bob))["id"] not in (table["id"], abandoned["id"])


async def test_eight_callers_at_once_for_four_seats_make_two_full_tables(visit, own_replicas):
    players = [await visit(own_replicas[n % 2]).sign_up() for n in range(8)]
    for _ in range(3):
        tables = set(ids(await asyncio.gather(*(match(player, seats=4) for player in players))))
        games = [await players[0].read({"id": table}) for table in tables]
        assert [game["status"] for game in games] == ["playing"] * 2
        seated = [seat["player"]["id"] for game in games for seat in game["seats"]]
        assert sorted(seated) == sorted(player.id for player in players)


@pytest.mark.own_server
async def test_people_bots_ladders_and_blocks_are_kept_apart(visitor):
    ada, bob, eve = [await visitor.new_account() for _ in range(3)]
    hal, guest = await visitor.new_account(kind="bot"), await visitor.sign_up()
    ok(await ada.call("PUT", f"/v1/me/blocks/{eve.id}"))
    tables = [
        await match(ada, opponents="humans"),
        await match(hal),
        await match(eve, opponents="humans"),
        await match(ada, rated=True),
    ]
    assert len(set(ids(tables))) == 4
    assert [table["open_to"] for table in tables] == ["humans", "any", "humans", "any"]
    assert refusal(await hal.do("join", tables[0])) == (403, "wrong_kind")
    assert refusal(await asking(guest, rated=True)) == (403, "account_required")
    assert (await match(guest, opponents="bots"))["id"] == tables[1]["id"]
    rated = await match(bob, rated=True)
    assert (rated["id"], rated["rated"], rated["status"]) == (tables[3]["id"], True, "playing")
    assert "seats_shuffled" in types(await bob.events(rated))


@pytest.mark.own_server
async def test_someone_who_keeps_failing_to_show_waits_for_a_rated_match(visitor):
    ada, bob = await visitor.new_account(), await visitor.new_account()
    for _ in range(2):
        await match(ada, rated=True)
        assert ok(await bob.do("resign", await match(bob, rated=True)))["status"] == "aborted"
    table = await match(ada, rated=True)
    for reply in (await asking(bob, rated=True), await bob.do("join", table)):
        assert refusal(reply) == (429, "must_wait")
        assert 240 < int(reply.headers["retry-after"]) <= 300
    assert (await match(bob))["status"] == "waiting"


async def test_a_request_that_is_sent_again_with_its_key_gives_the_same_table(visit, own_replicas):
    ada, bob = [await visit(replica).sign_up() for replica in own_replicas]
    table = await match(ada)
    assert (await match(ada, "hers"))["id"] == table["id"]
    again = [match(bob.on(replica), "his") for replica in own_replicas * 3]
    assert set(ids(await asyncio.gather(*again))) == {table["id"]}
    assert (await match(ada, "hers"))["status"] == "playing"
    assert refusal(await asking(bob, "his", seats=3)) == (422, "idempotency_key_reused")
    assert ids(ok(await bob.get("/v1/games"))["items"]) == [table["id"]]


async def test_filling_joining_and_leaving_at_once_never_overfill_a_table(visit, own_replicas):
    ada, bob, eve = [await visit(own_replicas[n % 2]).sign_up() for n in range(3)]
    for round in range(10):
        table = await match(ada, seats=3)
        await match(bob, seats=3)
        ok(await ada.do("fill", table))
        acts = [bob.do("fill", table), eve.do("join", table), bob.do("leave", table)]
        replies = await asyncio.gather(*acts[round % 3 :], *acts[: round % 3])
        assert all(reply.status_code in (200, 403, 409) for reply in replies)
        await eve.do("fill", table)
        game = await ada.read(table)
        people = [seat["player"]["id"] for seat in game["seats"] if not seat["house_bot"]]
        assert (game["status"], len(game["seats"])) == ("playing", 3)
        assert len(set(people)) == len(people)
        assert types(await ada.events(game)).count("game_started") == 1


@pytest.mark.own_server
async def test_daily_tables_are_apart_from_live_ones_and_keep_absent_players(visitor):
    ada, bob, eve = [await visitor.sign_up() for _ in range(3)]
    daily, live = await match(ada, pace="daily"), await match(bob)
    assert (daily["pace"], live["pace"], live["status"]) == ("daily", "live", "waiting")

    database = Database(parse_address(visitor.server.database_url))
    try:
        assert await PresenceStore(database).seats_kept_while_present() == {(live["id"], bob.id)}
    finally:
        await database.close()
    started = await match(eve, pace="Daily")
    assert (started["id"], started["banks"]) == (daily["id"], [604_800] * 2)
