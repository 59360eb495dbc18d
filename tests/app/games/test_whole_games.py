"""Whole games, with results that were worked out elsewhere."""

import pytest

from tests.support.callers import ok
from tests.support.records import bare, covering
from tests.support.tables import Table, seqs


def final_cash(game):
    return [player["cash"] for player in game["state"]["players"]]


@pytest.mark.parametrize("ruleset", ["mergers", "classic", "too-big-to-fail"])
async def test_a_game_over_http_ends_with_the_right_result(visitor, ruleset):
    record = covering("3_way_merger", ruleset=ruleset)
    table = await Table.open(visitor, record)
    game = await table.play()

    assert game["status"] == "finished"
    assert game["state"]["result"]["reason"] == record["expect"]["reason"]
    assert final_cash(game) == record["expect"]["final_cash"]
    exported = ok(await visitor.get(f"/v1/games/{table.id}/record"))
    assert (exported["deck"], exported["moves"]) == (record["deck"], record["moves"])


async def test_a_game_over_sockets_gives_each_seat_the_events_that_http_gives(visitor):
    record = covering("4_way_merger")
    table = await Table.open(visitor, record)
    sockets = [await player.socket() for player in table.players]
    for socket in sockets:
        await socket.watch(table.game)
    for number, move in enumerate(record["moves"]):
        socket = sockets[move["seat"]]
        answer = await socket.ask("move", game=table.id, move_number=number, move=bare(move))
        assert answer["type"] == "ack"
        assert socket.games[table.id]["state"]["move_number"] == number + 1

    game = await table.refresh()
    assert final_cash(game) == record["expect"]["final_cash"]
    for player, socket in zip(table.players, sockets, strict=True):
        heard = await socket.reach(game)
        assert seqs(heard) == list(range(1, game["seq"] + 1))
        assert heard == await player.events(game)


async def test_one_person_plays_a_whole_game_against_house_bots(visitor):
    ada = await visitor.sign_up()
    socket = await ada.socket()
    game = await ada.create(3, bots=["steady", "random"])
    while game["status"] == "playing":
        game = (await socket.until(lambda frame: frame["type"] == "game"))["game"]
        if game["legal_moves"]:
            ok(await ada.move(game, game["state"]["move_number"], game["legal_moves"][-1]))

    assert game["status"] == "finished"
    placed = [event for event in await ada.events(game) if event["type"] == "tile_placed"]
    deciders = {
        (event["seat"], event["by"]) for event in placed if event["move_number"] is not None
    }
    assert deciders == {(0, "player"), (1, "bot"), (2, "bot")}
