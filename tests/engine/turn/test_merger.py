import pytest

import engine
from engine import (
    Buy,
    ChooseDefunct,
    ChooseSurvivor,
    Dispose,
    Found,
    MergerView,
    Place,
    Transfer,
    legal_moves,
)
from engine.events import DefunctChosen, SharesDisposed, StepSkipped, SurvivorChosen
from tests.engine.positions import bonuses, chain, holding, only, play, position, refusal, shows

FOUR_CHAINS = """
    . . . . . L . . . .
    . . . . . L . . . .
    C C C C C . A A A .
    . . . . . T . . . .
    . . . . . T . . . .
"""


def toro_is_defunct(**settings):
    return play(position("T T . A A A", hand="3A", **settings), Place("3A"))


def test_the_largest_chain_survives_and_takes_everything_connected():
    state = position(
        """
        T T . A A A
        . . # . . .
        . # # . # .
        """,
        hand="3A",
    )
    state, events = play(state, Place("3A"))
    assert only(SurvivorChosen, events) == [SurvivorChosen(0, "amore", True, ("toro",))]
    assert shows(
        state,
        """
        A A A A A A
        . . A . . .
        . A A . # .
        """,
    )
    assert (events[-1].absorbed, events[-1].size, state.phase) == (("toro",), 9, "buy")


def test_a_safe_chain_may_swallow_one_that_is_not():
    state = position(
        """
        T T T T T T T T T T T
        . . . . . . . . . . .
        I I I I I I I I I I .
        """,
        hand="1B",
    )
    state, _ = play(state, Place("1B"))
    assert (chain(state, "toro").size, chain(state, "imperative").size) == (22, 0)


def test_the_player_picks_the_survivor_among_the_largest():
    state = position(
        """
        T T T . A A A
        . . . L . . .
        . . . L . . .
        """,
        hand="4A",
    )
    state, _ = play(state, Place("4A"))
    assert legal_moves(state) == (ChooseSurvivor("toro"), ChooseSurvivor("amore"))
    assert refusal(state, ChooseSurvivor("lucius")).code == "chain_not_available"
    _, events = play(state, ChooseSurvivor("amore"))
    assert events[0] == SurvivorChosen(0, "amore", False, ("toro", "lucius"))


def test_under_player_chooses_any_defunct_chain_may_go_first():
    state, _ = play(position(FOUR_CHAINS, hand="6C", defunct_order="player_chooses"), Place("6C"))
    assert legal_moves(state) == tuple(map(ChooseDefunct, ["toro", "lucius", "amore"]))
    assert refusal(state, ChooseDefunct("continuum")).code == "chain_not_available"

    state, first = play(state, ChooseDefunct("lucius"))
    assert refusal(state, ChooseDefunct("lucius")).code == "chain_not_available"
    state, rest = play(state, ChooseDefunct("toro"))
    assert only(DefunctChosen, first + rest) == [
        DefunctChosen(0, "lucius", automatic=False),
        DefunctChosen(0, "toro", automatic=False),
        DefunctChosen(0, "amore", automatic=True),
    ]
    assert chain(state, "continuum").size == 13


def test_under_largest_first_the_player_picks_only_among_equals():
    state = position(FOUR_CHAINS, hand="6C", defunct_order="largest_first")
    state, events = play(state, Place("6C"))
    assert only(DefunctChosen, events) == [DefunctChosen(0, "amore", automatic=True)]
    assert legal_moves(state) == (ChooseDefunct("toro"), ChooseDefunct("lucius"))


def test_the_choice_of_the_next_defunct_chain_returns_to_the_player_who_merged():
    state = position(FOUR_CHAINS, hand="6C", shares={"amore": [0, 0, 1], "toro": [0, 1, 0]})
    state, events = play(state, Place("6C"), ChooseDefunct("amore"), Dispose())
    assert (state.to_act, state.phase) == (0, "choose_defunct")
    assert bonuses(events) == {2: 6000}, "toro's bonuses wait for its turn"


def test_chains_keep_their_sizes_and_prices_while_the_merger_lasts():
    state, _ = toro_is_defunct(shares={"toro": [0, 3, 1]})
    assert shows(state, "T T # A A A")
    assert (chain(state, "toro").price, chain(state, "amore").price) == (200, 400)
    assert engine.view(state, None).merger == MergerView(
        tile="3A",
        chains=("toro", "amore"),
        survivor="amore",
        defunct="toro",
        settled=(),
        holdings=(0, 3, 1),
        bonuses=(0, 2000, 1000),
        to_dispose=(1, 2),
    )


def test_holders_dispose_in_turn_order_from_the_player_who_merged():
    state, events = toro_is_defunct(
        others=["10I", "8I", "6I"], turn_order=[1, 2, 0, 3], shares={"toro": [1, 1, 0, 1]}
    )
    assert only(StepSkipped, events) == [StepSkipped(2, "dispose")]
    state, events = play(state, Dispose(), Dispose(), Dispose())
    assert [event.seat for event in only(SharesDisposed, events)] == [0, 3, 1]
    assert (state.to_act, state.phase, engine.view(state, 0).merger) == (0, "buy", None)


def test_a_holder_sells_some_trades_some_and_keeps_the_rest():
    state, _ = toro_is_defunct(shares={"toro": [0, 8, 0]})
    state, events = play(state, Dispose(sell=3, trade=4))
    moved = (Transfer(1, 600, "toro", -7), Transfer(1, 0, "amore", 2))
    assert events[0] == SharesDisposed(1, "toro", "amore", 3, 4, kept=1, transfers=moved)
    assert holding(state, 1) == (6000 + 3000 + 600, {"toro": 1, "amore": 2})
    assert (chain(state, "toro").available, chain(state, "amore").available) == (24, 23)


def test_every_way_to_dispose_is_listed():
    state, _ = toro_is_defunct(shares={"toro": [3, 0, 0]})
    listed = [(move.sell, move.trade) for move in legal_moves(state)]
    assert listed == [(0, 0), (1, 0), (2, 0), (3, 0), (0, 2), (1, 2)]


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (Dispose(trade=3), "odd_trade"),
        (Dispose(sell=7), "not_enough_shares"),
        (Dispose(sell=5, trade=2), "not_enough_shares"),
        (Dispose(trade=6), "not_enough_shares"),
        (Dispose(sell=10**30), "not_enough_shares"),
    ],
)
def test_an_impossible_disposal_is_refused_whole(move, code):
    state, _ = toro_is_defunct(shares={"toro": [6, 0, 0], "amore": [0, 23, 0]})
    assert refusal(state, move).code == code


def test_an_earlier_holder_can_trade_the_bank_dry():
    state, _ = toro_is_defunct(shares={"toro": [4, 2, 0], "amore": [0, 0, 23]})
    state, _ = play(state, Dispose(trade=4))
    assert legal_moves(state) == (Dispose(0), Dispose(1), Dispose(2))


def test_kept_shares_count_again_when_the_chain_is_founded_anew():
    state = position(
        """
        T T . A A A
        . . . . . .
        . . . . . .
        # . . . . .
        """,
        hand="3A",
        others=["2D"],
        shares={"toro": [4, 0]},
    )
    state, _ = play(state, Place("3A"), Dispose(), Buy())
    assert engine.net_worth(state) == (9000, 6000)
    state, _ = play(state, Place("2D"), Found("toro"))
    assert engine.net_worth(state) == (9000 + 2000 + 4 * 200, 6000 + 1000 + 200)
