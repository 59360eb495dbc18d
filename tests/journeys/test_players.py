"""An evening's play, through the public API alone, on two replicas."""

import pytest

from tests.support.callers import PASSWORD, ok, refusal
from tests.support.tables import Table, seqs, types

pytestmark = pytest.mark.journey

CLOCK = {"move_seconds": 5}


def someone_disposes_out_of_turn(game):
    state = game["state"]
    return state["phase"] == "dispose" and state["to_act"] != state["turn"]


async def test_from_signing_up_to_a_rematch(serve, visit, cluster):
    url = cluster.new_database()
    east, west = serve(url, wait=False), serve(url)
    east.wait_until_ready()

    # They sign up, and one logs in again at the other replica.
    ada, eve = await visit(east).new_account("Ada"), await visit(east).new_account("Eve")
    bob = await visit(west).new_account("Bob")
    login = {"username": ada.username, "password": PASSWORD}
    phone = ada.on(west).with_token(ok(await visit(west).post("/v1/tokens", login))["token"])
    news = await phone.socket()

    # A rated game must be public, so they first meet at a private table, by invitation.
    lounge = await ada.create(6, visibility="private")
    assert refusal(await bob.do("join", lounge)) == (404, "game_not_found")
    for friend in (bob, eve):
        ok(await friend.do("join", lounge, invite=lounge["invite"]))
    ok(await bob.do("chat", lounge, {"text": "Shall we make it count? 🎲"}))
    assert (await news.reach(await ada.read(lounge)))[-1]["text"] == "Shall we make it count? 🎲"

    # They play until one of them must dispose of shares on another's turn, and he dozes off.
    table = await Table.seat([ada, bob, eve], rated=True, clock=CLOCK)
    game = await table.play(until=someone_disposes_out_of_turn)
    assert game["status"] == "playing"
    await news.reach(game)
    timeout = await bob.events(game, game["seq"], wait=30)
    assert types(timeout)[:2] == ["clock_expired", "shares_disposed"]
    assert (timeout[1]["seat"], timeout[1]["by"]) == (game["state"]["to_act"], "clock")

    # Both replicas die and come back, and so does the socket.
    for replica in (east, west):
        replica.kill()
    east.launch()
    west.start()
    east.wait_until_ready()
    heard, news = news.events[table.id], await phone.socket()
    await news.watch(game, after=len(heard))
    news.events.clear()  # Whatever came before the `ack` belongs to the stream that it replaces.

    # Eve resigns, and a house bot plays her seat to the end.
    ok(await eve.do("resign", game))

    def awaits_a_player(game):
        return game["state"]["to_act"] != 2

    while (game := await ada.wait_for(game, awaits_a_player))["status"] == "playing":
        table.game = game
        if choices := await table.choices():
            reply = await table.mover.move(game, table.number, choices[-1])
            assert reply.is_success or refusal(reply) == (409, "stale_move")
    standings = game["state"]["result"]["standings"]
    assert (standings[-1]["seat"], standings[-1]["rank"]) == (2, 3)
    assert game["state"]["result"]["reason"] != "resignation"

    heard += await news.reach(game)
    assert seqs(heard) == list(range(1, game["seq"] + 1))
    assert heard == await ada.events(game)

    # The ratings follow the standings.
    board = ok(await bob.get("/v1/leaderboard"))["items"]
    assert [player["rated_games"] for player in board] == [1, 1, 1]
    assert board[-1]["name"] == "Eve"
    assert board[0]["rating"] > 1000 > board[-1]["rating"]

    # All three ask for a rematch, at both replicas, and get the same one.
    offers = [ok(await player.do("rematch", game)) for player in (bob, ada, eve)]
    assert [offer["status"] for offer in offers] == ["waiting", "waiting", "playing"]
    assert {offer["id"] for offer in offers} == {(await ada.read(game))["rematch"]}
    assert "game_started" in types(await news.reach(offers[-1]))
