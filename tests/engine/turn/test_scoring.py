import pytest

import engine
from engine import Buy, Dispose, Place, Result, Standing, Transfer, legal_moves, resign
from engine.events import BonusesPaid, GameEnded, SeatResigned, SharesSold, TilesDrawn
from tests.engine.positions import (
    SEVEN_CHAINS,
    TWO_SAFE_CHAINS,
    bonuses,
    holding,
    only,
    play,
    position,
    refusal,
    solid,
)

END = Buy(end_game=True)


def ranks(state):
    return [(standing.seat, standing.rank) for standing in state.result.standings]


@pytest.mark.parametrize(
    ("picture", "may_end"),
    [
        pytest.param("", False, id="no chain"),
        pytest.param(solid("T", 10), False, id="one chain, not safe"),
        pytest.param(solid("T", 11), True, id="one chain, safe"),
        pytest.param(TWO_SAFE_CHAINS, False, id="one of three is not safe"),
        pytest.param(TWO_SAFE_CHAINS.replace("A", "#"), True, id="all are safe"),
        pytest.param(solid("T", 40) + "\n.\nA A", False, id="40 tiles"),
        pytest.param(solid("T", 41) + "\n.\nA A", True, id="41 tiles"),
    ],
)
def test_when_a_game_may_be_declared_over(picture, may_end):
    state, _ = play(position(picture), Place("12I"))
    assert engine.view(state, 0).can_end_game == may_end
    assert (END in legal_moves(state)) == may_end


def test_declining_to_end_the_game_binds_no_one():
    state, _ = play(position(solid("T", 11)), Place("12I"), Buy(), Place("10I"))
    assert {Buy(), END} <= set(legal_moves(state))


def test_the_final_scoring_pays_bonuses_and_sells_the_chains_on_the_board():
    shares = {"toro": [2, 4, 0], "lucius": [0, 0, 1], "amore": [9, 0, 0]}
    state = position(TWO_SAFE_CHAINS.replace("A", "."), shares=shares)
    state, _ = play(state, Place("12I"))
    state, events = play(state, Buy(["toro"] * 3, end_game=True))

    assert state.result == Result(
        "declared",
        (
            Standing(seat=2, cash=17_200, rank=1, bonuses=10_500, sales=700),
            Standing(seat=0, cash=14_400, rank=2, bonuses=7000, sales=3500),
            Standing(seat=1, cash=12_300, rank=3, bonuses=3500, sales=2800),
        ),
    )
    assert [(paid.holdings, paid.final) for paid in only(BonusesPaid, events)] == [
        ((5, 4, 0), True),
        ((0, 0, 1), True),
    ]
    assert only(SharesSold, events) == [
        SharesSold("toro", 700, (Transfer(0, 3500, "toro", -5), Transfer(1, 2800, "toro", -4))),
        SharesSold("lucius", 700, (Transfer(2, 700, "lucius", -1),)),
    ]
    assert events[-1] == GameEnded("declared", state.result.standings)
    assert holding(state, 0) == (14_400, {"amore": 9}), "amore is off the board, so is not sold"
    assert not only(TilesDrawn, events)


def test_equal_cash_shares_a_rank():
    state, _ = play(position(solid("T", 11), cash=[100, 900, 900]), Place("12I"), END)
    assert ranks(state) == [(1, 1), (2, 1), (0, 3)]


def test_a_finished_game_takes_no_move():
    state, _ = play(position(solid("T", 11)), Place("12I"), END)
    assert (state.phase, state.to_act, legal_moves(state)) == ("over", None, ())
    assert str(refusal(state, Buy())) == "the game is over"


def test_the_game_ends_after_buying_when_every_hand_is_empty():
    state, _ = play(position("T T", others=["", ""], deck=""), Place("12I"))
    assert state.phase == "buy"
    assert play(state, Buy())[0].result.reason == "tiles_exhausted"


def test_the_game_ends_after_drawing_when_the_last_tiles_were_dead():
    state = position(TWO_SAFE_CHAINS, hand="12I 1B", others=[""], deck="")
    state, events = play(state, Place("12I"), Buy())
    assert [event.type for event in events[1:3]] == ["shares_bought", "tiles_discarded"]
    assert state.result.reason == "tiles_exhausted"


