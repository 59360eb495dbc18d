"""Standing orders, pauses and returns, through the API. `commands/` has their rules."""

import asyncio
from datetime import datetime, timedelta

import pytest

import engine
from tests.support.callers import ok, refusal
from tests.support.databases import count, holding, run_sql
from tests.support.mergers import HOLDER, MERGER, NUMBER, before_a_merger, guests
from tests.support.operators import new_key, new_moderator
from tests.support.tables import Table, as_by_the_clock, types

SELL = {"dispose": [{"chain": MERGER.defunct, "do": "sell"}]}
NONE = {"dispose": [], "buy": None}
EVERY_TURN = "INSERT INTO subscriptions VALUES ('turn.started', 'unclaimed', 0);"


def order(player, game, body, key=None):
    headers = {"Idempotency-Key": key} if key else {}
    return player.call("PUT", f"/v1/games/{game['id']}/orders", body, headers=headers)


async def orders_of(player, game, more=""):
    return ok(await player.get(f"/v1/games/{game['id']}/orders{more}"))


async def disposal(viewer, table):
    """The event of the move after the tile, once it has been made."""
    await viewer.wait_for(table.game, lambda game: game["state"]["move_number"] > NUMBER + 1)
    (event,) = [e for e in await viewer.events(table.game) if e["type"] == "shares_disposed"]
    return event


async def test_an_order_is_played_at_once_and_its_player_can_read_what_it_did(visitor):
    table = await before_a_merger(await guests(visitor))
    holder, typed = table.players[HOLDER], {"chain": f" {MERGER.defunct.upper()}", "do": "Sell"}
    stored = ok(await order(holder, table.game, {"dispose": [typed]}))
    assert stored == {"dispose": [SELL["dispose"][0] | {"survivor": None}], "buy": None}
    assert ok(await order(holder, table.game, stored)) == await orders_of(holder, table.game)

    await table.step()
    event = await disposal(visitor, table)
    assert (event["seat"], event["by"], event["kept"], event["traded"]) == (HOLDER, "player", 0, 0)
    assert await orders_of(holder, table.game) == NONE
    (outcome,) = (await orders_of(holder, table.game, "/outcomes"))["items"]
    assert (outcome["fate"], outcome["move"]["sell"]) == ("used", event["sold"])


async def test_an_order_for_the_present_decision_is_played_once_however_often_it_is_sent(visitor):
    table = await before_a_merger(await guests(visitor))
    await table.step()
    replies = await asyncio.gather(*(order(table.mover, table.game, SELL, "k") for _ in range(3)))
    assert [reply.status_code for reply in replies] == [200] * 3
    await disposal(visitor, table)
    assert ok(await order(table.mover, table.game, SELL, "k")) == NONE


async def test_an_order_that_is_withdrawn_is_not_played(visitor):
    table = await before_a_merger(await guests(visitor))
    holder = table.players[HOLDER]
    ok(await order(holder, table.game, SELL))
    for _ in range(2):
        ok(await holder.call("DELETE", f"/v1/games/{table.id}/orders"), 204)
    await table.step()
    assert [game["id"] for game in ok(await holder.get("/v1/games", my_turn=True))["items"]] == [
        table.id
    ]


async def test_nothing_that_another_viewer_can_read_changes_when_an_order_is_set(visitor):
    table = await before_a_merger(await guests(visitor), clock={"move_seconds": 3600})
    holder, other = table.players[HOLDER], table.mover
    key, moderator, path = (
        await new_key(visitor),
        await new_moderator(visitor),
        f"/v1/games/{table.id}",
    )
    for_anyone = (
        *(path, f"{path}?previews=true", f"{path}?at={NUMBER}", f"{path}/events"),
        *(f"{path}/board.svg", f"{path}/orders", f"{path}/orders/outcomes", f"{path}/record"),
        *(f"/v1/games?player={holder.id}", f"/v1/players/{holder.id}", "/v1/me/export"),
        *(f"/v1/admin/players/{holder.id}", f"/v1/admin/players/{holder.id}/export"),
    )

    async def all_that_is_seen():
        viewers = (visitor, other, moderator, key)
        replies = [await viewer.get(each) for viewer in viewers for each in for_anyone]
        trial = {"move_number": NUMBER, "moves": [await table.next_move()]}
        replies.append(await other.do("what-if", table.game, trial))
        return [(each.status_code, each.headers.get("etag"), each.text) for each in replies]

    sockets = [await other.socket(), await visitor.socket()]
    await sockets[1].watch(table.game)
    for socket in sockets:
        await socket.reach(table.game)
    before = await all_that_is_seen()
    ok(await order(holder, table.game, SELL | {"buy": {"shares": [MERGER.survivor]}}))
    assert await all_that_is_seen() == before
    assert [await socket.drain() for socket in sockets] == [[], []]
    assert sum(status == 200 for status, *_ in before) > 30

    (own,) = ok(await holder.get("/v1/me/export"))["orders"]
    assert own == {"game": table.id, "orders": await orders_of(holder, table.game)}


@pytest.mark.parametrize("withdrawn", [False, True])
async def test_a_replica_goes_by_the_orders_that_were_given_at_another(visit, replicas, withdrawn):
    here, there = replicas
    table = await before_a_merger(await guests(visit(here)))
    holder = table.players[HOLDER]
    if withdrawn:
        ok(await order(holder, table.game, SELL))
    ok(await order(holder.on(there), table.game, {} if withdrawn else SELL))
    await table.step()
    if withdrawn:
        await table.step({"type": "dispose"})
    assert bool((await disposal(visit(there), table))["kept"]) == withdrawn


