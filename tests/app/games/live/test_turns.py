"""`/v1/ws?news=turns`."""

import pytest
from websockets.exceptions import InvalidStatus

from app.games.commands import deadlines, play, seating
from app.games.live.feed import TurnFilter
from tests.app.games.tables import BOB, EVE, after_a_move, table
from tests.support.callers import ok
from tests.support.records import RECORDS
from tests.support.tables import Table


def test_a_seat_hears_of_its_standing_and_its_turns_and_a_spectator_of_all():
    game = table(3, clock=60)
    filters = [TurnFilter(name, game) for name in ("ada", "bob", "watcher")]

    def told(game):
        return [each.lets_through(game) for each in filters]

    game = seating.join(game, 0, BOB, None).game
    assert told(game) == [False, True, True]
    game = seating.join(game, 0, EVE, None).game
    assert told(game) == [True, True, True]
    game = play.say(game, 0, "bob", "hi", None).game
    assert told(game) == [False, False, True]
    while game.to_act == 0:
        game = after_a_move(game, 0)
        assert told(game) == [game.to_act == 0, game.to_act == 1, True]
    while game.to_act == 1:
        game = deadlines.on_due(
            game, game.countdown.deadline, deadlines.IdleLimits(0, 0, 0, 0), ()
        ).game
        assert told(game) == [False, True, True]
    assert told(play.resign(game, 0, 0, "player").game) == [True, False, True]


async def test_each_turn_comes_with_every_event_since_the_last(replicas, visit):
    record = min((each for each in RECORDS if each["players"] > 2), key=lambda r: len(r["moves"]))
    table = await Table.open(visit(replicas[0]), record)
    ada, bob, *_ = table.players
    socket, began = await ada.on(replicas[1]).socket(query="?news=turns"), table.game["seq"]
    await socket.reach(table.game)
    while table.game["status"] == "playing":
        if table.mover is ada:
            await socket.reach(table.game)
            answer = await socket.ask(
                "move", game=table.id, move_number=table.number, move=await table.next_move()
            )
            assert answer["type"] == "ack"
            await table.refresh()
        else:
            for _ in range(
                40 * (table.number < 12 and table.mover is bob)
            ):  # More than a feed holds.
                ok(await bob.do("chat", table.game, {"text": "hm"}))
            await table.step()
    assert await socket.reach(table.game) == await ada.events(table.game, began)
    games = [frame["game"] for frame in socket.frames if frame["type"] == "game"]
    assert all(game["legal_moves"] for game in games[1:-1])


async def test_an_unknown_kind_of_news_is_refused(visitor):
    with pytest.raises(InvalidStatus, match="422"):
        await visitor.connect(query="?news=gossip")
