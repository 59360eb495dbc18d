"""What time does to a game. Times are in milliseconds."""

import pytest

from app.games.commands import play, seating
from app.games.commands.deadlines import Patience, due_at, on_due
from app.games.commands.outages import Outage, without_overlaps
from boardroom.bots import house
from tests.app.games.tables import (
    ADA,
    BOB,
    EVE,
    after_a_move,
    refused,
    seated,
    table,
    told,
    without,
)

PATIENCE = Patience(waiting=5000, abandoned=9000, bot=100, searching_bot=700)


def at(now, game, *outages):
    return on_due(game, now, PATIENCE, [Outage(*each) for each in outages])


def time_out(game):
    return at(game.countdown.deadline, game)


def until_ada_must_act(game):
    while game.to_act != 0:
        game = after_a_move(game, game.changed_at)
    return game


def test_each_decision_gets_the_whole_time():
    game = table(2, BOB, clock=60)
    assert due_at(game, PATIENCE) == 60_000
    assert due_at(after_a_move(game, 45_000), PATIENCE) == 105_000


def test_neither_chat_nor_a_bystanders_resignation_restarts_the_clock():
    game = play.say(table(3, BOB, EVE, clock=60), 10_000, "ada", "thinking").game
    assert due_at(seating.leave(game, 20_000, "eve").game, PATIENCE) == 60_000


def test_steady_decides_at_the_deadline_and_not_before():
    game = table(2, BOB, clock=60)
    assert at(59_999, game) is None
    change = at(60_000, game)
    assert (told(change)[:2], change.by) == (["clock_expired", "tile_placed"], "clock")
    assert (change.mover, change.game.state.move_number) == (0, 1)
    assert refused(play.players_move, change.game, 0, "ada", 0, change.move) == "stale_move"


def test_three_timeouts_in_a_row_resign_the_seat():
    game, counts = table(2, BOB, clock=1), []
    while game.status == "playing":
        change = time_out(until_ada_must_act(game))
        game, counts = change.game, [*counts, change.events[0].in_a_row]
    assert (counts, game.resigned, game.state.result.reason) == ([1, 2, 3], (0,), "resignation")


def test_a_move_of_ones_own_starts_the_count_again():
    game = table(2, BOB, clock=1)
    for _ in range(2):
        game = until_ada_must_act(time_out(game).game)
    game = until_ada_must_act(after_a_move(game, game.changed_at))
    assert time_out(game).events[0].in_a_row == 1


@pytest.mark.parametrize(
    "bug", [lambda known: 1 / 0, lambda known: None], ids=["raises", "illegal"]
)
def test_a_timeout_makes_a_move_even_if_steady_fails(monkeypatch, caplog, bug):
    monkeypatch.setitem(house.HOUSE_BOTS, "steady", house.HouseBot("Broken.", bug))
    assert time_out(table(2, BOB, clock=1)).game.state.move_number == 1
    assert [record.levelname for record in caplog.records] == ["ERROR"]


@pytest.mark.parametrize(
    ("joiners", "idle", "reason"), [((), 5000, "expired"), ((BOB,), 9000, "abandoned")]
)
def test_a_game_with_no_clock_is_aborted_once_it_has_been_idle(joiners, idle, reason):
    game = play.say(table(2, *joiners), 1000, "ada", "anyone?").game
    assert at(1000 + idle - 1, game) is None
    change = at(1000 + idle, game)
    assert (change.game.status, change.events[0].reason, change.by) == ("aborted", reason, "clock")
    assert due_at(change.game, PATIENCE) is None


def test_a_long_clock_outlasts_the_idle_limit():
    assert at(599_999, table(2, BOB, clock=600)) is None


def test_an_outage_is_given_back_once():
    change = at(70_000, table(2, BOB, clock=60), (50_000, 70_000))
    assert (told(change), change.game.countdown.deadline) == (["clock_extended"], 80_000)
    assert at(79_999, change.game, (50_000, 70_000)) is None
    assert told(at(80_000, change.game, (50_000, 70_000)))[0] == "clock_expired"


def test_only_the_part_of_an_outage_within_a_decision_is_given_back():
    game = after_a_move(table(2, BOB, clock=60), 10_000)
    change = at(30_000, game, (0, 5000), (8000, 12_000), (20_000, 23_000))
    assert change.game.countdown.deadline == 70_000 + 2000 + 3000


def test_an_outage_does_not_count_as_idle_time():
    assert at(7999, table(2), (1000, 4000)) is None
    assert at(8000, table(2), (1000, 4000)).game.status == "aborted"


@pytest.mark.parametrize(("bot", "due"), [("steady", 100), ("shark", 700)])
def test_a_house_bot_has_no_clock_and_falls_due_for_any_replica_to_move(bot, due):
    game = table(2, bots=(bot,), ruleset="too-big-to-fail", first_seat=1, clock=60)
    assert (game.countdown, due_at(game, PATIENCE), at(10**9, game)) == (None, due, None)


def test_a_player_who_is_gone_loses_a_waiting_seat_and_resigns_one_in_play():
    assert seated(at(0, without(table(3, BOB), BOB)).game) == ["ada"]
    change = at(0, without(table(3, BOB, EVE), ADA))
    assert (change.game.resigned, change.by, at(0, change.game)) == ((0,), "operator", None)


def test_an_outage_that_two_replicas_recorded_counts_once():
    recorded = [Outage(50, 60), Outage(10, 31), Outage(10, 30), Outage(20, 25)]
    assert without_overlaps(recorded) == [Outage(10, 31), Outage(50, 60)]
