"""Pauses, coming back to a seat, and slow clocks. Times are in milliseconds."""

from dataclasses import replace

import pytest

import engine
from app.games.commands import create, ordering, pausing, play, seating
from app.games.commands.deadlines import IdleLimits, due_at, on_due
from app.games.commands.outages import Outage
from app.games.output.update import Update
from app.games.store.plan_commit import plain_commit_for
from app.runtime.clock import DAY, HOUR
from boardroom.wire.game_requests import MatchRequest
from boardroom.wire.orders import BuyOrder, NewOrders
from tests.app.games.tables import ADA, BOB, EVE, after_a_move, refused, table, told
from tests.engine.positions import position

IDLE = IdleLimits(waiting=DAY, abandoned=9000, bot=100, searching_bot=700)


def pause(game, now, *outages, **seconds):
    for player, asked in seconds.items():
        game = pausing.once_agreed(pausing.ask_to_pause(game, now, player, asked), outages).game
    return game


def resume(game, now, *players):
    for player in players:
        game = pausing.once_agreed(pausing.ask_to_resume(game, now, player)).game
    return game


def shown(game, player="ada"):
    return Update(game).shown_to(player)


def test_a_pause_needs_every_player_and_lasts_the_shortest_time_asked():
    game = pause(table(4, BOB, EVE, bots=("steady",), clock=60), 10_000, ada=500, bob=300)
    assert (shown(game).pause_asked, shown(game).pause_seconds) == ((0, 2), 300)
    assert (game.paused_until, due_at(game, IDLE)) == (None, 60_000)
    game = pause(game, 20_000, eve=400)
    assert (game.paused_until, due_at(game, IDLE), shown(game).pause_asked) == (
        320_000,
        320_000,
        (),
    )
    assert (shown(game).legal_moves, game.awaited, on_due(game, 319_999, IDLE, ())) == (
        (),
        None,
        None,
    )
    assert refused(after_a_move, game, 30_000) == "game_paused"

    change = on_due(game, 320_000, IDLE, ())
    assert (told(change), change.by) == (["game_resumed"], "clock")
    assert change.game.countdown.deadline == game.countdown.deadline == 360_000
    assert plain_commit_for(game, change, IDLE).turn_passes


def test_a_pause_ends_early_only_if_all_ask_and_costs_no_time_from_the_bank():
    game = pause(table(2, BOB, clock=10, bank_seconds=100), 30_000, ada=900, bob=900)
    game = resume(game, 40_000, "bob")
    assert (shown(game).resume_asked, game.paused_until) == ((1,), 930_000)
    game = resume(game, 50_000, "ada")
    assert (game.paused_until, game.countdown.deadline, shown(game).resume_asked) == (
        None,
        130_000,
        (),
    )
    assert after_a_move(game, 55_000).bank_of(0) == 75_000


def test_an_outage_before_a_pause_is_given_back_and_one_within_it_is_not():
    outages = [Outage(1000, 6000), Outage(30_000, 200_000)]
    game = pause(table(2, BOB, clock=60), 20_000, outages[0], ada=100, bob=100)
    game = on_due(game, 200_000, IDLE, outages).game
    assert (game.countdown.deadline, on_due(game, 200_000, IDLE, outages)) == (245_000, None)


def test_a_request_lapses_at_the_next_turn_or_when_it_is_withdrawn():
    game = pause(table(2, BOB), 0, bob=60)
    assert pausing.ask_to_pause(game, 0, "bob", 60) is None
    assert pause(resume(game, 0, "bob"), 0, ada=60).paused_until is None
    while game.state.turn == 0:
        assert shown(game).pause_asked == (1,)
        game = after_a_move(game, 0)
    assert pause(game, 0, ada=60).paused_until is None


def test_a_resignation_can_complete_an_agreement_and_the_last_ends_the_pause():
    game = pause(table(3, BOB, EVE, clock=60), 0, ada=60, bob=60)
    game = pausing.once_agreed(play.players_resignation(game, 5000, "eve")).game
    assert game.paused_until == 65_000
    assert refused(pausing.ask_to_resume, game, 0, "eve") == "not_your_turn"
    over = pausing.once_agreed(play.players_resignation(game, 6000, "bob")).game
    assert (over.status, over.paused_until, due_at(over, IDLE)) == ("finished", None, None)


def test_house_bots_and_orders_wait_out_a_pause():
    game = pause(table(2, bots=("steady",), ruleset="too-big-to-fail", first_seat=1), 0, ada=60)
    assert play.bots_move(game, 0, 0, engine.legal_moves(game.state)[0]) is None
    assert resume(game, 0, "ada").bot_to_act == "steady"

    game = table(3, BOB, EVE)._replace(state=position("T T"))
    game = pause(after_a_move(game, 0), 0, ada=60, bob=60, eve=60)
    game = ordering.give(game, 0, "ada", NewOrders(buy=BuyOrder(()))).game
    assert on_due(game, 1000, IDLE, ()) is None
    assert on_due(game, 60_000, IDLE, ()).game.ordered_move == engine.Buy()


