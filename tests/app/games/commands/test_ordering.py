"""Standing orders, on positions drawn as text."""

from random import Random
from statistics import fmean

import pytest

import engine
from app.games.commands import ordering, play
from app.games.commands.deadlines import IdleLimits, due_at, on_due
from app.games.live.feed import TurnFilter
from app.games.store.format import load_orders, orders_row
from app.games.store.plan_commit import orders_commit_for, plain_commit_for
from boardroom.bots.steady import steady
from boardroom.wire.orders import BuyOrder, DisposeOrder, NewOrders, Orders
from boardroom.wire.problems import Refusal
from engine import Buy, Dispose, Place
from tests.app.games.tables import BOB, EVE, caller, refused, table
from tests.engine.positions import position, solid

IDLE = IdleLimits(waiting=5000, abandoned=9000, bot=100, searching_bot=700)
MERGER = "T T . A A A"
"""Ada holds 3A, with which Amore takes over Toro."""


def at(picture=MERGER, hand="3A", clock=None, **more):
    more.setdefault("shares", {"toro": [0, 5, 0]})
    return table(3, BOB, EVE, clock=clock)._replace(state=position(picture, hand=hand, **more))


def given(game, player, *dispose, buy=None):
    new = NewOrders(tuple(DisposeOrder(*each) for each in dispose), buy and BuyOrder(buy))
    return ordering.without_unfit_orders(ordering.give(game, 0, player, new)).game


def moved(game, move):
    player = game.seats[game.to_act].player
    change = play.players_move(game, 0, player, game.state.move_number, move)
    return ordering.without_unfit_orders(change).game


def fates(game, seat):
    return [outcome.fate for outcome in game.orders.of(seat).outcomes]


@pytest.mark.parametrize(
    ("do", "amore_held", "move"),
    [
        ("sell", 0, Dispose(sell=5)),
        ("keep", 0, Dispose()),
        ("trade", 0, Dispose(sell=1, trade=4)),
        ("trade_and_keep", 0, Dispose(trade=4)),
        ("trade", 24, Dispose(sell=3, trade=2)),
        ("trade_and_keep", 25, Dispose()),
    ],
)
def test_an_order_disposes_as_its_players_own_move_and_only_once(do, amore_held, move):
    game = at(shares={"toro": [0, 5, 0], "amore": [0, 0, amore_held]})
    game = moved(given(game, "bob", ("toro", do), ("lucius", "sell")), Place("3A"))
    assert (game.awaited, due_at(game, IDLE)) == (None, 100)
    change = on_due(game, 0, IDLE, ())
    assert (change.move, change.mover, change.by) == (move, 1, "player")
    own = change.game.orders.of(1)
    assert own.standing == Orders((DisposeOrder("lucius", "sell"),))
    assert [(o.move_number, o.fate, o.chain, o.move) for o in own.outcomes] == [
        (1, "used", "toro", move)
    ]
    assert ordering.play_order(change.game, 0) is None


def test_the_first_order_that_fits_is_used_and_the_chains_others_go_with_it():
    orders = ("toro", "sell", "lucius"), ("toro", "keep", "amore"), ("toro", "trade")
    change = ordering.play_order(moved(given(at(), "bob", *orders), Place("3A")), 0)
    assert (change.move, change.game.orders.of(1).standing) == (Dispose(), Orders())


def test_an_order_for_another_survivor_is_dropped_and_its_player_is_asked():
    game = moved(given(at(), "bob", ("toro", "sell", "lucius")), Place("3A"))
    assert (game.awaited, fates(game, 1)) == ("bob", ["other_survivor"])
    assert game.orders.of(1).standing == Orders()


def test_an_order_for_a_chain_that_is_not_held_waits_for_a_takeover_that_concerns_it():
    game = moved(given(at(), "eve", ("toro", "sell")), Place("3A"))
    assert moved(game, Dispose()).orders.of(2).standing.dispose == (DisposeOrder("toro", "sell"),)


def test_a_purchase_is_made_once_its_players_merger_is_settled():
    game = moved(given(at(), "ada", buy=("amore", "amore")), Place("3A"))
    assert (game.awaited, game.ordered_move) == ("bob", None)
    change = ordering.play_order(moved(game, Dispose()), 0)
    assert (change.move, change.game.state.turn) == (Buy(("amore", "amore")), 1)


@pytest.mark.parametrize(
    ("buy", "more", "fate"),
    [
        (("toro",), {}, "illegal"),
        (("amore", "amore"), {"cash": [700, 0, 0]}, "illegal"),
        (("amore", "amore"), {"shares": {"amore": [0, 0, 24]}}, "illegal"),
        (("toro",), {"picture": solid("T", 11), "hand": "12I"}, "can_end_game"),
        (("amore",), {"cash": [0, 6000, 6000]}, "buy_skipped"),
    ],
)
def test_a_purchase_that_does_not_fit_is_dropped_whole(buy, more, fate):
    game = given(at(**{"shares": {}} | more), "ada", buy=buy)
    game = moved(game, Place(more.get("hand", "3A")))
    assert (fates(game, 0), game.orders.of(0).standing) == ([fate], Orders())
    assert game.awaited == ("bob" if fate == "buy_skipped" else "ada")


def test_an_order_that_its_players_own_move_overtakes_is_not_kept_for_later():
    game = given(given(at(), "bob", ("toro", "sell")), "ada", buy=("amore",))
    game = moved(moved(moved(game, Place("3A")), Dispose()), Buy())
    assert [fates(game, seat) for seat in (0, 1)] == [["overtaken"]] * 2
    assert {own.standing for own in game.orders.by_seat.values()} == {Orders()}


