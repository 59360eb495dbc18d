"""Past positions, net worth, and a record that can be checked."""

import json

from tests.support.callers import ok
from tests.support.records import covering
from tests.support.servers import boardroom
from tests.support.tables import Table

RECORD = covering("shared_win", ruleset="mergers")


async def test_a_past_position_is_as_the_caller_saw_it_until_the_end_shows_all(visitor):
    table = await Table.open(visitor, RECORD, options={"holdings": "hidden"})
    ada, seen = table.players[0], []
    for _ in range(12):
        seen.append([await viewer.read(table.game) for viewer in (ada, visitor)])
        await table.step()
    for number, then in enumerate(seen):
        assert [await viewer.read(table.game, at=number) for viewer in (ada, visitor)] == then

    game = await table.play()
    for number, (then, _) in enumerate(seen):
        players = (await visitor.read(game, at=number))["state"]["players"]
        assert players[0]["hand"] == [held["tile"] for held in then["state"]["hand"]]
        assert all(player["hand"] and player["cash"] is not None for player in players)

    turns = ok(await visitor.get(f"/v1/games/{table.id}/net-worth"))["turns"]
    assert turns[0]["net_worth"] == [6000] * 3
    assert turns[-1]["net_worth"] == RECORD["expect"]["final_cash"]
    started = [e["move_number"] for e in await visitor.events(game) if e["type"] == "turn_started"]
    assert [turn["move_number"] for turn in turns] == sorted(
        {0, *(number + 1 for number in started[1:]), len(RECORD["moves"])}
    )


async def test_the_record_of_a_resigned_game_proves_its_deck_and_gives_its_standings(visitor):
    table = await Table.open(visitor, players=3, ruleset="too-big-to-fail")
    promised = table.game["deck_hash"]
    await table.play(25)
    for player in table.players[1:]:
        game = ok(await player.do("resign", table.game))
    record = ok(await visitor.get(f"/v1/games/{table.id}/record"))
    assert record["deck_hash"] == promised

    replayed = json.loads(boardroom("replay", "--json", "-", feed=json.dumps(record)).stdout)
    assert replayed["reason"] == "resignation"
    assert replayed["cash"] == [player["cash"] for player in game["state"]["players"]]

    record["deck"][-2:] = record["deck"][:-3:-1]
    tampered = boardroom("replay", "-", feed=json.dumps(record))
    assert (tampered.returncode, "deck_hash" in tampered.stderr) == (1, True)


async def test_a_record_says_after_how_many_moves_each_seat_resigned(visitor):
    table = await Table.open(visitor, players=3)
    await table.play(4)
    first = table.mover
    game = ok(await first.do("resign", table.game))
    second = next(player for player in table.players if player is not first)
    await second.wait_for(game, lambda seen: seen["state"]["move_number"] > 4)
    moves = ok(await second.do("resign", game))["state"]["move_number"]
    record = ok(await visitor.get(f"/v1/games/{table.id}/record"))
    when = dict(zip(record["resigned"], record["resigned_after"], strict=True))
    assert when == {table.players.index(first): 4, table.players.index(second): moves}


async def test_a_record_lists_the_clocks_moves_and_not_a_house_bots_own(visitor):
    ada = await visitor.sign_up()
    settings = {"ruleset": "too-big-to-fail", "first_seat": 1, "clock": {"move_seconds": 1}}
    game = await ada.create(bots=["steady"], **settings)
    await ada.wait_for(game, lambda seen: seen["state"]["move_number"] >= 2)  # A lone tile each.
    ok(await ada.do("resign", game))
    record = ok(await visitor.get(f"/v1/games/{game['id']}/record"))
    adas = [number for number, move in enumerate(record["moves"]) if move["seat"] == 0]
    assert record["made_for_players"] == adas
    assert adas[0] > 0


async def test_a_record_names_its_game_its_players_and_its_end(visitor):
    table = await Table.open(visitor)
    await table.play(3)
    ended = ok(await table.mover.do("resign", table.game))
    ok(await table.mover.do("chat", table.game, {"text": "later"}))
    record = ok(await visitor.get(f"/v1/games/{table.id}/record"))
    (last, _) = await visitor.events(ended, ended["seq"] - 1)
    assert (record["game_id"], record["names"]) == (table.id, ["seat 0", "seat 1"])
    assert record["finished_at"] == last["at"]
