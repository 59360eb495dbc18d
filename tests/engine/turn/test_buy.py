import pytest

from engine import Buy, Place, Transfer, legal_moves
from engine.events import SharesBought, StepSkipped
from tests.engine.positions import chain, holding, play, position, refusal, solid

TORO_200_AMORE_400 = "T T . . A A A"


def buying(picture=TORO_200_AMORE_400, **settings):
    return play(position(picture, **settings), Place("12I"))[0]


def test_a_player_buys_up_to_three_shares_in_all():
    state, events = play(buying(), Buy(["amore", "toro", "toro"]))
    paid = (Transfer(0, -400, "toro", 2), Transfer(0, -400, "amore", 1))
    assert events[0] == SharesBought(0, ("toro", "toro", "amore"), False, paid)
    assert holding(state, 0) == (5200, {"toro": 2, "amore": 1})
    assert chain(state, "toro").available == 23
    assert (state.turn, state.phase) == (1, "place")


def test_shares_cost_what_they_do_after_the_tile_is_placed():
    state, _ = play(position("T T", hand="3A"), Place("3A"), Buy(["toro"]))
    assert holding(state, 0) == (5700, {"toro": 1})


def test_the_last_dollar_and_the_last_share_can_go():
    state = buying(cash=[200, 0, 0], shares={"toro": [0, 24, 0]})
    state, _ = play(state, Buy(["toro"]))
    assert (holding(state, 0), chain(state, "toro").available) == ((0, {"toro": 1}), 0)


def test_every_purchase_within_cash_and_stock_is_listed():
    state = buying(cash=[800, 0, 0], shares={"toro": [0, 23, 0]})
    assert [" ".join(move.shares) for move in legal_moves(state)] == [
        "",
        "toro",
        "amore",
        "toro toro",
        "toro amore",
        "amore amore",
        "toro toro amore",
    ]


@pytest.mark.parametrize(
    ("move", "code", "reason"),
    [
        (Buy(["toro", "amore"] * 2), "too_many_shares", "buy at most 3 shares, not 4"),
        (Buy(["toro", "lucius"]), "chain_not_available", "'lucius' is not a chain on the board"),
        (Buy(["luxor"]), "chain_not_available", "'luxor' is not a chain on the board"),
        (Buy(["toro"] * 3), "not_enough_shares", "the bank has 2 toro left"),
        (Buy(["amore"] * 3), "not_enough_cash", "those shares cost $1,200 and you have $1,100"),
        (
            Buy(["toro"], end_game=True),
            "cannot_end_game",
            "the game can end once a chain has 41 tiles or every chain is safe",
        ),
    ],
)
def test_an_impossible_purchase_is_refused_whole(move, code, reason):
    refused = refusal(buying(cash=[1100, 0, 0], shares={"toro": [0, 23, 0]}), move)
    assert (refused.code, str(refused)) == (code, reason)


@pytest.mark.parametrize(
    "state",
    [
        pytest.param(position(), id="no chain"),
        pytest.param(position("T T", cash=[199, 0, 0]), id="no cash"),
        pytest.param(position("T T", shares={"toro": [0, 25, 0]}), id="no stock"),
    ],
)
def test_buying_is_skipped_when_nothing_can_be_bought(state):
    state, events = play(state, Place("12I"))
    assert events[1] == StepSkipped(0, "buy")
    assert (state.turn, state.phase) == (1, "place")


def test_a_player_who_can_buy_nothing_is_still_asked_whether_to_end_the_game():
    state = buying(solid("T", 11), cash=[0, 0, 0])
    assert legal_moves(state) == (Buy(), Buy(end_game=True))