def test_an_order_that_is_played_late_still_beats_the_clock():
    game = moved(given(at(clock=1), "bob", ("toro", "keep")), Place("3A"))
    change = on_due(game, 10**9, IDLE, ())
    assert (change.by, change.move, change.events[0].type) == (
        "player",
        Dispose(),
        "shares_disposed",
    )


def test_an_order_does_not_give_an_absent_player_a_second_clock_in_one_turn():
    game = given(at(clock=3600, shares={"toro": [2, 0, 0]}), "ada", ("toro", "sell"))
    deciders = []
    while game.state.turn == 0:
        change = on_due(game, 3_600_000, IDLE, ())
        game, deciders = change.game, [*deciders, change.by]
    assert (deciders, game.seats[0].timeouts) == (["clock", "player", "clock"], 1)


def test_a_player_who_withdraws_an_order_just_in_time_is_told_that_they_must_move():
    game = moved(given(at(), "bob", ("toro", "sell")), Place("3A"))
    (told,) = orders_commit_for(game, given(game, "bob"), IDLE, 7).notifications
    assert (told.topic, told.addressee, told.data["move_number"]) == ("turn.started", "bob", 1)
    assert not orders_commit_for(game, given(game, "eve", buy=("amore",)), IDLE, 7).notifications


def test_a_socket_for_turns_hears_of_the_move_that_its_order_made():
    game = moved(given(at(), "bob", ("toro", "sell")), Place("3A"))
    filters = [TurnFilter(player, game) for player in ("bob", "eve")]
    assert [each.lets_through(ordering.play_order(game, 0).game) for each in filters] == [
        True,
        False,
    ]


def test_a_repeated_request_does_not_bring_back_an_order_that_was_used():
    new, game = NewOrders(buy=BuyOrder(())), moved(at(shares={}), Place("3A"))
    game = ordering.play_order(ordering.give(game, 0, "ada", new, None, ("k", "d")).game, 0).game
    assert ordering.give(game, 0, "ada", new, None, ("k", "d")) is None
    assert refused(ordering.give, game, 0, "ada", new, None, ("k", "x")) == "idempotency_key_reused"


def test_orders_that_were_chosen_at_an_earlier_move_are_refused():
    game, new = moved(at(), Place("3A")), NewOrders(buy=BuyOrder(()), move_number=0)
    assert refused(ordering.give, game, 0, "ada", new) == "stale_move"
    assert ordering.give(at(), 0, "ada", new).game.orders.of(0).standing.buy


def test_orders_go_with_a_resigned_seat_and_with_the_end_of_the_game():
    game = given(given(at(), "bob", ("toro", "sell")), "eve", ("toro", "keep"))
    game = ordering.without_unfit_orders(play.players_resignation(game, 0, "bob")).game
    assert list(game.orders.by_seat) == [2]
    assert refused(given, game, "bob", ("toro", "sell")) == "not_your_turn"
    game = ordering.without_unfit_orders(play.abort(game, 0, "operator", "operator")).game
    assert orders_row(game.orders).orders is None
    assert refused(given, game, "eve", ("toro", "sell")) == "game_not_playing"


@pytest.mark.parametrize(
    ("dispose", "buy", "field"),
    [
        ([("toro", "sell"), ("luxor", "sell")], None, "dispose[1].chain"),
        ([("toro", "sell", "")], None, "dispose[0].survivor"),
        ([("toro", "sell", "toro")], None, "dispose[0].survivor"),
        ([], ("toro", "tower"), "buy.shares[1]"),
    ],
)
def test_a_chain_that_the_game_lacks_is_named(dispose, buy, field):
    with pytest.raises(Refusal) as raised:
        given(at(), "bob", *dispose, buy=buy)
    assert raised.value.problem.field == field


def test_orders_and_their_outcomes_are_read_back_as_they_were_stored():
    game = given(given(at(), "bob", ("toro", "trade", "amore")), "ada", buy=("amore",))
    game = ordering.play_order(moved(game, Place("3A")), 0).game
    assert load_orders(game.id, *orders_row(game.orders)) == game.orders


def starts_or_settles_own_merger(state, move):
    view = engine.view(engine.apply(state, move)[0], None)
    return view.merger and view.turn == state.to_act


def waits_in_a_game(seed, *, with_orders):
    """How often a game of four `steady`s begins to wait for someone, which is when it tells them.

    The rule for orders: at each move, order every chain traded. While a merger of one's own is
    under way, also order that nothing be bought after it.
    """
    deck = engine.shuffled_deck(Random(seed))
    game, waits = table(4, BOB, EVE, caller("dan"), deck=deck), 1
    trade_all = tuple(DisposeOrder(chain, "trade") for chain in game.setup.rules.chains)
    while game.status == "playing":
        if (change := ordering.play_order(game, 0)) is None:
            player, state = game.awaited, game.state
            move = steady(engine.knowledge(state, state.to_act))
            if with_orders:
                new = NewOrders(
                    trade_all, BuyOrder(()) if starts_or_settles_own_merger(state, move) else None
                )
                game = ordering.give(game, 0, player, new).game
            change = play.players_move(game, 0, player, state.move_number, move)
        change = ordering.without_unfit_orders(change)
        waits += plain_commit_for(game, change, IDLE).turn_passes
        game = change.game
    return waits


def test_orders_cut_the_waits_in_a_game_of_four_by_a_quarter():
    without = fmean(waits_in_a_game(seed, with_orders=False) for seed in range(20))
    with_them = fmean(waits_in_a_game(seed, with_orders=True) for seed in range(20))
    assert (without > 90, with_them <= 72) == (True, True), (without, with_them)