def test_only_a_game_in_play_and_in_no_tournament_can_pause():
    game = table(2, BOB, clock=60)
    in_a_round = game._replace(setup=replace(game.setup, tournament="t"))
    assert refused(pausing.ask_to_pause, in_a_round, 0, "ada", 60) == "cannot_pause"
    assert refused(pausing.ask_to_pause, table(2), 0, "ada", 60) == "game_not_playing"
    assert refused(pausing.ask_to_pause, game, 0, "eve", 60) == "not_a_player"


def until_ada_times_out(game):
    while 0 not in game.resigned:
        if game.to_act == 0:
            game = on_due(game, game.countdown.deadline, IDLE, ()).game
        else:
            game = after_a_move(game, game.changed_at)
    return game


def test_a_seat_that_the_clock_resigned_can_be_taken_back_with_a_fresh_count():
    game = until_ada_times_out(table(3, BOB, EVE, clock=60))
    assert shown(game).may_return == (0,)
    while game.to_act != 0:
        game = after_a_move(game, 0)
    change = play.come_back(game, 7000, "ada")
    game = change.game
    assert (told(change), game.resigned, shown(game).may_return) == (["seat_returned"], (), ())
    assert (game.awaited, game.countdown.deadline) == ("ada", 67_000)
    assert play.come_back(game, 0, "ada") is None
    assert on_due(game, 67_000, IDLE, ()).events[0].in_a_row == 1
    resigned = play.players_resignation(game, 0, "ada").game
    assert refused(play.come_back, resigned, 0, "ada") == "cannot_return"


def test_coming_back_leaves_anothers_clock_alone_and_a_paused_one_stopped():
    game = until_ada_times_out(table(3, BOB, EVE, clock=60))
    while game.to_act != 1:
        game = after_a_move(game, 0)
    assert play.come_back(game, 5000, "ada").game.countdown == game.countdown
    while game.to_act != 0:
        game = after_a_move(game, 0)
    game = play.come_back(pause(game, 0, bob=100, eve=100), 5000, "ada").game
    assert resume(game, 9000, "ada", "bob", "eve").countdown.deadline == 69_000


@pytest.mark.parametrize("kind", [{"rated": True}, {"tournament": "t"}])
def test_there_is_no_way_back_into_a_rated_game_or_a_tournaments(kind):
    game = until_ada_times_out(table(3, BOB, EVE, clock=60))
    game = game._replace(setup=replace(game.setup, **kind))
    assert (refused(play.come_back, game, 0, "ada"), shown(game).may_return) == (
        "cannot_return",
        (),
    )


@pytest.mark.parametrize(("clock", "expiries"), [(3599, 3), (3600, 1)])
def test_with_a_slow_clock_one_expiry_covers_the_rest_of_the_turn(clock, expiries):
    state = position("T T . A A A", hand="3A", shares={"toro": [2, 2, 0]})
    game, events = table(3, BOB, EVE, clock=clock)._replace(state=state), []
    while game.state.turn == 0:
        if game.to_act == 1:
            assert game.countdown.deadline == game.changed_at + 1000 * clock
            game = after_a_move(game, game.changed_at)
            assert game.awaited == ("ada" if expiries > 1 else None)
        change = on_due(game, due_at(game, IDLE), IDLE, ())
        game, events = change.game, events + told(change)
        assert change.by == "clock"
    assert (events.count("clock_expired"), game.changed_at) == (expiries, 1000 * clock * expiries)
    while game.to_act != 0:
        game = after_a_move(game, game.changed_at)
    assert game.countdown.deadline == game.changed_at + 1000 * clock


@pytest.mark.parametrize(("clock", "waits"), [(None, DAY), (3600, DAY), (14 * 86_400, 28 * DAY)])
def test_a_table_waits_for_as_long_as_two_of_its_moves_would_take(clock, waits):
    game = table(2, clock=clock, invited=("bob",))
    assert on_due(game, waits - 1, IDLE, ()) is None
    assert on_due(game, waits, IDLE, ()).events[0].reason == "expired"


def test_a_daily_table_has_a_slow_clock_and_gives_a_day_to_answer_a_call_for_bots():
    game = create.new_match(MatchRequest(3, pace="daily"), 60, ADA, 0).game
    seen = shown(game)
    assert (seen.pace, seen.clock.move_seconds, seen.bank_seconds) == ("daily", 86_400, 604_800)
    game = seating.ask_to_fill(seating.join(game, 0, BOB).game, HOUR, "bob").game
    assert due_at(game, IDLE) == HOUR + DAY
