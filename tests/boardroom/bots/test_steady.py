import random

import pytest

import engine
from boardroom.bots.house import at_random
from boardroom.bots.steady import steady
from engine import Buy, ChooseSurvivor, Dispose, Found, Place
from tests.boardroom.bots.games import odd_positions, states_in, to_move, winner
from tests.engine.positions import play, position

ALL_SAFE = """
    T T T T T T T T T T T .
    . . . . . . . . . . . .
    L L L L L L L L L L L .
"""


def choice(state, *first):
    return steady(to_move(play(state, *first)[0]))


def test_it_moves_legally_in_the_positions_of_random_games():
    phases = set()
    for state in odd_positions(every=2):
        known = to_move(state)
        assert steady(known) in known.legal_moves, state
        phases.add(state.phase)
    assert len(phases) == 6


@pytest.mark.parametrize("players", range(2, 7))
def test_it_plays_itself_to_the_end_under_any_options(players):
    endings = [[*states_in([steady] * players, seed)][-1].result.reason for seed in range(3)]
    assert "declared" in endings


@pytest.mark.parametrize("rules", engine.RULESETS.values(), ids=engine.RULESETS)
def test_it_beats_random_play(rules):
    random.seed(0)
    assert sum(winner([steady, *[at_random] * 3], seed, rules) == 0 for seed in range(10)) >= 9


def test_it_keeps_count_where_holdings_are_hidden():
    hidden = engine.RULESETS["mergers"]
    tables = hidden, hidden.with_options(holdings="open")
    one, other = ([*states_in([steady] * 4, 1, rules)][-1] for rules in tables)
    assert one.result == other.result


def test_it_founds_a_chain_when_it_can():
    assert choice(position("# . .", hand="2A 6E 12I")) == Place("2A")


def test_it_founds_the_chain_whose_shares_it_kept():
    state = position("# . .", hand="2A", shares={"amore": [4, 0, 0], "toro": [0, 5, 0]})
    assert choice(state, Place("2A")) == Found("amore")


@pytest.mark.parametrize(("toro", "tile"), [([6, 1, 0], "3A"), ([0, 6, 3], "12I")])
def test_it_merges_for_its_own_bonus_and_not_for_others(toro, tile):
    state = position("T T . A A A", hand="3A 12I", shares={"toro": toro}, cash=[300, 900, 900])
    assert choice(state) == Place(tile)


def test_short_of_cash_it_lets_its_own_chain_be_taken_over():
    shares = {"toro": [7, 1, 0], "lucius": [0, 6, 4]}
    state = position("T T . L L", hand="3A", shares=shares, cash=[0, 3000, 3000])
    assert choice(state, Place("3A")) == ChooseSurvivor("lucius")


def test_it_buys_where_a_majority_can_be_won():
    shares = {"toro": [0, 10, 9], "lucius": [3, 4, 0]}
    state = position("T T T . . . L L L", shares=shares)
    assert choice(state, Place("12I")) == Buy(("lucius",) * 3)


def test_it_trades_for_a_share_that_is_worth_more_than_two():
    state = position(
        "T T . C C C C C C C C C", hand="3A", shares={"toro": [4, 0, 0], "continuum": [3, 4, 0]}
    )
    late = state._replace(loose=engine.tiles.tile_set(t for t in engine.TILES if "C" < t.row < "I"))
    assert choice(late, Place("3A")) == Dispose(trade=4)


@pytest.mark.parametrize(("cash", "ends"), [([9000, 100, 100], True), ([100, 9000, 100], False)])
def test_it_ends_the_game_only_when_ahead(cash, ends):
    shares = {"toro": [9, 9, 7], "lucius": [9, 9, 7]}
    assert choice(position(ALL_SAFE, shares=shares, cash=cash), Place("12I")).end_game == ends


def test_it_buys_the_majority_that_wins_the_game():
    shares = {"toro": [5, 7, 0], "lucius": [9, 9, 7]}
    state = position(ALL_SAFE, shares=shares, cash=[2100, 2100, 0])
    assert choice(state, Place("12I")) == Buy(("toro",) * 3, end_game=True)


def test_it_need_not_be_ahead_of_a_seat_that_resigned():
    state, _ = engine.resign(position(ALL_SAFE, cash=[500, 90_000, 100]), 1)
    assert choice(state, Place("12I")).end_game


FOUR = {"others": ["10I", "8I", "6I"]}


@pytest.mark.parametrize(("teams", "tile"), [("two", "3A"), ("none", "12I")])
def test_it_merges_for_its_partners_bonus(teams, tile):
    shares, cash = {"toro": [0, 0, 9, 0]}, [300] * 4
    state = position("T T . A A A", hand="3A 12I", shares=shares, cash=cash, teams=teams, **FOUR)
    assert choice(state) == Place(tile)


@pytest.mark.parametrize(("teams", "ends"), [("two", True), ("none", False)])
def test_it_ends_the_game_when_its_team_is_ahead(teams, ends):
    state = position(ALL_SAFE, cash=[100, 4000, 9000, 4000], teams=teams, **FOUR)
    assert choice(state, Place("12I")).end_game == ends


@pytest.mark.parametrize(("teams", "bought"), [("two", ()), ("none", ("toro",))])
def test_it_does_not_outbid_its_partner(teams, bought):
    shares = {"toro": [12, 0, 12, 0], "lucius": [25, 0, 0, 0]}
    state = position(ALL_SAFE, shares=shares, cash=[700, 0, 0, 0], teams=teams, **FOUR)
    assert choice(state, Place("12I")) == Buy(bought, end_game=True)


@pytest.mark.parametrize(("bonuses", "bought"), [("three", ("lucius",)), ("two", ())])
def test_it_buys_for_third_place_only_where_that_pays(bonuses, bought):
    shares = {"toro": [25, 0, 0], "lucius": [0, 12, 9]}
    state = position(ALL_SAFE, shares=shares, cash=[2100, 0, 0], bonuses=bonuses)
    assert choice(state, Place("12I")) == Buy(bought, end_game=True)


@pytest.mark.parametrize(("bank_holds", "ends"), [("never", True), ("with_two_players", False)])
def test_it_does_not_count_on_a_bonus_that_the_bank_would_likely_take(bank_holds, ends):
    shares, cash = {"toro": [1, 0]}, [0, 8000]
    state = position(ALL_SAFE, others=["10I"], shares=shares, cash=cash, bank_holds=bank_holds)
    assert choice(state, Place("12I")).end_game == ends
