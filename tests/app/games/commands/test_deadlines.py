"""What time does to a game. Times are in milliseconds."""

import pytest

import engine
from app.games.commands import play
from app.games.commands.deadlines import IdleLimits, due_at, on_due
from app.games.commands.outages import KnownOutages, Outage, without_overlaps
from boardroom.bots import house
from tests.app.games.tables import (
    ADA,
    BOB,
    EVE,
    after_a_move,
    caller,
    refused,
    seated,
    table,
    told,
    without,
)

IDLE_LIMITS = IdleLimits(waiting=5000, abandoned=9000, bot=100, searching_bot=700)


def at(now, game, *outages):
    return on_due(game, now, IDLE_LIMITS, [Outage(*each) for each in outages])


def time_out(game):
    return at(game.countdown.deadline, game)


def until_ada_must_act(game):
    while game.to_act != 0:
        game = after_a_move(game, game.changed_at)
    return game


def test_each_decision_gets_the_whole_time():
    game = table(2, BOB, clock=60)
    assert due_at(game, IDLE_LIMITS) == 60_000
    assert due_at(after_a_move(game, 45_000), IDLE_LIMITS) == 105_000


def test_neither_chat_nor_a_bystanders_resignation_restarts_the_clock():
    game = play.say(table(3, BOB, EVE, clock=60), 10_000, "ada", "thinking").game
    assert due_at(play.players_resignation(game, 20_000, "eve").game, IDLE_LIMITS) == 60_000


def test_steady_decides_at_the_deadline_and_not_before():
    game = table(2, BOB, clock=60)
    assert at(59_999, game) is None
    change = at(60_000, game)
    assert (told(change)[:2], change.by) == (["clock_expired", "tile_placed"], "clock")
    assert (change.mover, change.game.state.move_number) == (0, 1)
    assert refused(play.players_move, change.game, 0, "ada", 0, change.move) == "stale_move"


def test_timeouts_count_once_in_a_turn_and_three_turns_in_a_row_resign_the_seat():
    game, counts = table(2, BOB, clock=1), []
    while game.status == "playing":
        change = time_out(until_ada_must_act(game))
        game, counts = change.game, [*counts, change.events[0].in_a_row]
    assert counts == [1, 1, 1, 2, 2, 2, 3]
    assert (game.resigned, game.state.result.reason) == ((0,), "resignation")


def test_a_seat_shows_for_good_whether_it_was_the_clock_that_resigned_it():
    game = play.players_resignation(table(4, BOB, EVE, caller("dan"), clock=1), 0, "dan").game
    while 0 not in game.resigned:
        game = time_out(until_ada_must_act(game)).game
    for _ in range(30):
        game = after_a_move(game, game.changed_at)
    assert [game.timed_out(seat) for seat in range(4)] == [True, False, False, False]
    assert game.resigned == (0, 3)


@pytest.mark.parametrize("goes", ["resigns", "times out", "is banned"])
def test_a_rated_game_is_called_off_if_a_seat_goes_before_its_first_move(goes):
    game = table(3, BOB, EVE, clock=60, rated=True)
    first = game.to_act
    while game.to_act == first:
        game = after_a_move(game, 0)
    absent = (ADA, BOB, EVE)[game.to_act]
    change = {
        "resigns": lambda: play.players_resignation(game, 0, absent.id),
        "times out": lambda: time_out(game),
        "is banned": lambda: at(0, without(game, absent)),
    }[goes]()
    assert (change.game.status, change.move, change.game.resigned) == ("aborted", None, ())
    assert (change.events[-1].reason, change.events[-1].seat) == ("no_show", game.to_act)
    assert play.players_resignation(game, 0, game.seats[first].player).game.resigned == (first,)


def test_an_unrated_game_goes_on_without_a_seat_that_never_moves():
    assert time_out(table(2, BOB, clock=60)).game.status == "playing"


def test_a_bank_is_drawn_on_only_when_a_decision_overruns():
    game = table(2, BOB, clock=10, bank_seconds=100)
    assert due_at(game, IDLE_LIMITS) == 110_000
    game = after_a_move(game, 9000)
    assert (game.to_act, game.bank_of(0), game.countdown.deadline) == (0, 100_000, 119_000)
    game = after_a_move(game, 49_000)
    assert (game.to_act, game.bank_of(0), game.countdown.deadline) == (0, 70_000, 129_000)
    game = time_out(game).game
    assert (game.bank_of(0), game.bank_of(1)) == (0, 100_000)
    assert (game.to_act, game.countdown.deadline) == (1, 129_000 + 110_000)


@pytest.mark.parametrize("given_back_first", [True, False])
def test_an_outage_takes_nothing_from_a_bank(given_back_first):
    game, outage = table(2, BOB, clock=10, bank_seconds=100), Outage(5000, 55_000)
    if given_back_first:
        game = at(55_000, game, outage).game
    move = engine.legal_moves(game.state)[0]
    assert play.players_move(game, 62_000, "ada", 0, move, None, [outage]).game.bank_of(0) == 98_000


def test_a_silence_that_is_not_on_record_yet_counts_as_an_outage():
    known = KnownOutages()
    known.on_record, known.beat_at = [Outage(0, 4000)], 10_000
    assert known.up_to(11_000) == [Outage(0, 4000)]
    assert known.up_to(20_000) == [Outage(0, 4000), Outage(10_000, 20_000)]


def test_a_move_of_ones_own_starts_the_count_again():
    game = table(2, BOB, clock=1)
    while game.seats[0].timeouts < 2:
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
    assert due_at(change.game, IDLE_LIMITS) is None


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
    assert (game.countdown, due_at(game, IDLE_LIMITS), at(10**9, game)) == (None, due, None)


def test_a_player_who_is_gone_loses_a_waiting_seat_and_resigns_one_in_play():
    assert seated(at(0, without(table(3, BOB), BOB)).game) == ["ada"]
    change = at(0, without(table(3, BOB, EVE), ADA))
    assert (change.game.resigned, change.by, at(0, change.game)) == ((0,), "operator", None)


def test_an_outage_that_two_replicas_recorded_counts_once():
    recorded = [Outage(50, 60), Outage(10, 31), Outage(10, 30), Outage(20, 25)]
    assert without_overlaps(recorded) == [Outage(10, 31), Outage(50, 60)]