async def test_no_one_is_told_of_a_decision_that_an_order_answers(serve, visit, database_url):
    table = await before_a_merger(await guests(visitor := visit(serve(database_url))))
    run_sql(database_url, EVERY_TURN)
    ok(await order(table.players[HOLDER], table.game, SELL))
    await table.step()
    await disposal(visitor, table)
    told = "jobs WHERE kind = 'unclaimed' AND replace(data, ' ', '') LIKE '%\"move_number\":{}}}'"
    assert [count(database_url, told.format(NUMBER + n)) for n in (1, 2)] == [0, 1]


async def test_an_order_is_played_once_after_the_death_of_the_replica_that_had_it(
    serve, visit, cluster
):
    dying = serve(url := cluster.new_database())
    table = await before_a_merger(await guests(visit(dying)))
    ok(await order(table.players[HOLDER], table.game, SELL))
    async with holding(url, "LOCK seats"):  # A move that uses an order writes these, and sticks.
        await table.step()
        dying.kill()
        assert count(url, f"changes WHERE moves_played > {NUMBER + 1}") == 0
    first, second = serve(url, wait=False), serve(url)
    for server in (first.wait_until_ready(), second):
        assert (await disposal(visit(server), table))["by"] == "player"


async def test_a_pause_stops_the_game_on_every_replica_and_ends_by_itself(visit, replicas):
    table = await Table.open(visit(replicas[0]), clock={"move_seconds": 600})
    ada, bob, move = table.mover, table.bystander.on(replicas[1]), await table.next_move()
    before, socket = table.game, await table.mover.on(replicas[1]).socket(query="?news=turns")
    assert ok(await ada.do("pause", before, {"seconds": 3600}))["pause_asked"] == [
        before["state"]["to_act"]
    ]
    await socket.until(lambda frame: frame["game"]["pause_asked"])
    paused = ok(await bob.do("pause", before, {"seconds": 3600}))
    reply = await ada.move(before, 0, move)
    assert (refusal(reply), reply.json()["until"]) == ((409, "game_paused"), paused["paused_until"])
    assert ok(await ada.get("/v1/games", my_turn=True))["items"] == []
    later = datetime.fromisoformat(paused["deadline"]) - datetime.fromisoformat(before["deadline"])
    assert later == timedelta(hours=1)

    for player in (ada, bob):
        resumed = ok(await player.do("resume", before))
    assert resumed["paused_until"] is None
    for player in (ada, bob):
        paused = ok(await player.do("pause", before, {"seconds": 1}))
    await socket.until(lambda f: f["game"]["seq"] > paused["seq"] and f["game"]["legal_moves"])
    asked = ["pause_asked"] * 2 + ["game_paused"]
    early = ["resume_asked"] * 2 + ["game_resumed"]
    assert types(await ada.events(before, before["seq"])) == [
        *asked,
        *early,
        *asked,
        "game_resumed",
    ]
    await table.step(move)


async def test_a_house_bot_goes_on_after_a_pause_that_outlasts_a_restart(
    serve, visit, database_url
):
    ada = await visit(server := serve(database_url)).sign_up()
    game = await ada.create(2, bots=["steady"], ruleset="too-big-to-fail", first_seat=0)
    paused = ok(await ada.do("pause", game, {"seconds": 30 * 86_400}))
    server.restart()
    assert await ada.read(game) == paused
    assert refusal(await ada.do("pause", game, {"seconds": 30 * 86_400 + 1}))[0] == 422
    ok(await ada.move(game, 0, ok(await ada.do("resume", game))["legal_moves"][0]))
    await ada.wait_for(game, lambda game: game["state"]["move_number"] > 1)


async def test_a_player_comes_back_and_the_record_says_when_they_left_for_good(visitor):
    players = [await visitor.sign_up() for _ in range(3)]
    settings = {"deck": engine.TILES, "ruleset": "too-big-to-fail", "first_seat": 0}
    table = await Table.seat(players, **settings)
    ada, url = players[0], visitor.server.database_url
    ok(await ada.do("resign", table.game))
    assert refusal(await ada.do("return", table.game)) == (409, "cannot_return")

    async def let_the_others_move(times):
        for _ in range(times):
            table.game = await ada.wait_for(table.game, lambda g: g["state"]["to_act"] != 0)
            await table.step()

    await let_the_others_move(12)
    await ada.wait_for(table.game, lambda game: game["state"]["to_act"] != 0)
    as_by_the_clock(url, table.id, ada.id)
    back = ok(await ada.do("return", table.game))
    assert (back["seats"][0]["resigned"], ok(await ada.do("return", table.game))) == (False, back)
    table.game = back
    back_at = table.number
    while table.mover is not ada:
        await table.step()
    await table.play(3)
    left_at = table.number
    ok(await ada.do("resign", table.game))
    ok(await players[1].do("resign", table.game))
    record = ok(await visitor.get(f"/v1/games/{table.id}/record"))
    assert (record["resigned"], record["resigned_after"][0]) == ([0, 1], left_at)
    own = [number for number, move in enumerate(record["moves"]) if move["seat"] == 0]
    while_away = [number for number in own if not back_at <= number < left_at]
    assert record["made_for_players"] == while_away != []


async def test_a_waiting_table_shows_when_it_expires(visitor):
    ada = await visitor.sign_up()
    for settings, days in (({}, 1), ({"clock": {"move_seconds": 14 * 86_400}}, 28)):
        game = await ada.create(2, **settings)
        made, expiry = (datetime.fromisoformat(game[key]) for key in ("created_at", "expires_at"))
        assert timedelta(days) <= expiry - made < timedelta(days, 60)
        listed = ok(await ada.get("/v1/games", player="me"))["items"][0]
        assert (
            listed["expires_at"] == (await visitor.read(game))["expires_at"] >= game["expires_at"]
        )
    assert ok(await (await visitor.sign_up()).do("join", game))["expires_at"] is None
