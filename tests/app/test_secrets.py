"""Hands, the deck, hidden holdings and tokens never reach anyone who may not have them."""

import json
import re

from tests.support.callers import PASSWORD, ok, refusal
from tests.support.records import covering
from tests.support.tables import Table

RECORD = covering("3_way_merger", ruleset="too-big-to-fail")


def tiles_in(*values):
    return set(re.findall(r'"(\d{1,2}[A-I])"', json.dumps(values)))


async def test_no_route_or_frame_shows_a_tile_that_the_caller_may_not_know(visitor):
    table = await Table.open(visitor, RECORD)
    viewers = [visitor, *table.players]
    sockets = [await viewer.socket() for viewer in viewers]
    await sockets[0].watch(table.game)
    for _ in range(5):
        game = await table.play(20)
        state = game["state"]
        public = tiles_in(state["chains"], state["loose_tiles"], state["discarded_tiles"])
        for viewer, socket in zip(viewers, sockets, strict=True):
            await socket.reach(game)
            seen = await viewer.read(game, previews="true")
            past = await viewer.read(game, at=table.number - 7)
            listed = ok(await viewer.get("/v1/games", player=table.players[0].id))
            told = tiles_in(seen, past, listed, socket.frames, await viewer.events(game))
            assert told == public | tiles_in(seen["state"]["hand"])


async def test_hidden_holdings_and_hands_are_shown_only_at_the_end(visitor):
    table = await Table.open(visitor, RECORD, options={"holdings": "hidden"})

    async def known(viewer, field):
        players = (await viewer.read(table.game))["state"]["players"]
        return [player["seat"] for player in players if player[field] is not None]

    await table.play(30)
    assert await known(table.players[1], "cash") == await known(table.players[1], "shares") == [1]
    assert await known(visitor, "cash") == await known(table.players[1], "hand") == []
    assert refusal(await table.mover.get(f"/v1/games/{table.id}/record"))[0] == 409
    assert refusal(await table.mover.get(f"/v1/games/{table.id}/net-worth"))[0] == 409
    so_far = await visitor.events(table.game)

    await table.play()
    everyone = list(range(RECORD["players"]))
    assert await known(visitor, "cash") == await known(visitor, "hand") == everyone
    assert (await visitor.events(table.game))[: len(so_far)] == so_far


async def test_an_aborted_game_keeps_its_secrets(visitor):
    ada = await visitor.sign_up()
    game = ok(await ada.do("resign", await ada.create(3, bots=["random", "random"])))
    assert game["status"] == "aborted"
    assert refusal(await visitor.get(f"/v1/games/{game['id']}/record")) == (
        409,
        "game_not_finished",
    )
    for shown in (await visitor.read(game), await visitor.read(game, at=0)):
        assert [player["hand"] for player in shown["state"]["players"]] == [None] * 3


async def test_each_game_gets_its_own_shuffle(visitor):
    hands = set()
    for _ in range(5):
        table = await Table.open(visitor)
        hands.add(frozenset(tiles_in(table.game["state"]["hand"])))
    assert len(hands) == 5


async def test_neither_the_database_nor_the_log_holds_a_token_or_a_password(serve, visit, tmp_path):
    server = serve(log_level="debug")
    visitor = visit(server)
    ada, bob = await visitor.new_account(), await visitor.sign_up()
    table = await Table.seat([ada, bob], visibility="private")
    invite = table.game["invite"]
    await (await visitor.socket()).watch(table.game, invite=invite)
    await visitor.get(
        f"/v1/games/{ada.token}", token=ada.token, headers={"X-Request-Id": ada.token}
    )
    await ada.post("/v1/tokens", {"username": ada.username, "password": PASSWORD})
    await ada.socket()
    await table.play(4)

    stored = b"".join(path.read_bytes() for path in tmp_path.glob("test.db*")).decode("latin-1")
    assert ada.id in stored
    assert [secret for secret in (ada.token, bob.token, PASSWORD) if secret in stored] == []
    assert table.id in server.log
    assert [secret for secret in (ada.token, PASSWORD, invite) if secret in server.log] == []
    assert tiles_in(*map(json.loads, server.log.splitlines())) == set()