def test_it_is_stalemate_once_every_seat_in_a_row_has_placed_nothing():
    state = position(SEVEN_CHAINS, hand="12I 2E", others=["1F", ""], deck="")
    state, _ = play(state, Place("12I"), Buy(), Buy(), Buy())
    assert (state.to_act, state.phase) == (0, "buy")
    assert play(state, Buy())[0].result.reason == "stalemate"


def test_a_stalemate_needs_no_move_when_no_one_can_buy():
    state = position(SEVEN_CHAINS, hand="12I 2E", others=["1F"], deck="", cash=[0, 0])
    state, events = play(state, Place("12I"))
    assert state.result.reason == "stalemate"
    assert [(event.seat, event.step) for event in events if event.type == "step_skipped"] == [
        (0, "buy"),
        (1, "place"),
        (1, "buy"),
        (0, "place"),
        (0, "buy"),
    ]


def test_a_placed_tile_starts_the_count_to_stalemate_again():
    state = position(SEVEN_CHAINS, hand="12I 10I 8I", others=["1F"], deck="")
    state, _ = play(state, Place("12I"), Buy(), Buy(), Place("10I"), Buy(), Buy())
    assert (state.to_act, state.phase) == (0, "place")


def test_a_seat_that_resigns_is_played_on():
    before = position("T T")
    state, events = resign(before, 0)
    assert (events, state.resigned) == ([SeatResigned(0)], (0,))
    assert (state.move_number, legal_moves(state)) == (0, legal_moves(before))
    assert resign(state, 0) == (state, [])


def test_seats_that_resigned_rank_below_all_others_and_then_by_cash():
    state = position(solid("T", 11), others=["10I", "8I", "6I"], cash=[800, 900, 100, 200])
    state, _ = resign(resign(state, 1)[0], 0)
    state, _ = play(state, Place("12I"), END)
    assert ranks(state) == [(3, 1), (2, 2), (1, 3), (0, 4)]


def test_the_game_ends_and_is_scored_when_all_but_one_have_resigned():
    state, _ = resign(position("T T", shares={"toro": [0, 1, 0]}), 1)
    state, events = resign(state, 2)
    assert (state.result.reason, ranks(state)) == ("resignation", [(0, 1), (1, 2), (2, 3)])
    assert bonuses(events) == {1: 3000}


def test_a_resignation_in_mid_merger_pays_no_bonus_twice():
    shares = {"toro": [2, 1], "amore": [0, 1]}
    state = position("T T . A A A", hand="3A", others=["10I"], shares=shares)
    state, _ = play(state, Place("3A"), Dispose(sell=1))
    state, events = resign(state, 0)
    assert [paid.chain for paid in only(BonusesPaid, events)] == ["amore"]
    assert holding(state, 0) == (6000 + 2000 + 200 + 200, {})
    assert holding(state, 1) == (6000 + 1000 + 6000 + 200 + 400, {})
    assert engine.view(state, None).merger is None


def test_only_a_seat_of_an_unfinished_game_can_resign():
    with pytest.raises(engine.Malformed, match="seat: must be a seat from 0 to 2, not 3"):
        resign(position(), 3)
    over, _ = resign(position(others=["10I"]), 0)
    with pytest.raises(engine.IllegalMove, match="the game is over"):
        resign(over, 1)


def test_a_resignation_can_be_taken_back_until_the_game_ends():
    before = position("T T")
    resigned, gone = resign(before, 1)
    state, back = engine.reinstate(resigned, 1)
    assert (state, back) == (before, [engine.events.SeatReturned(1)])
    assert engine.reinstate(state, 1) == (state, [])
    assert engine.Tally.start(state.rules, 3).after(gone + back).resigned == ()
    with pytest.raises(engine.IllegalMove, match="the game is over"):
        engine.reinstate(resign(resigned, 2)[0], 1)


def test_net_worth_is_what_the_final_scoring_would_leave():
    state = position("T T . . A A A", shares={"toro": [2, 1, 0], "lucius": [0, 0, 9]})
    assert engine.net_worth(state) == (6000 + 2000 + 400, 6000 + 1000 + 200, 6000)
    over, _ = resign(resign(state, 0)[0], 1)
    assert engine.net_worth(over) == engine.net_worth(state)
