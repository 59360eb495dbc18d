import pytest

import engine
from engine import TILES, Buy, Malformed, Place, Record
from tests.engine.positions import play, position

ONE_SAFE_CHAIN = """
    T T T T T T T T T T T .
    . . . . . . . . . . . .
"""


def table(teams, cash, **more):
    others = ["10I", "8I", "6I", "4I", "2I"][: len(cash) - 1]
    return position(ONE_SAFE_CHAIN, others=others, cash=cash, teams=teams, **more)


def resigning(state, *seats):
    for seat in seats:
        state, _ = engine.resign(state, seat)
    return state


def declared(state):
    return play(state, Place("12I"), Buy(end_game=True))[0]


def ranks(state):
    return [each.rank for each in sorted(state.result.standings, key=lambda each: each.seat)]


@pytest.mark.parametrize(
    ("teams", "cash", "ranked"),
    [
        pytest.param("two", [900, 500, 0, 500], [3, 1, 3, 1], id="the richest seat loses"),
        pytest.param("two", [900, 500, 100, 500], [1, 1, 1, 1], id="equal totals"),
        pytest.param("two", [1, 2, 3, 4, 9, 6], [1, 4, 1, 4, 1, 4], id="two teams of three"),
        pytest.param("three", [1, 9, 5, 1, 0, 5], [5, 3, 1, 5, 3, 1], id="three teams"),
        pytest.param("three", [1, 9, 5, 1, 1, 5], [5, 1, 1, 5, 1, 1], id="two of three tie"),
    ],
)
def test_teams_are_ranked_by_their_total_cash(teams, cash, ranked):
    assert ranks(declared(table(teams, cash))) == ranked


def test_partners_compete_for_bonuses_and_each_keeps_its_own():
    state = declared(table("two", [0] * 4, shares={"toro": [2, 3, 2, 0]}))
    told = [(each.seat, each.team, each.bonuses) for each in state.result.standings]
    assert told == [(1, 1, 7000), (3, 1, 0), (0, 0, 1800), (2, 0, 1800)]
    assert "1. seat 3        $0 (team 1)" in str(state)


def test_partners_see_no_more_of_each_other_than_opponents_do():
    _, opponent, partner, _ = engine.view(table("two", [0] * 4, holdings="hidden"), 0).players
    assert (partner.cash, partner.shares, partner.hand) == (opponent.cash, None, None)


def test_a_resigned_seat_of_a_team_that_plays_on_shares_its_rank_and_its_cash_counts():
    state = resigning(table("two", [0, 400, 900, 400]), 2)
    assert state.result is None
    assert ranks(declared(state)) == [1, 3, 1, 3]


def test_the_game_goes_on_while_each_team_has_a_seat_left():
    state = resigning(table("two", [0, 0, 0, 0, 0, 900]), 0, 1, 2, 5)
    assert state.result is None
    assert ranks(declared(state)) == [4, 1, 4, 1, 4, 1]


@pytest.mark.parametrize("seats", [(0, 2), (1, 0, 2), (2, 3, 0)])
def test_one_of_two_teams_loses_when_its_last_seat_resigns(seats):
    state = resigning(table("two", [900, 0, 900, 0]), *seats)
    assert (state.result.reason, ranks(state)) == ("resignation", [3, 1, 3, 1])


def test_one_of_three_teams_resigns_and_ranks_last_while_the_others_play_on():
    state = resigning(table("three", [900, 1, 2, 900, 1, 2]), 0, 3)
    assert state.result is None
    assert ranks(declared(state)) == [5, 3, 1, 5, 3, 1]


def test_two_of_three_teams_resign_and_are_ranked_by_cash_below_the_last():
    state = resigning(table("three", [5, 9, 0, 5, 9, 0]), 0, 3, 1, 4)
    assert (state.result.reason, ranks(state)) == ("resignation", [5, 3, 1, 5, 3, 1])


@pytest.mark.parametrize("resigned", [(0, 2), (0, 2, 3), (0, 1, 2), (1, 2, 3), (0, 1)])
def test_a_record_plays_all_its_moves_before_the_resignation_that_ends_it(resigned):
    rules = engine.RULESETS["too-big-to-fail"].with_options(teams="two")
    record = Record(rules, 4, TILES, moves=[Place("1A")], resigned=resigned)
    state = engine.replay(engine.load_record(engine.dump_record(record)))
    assert (state.move_number, state.resigned) == (1, resigned)
    assert (state.result is None) == (resigned == (0, 1))


def test_start_tiles_choose_only_the_leader():
    start = ["5A", "9A", "1I", "2A"]
    deck = [*start, *(tile for tile in TILES if tile not in start)]
    classic = engine.RULESETS["classic"]
    assert engine.new_game(classic, 4, deck)[0].turn_order == (2, 3, 0, 1)
    deck[0], deck[1] = deck[1], deck[0]
    assert engine.new_game(classic, 4, deck)[0].turn_order == (2, 3, 1, 0)
    assert engine.new_game(classic.with_options(teams="two"), 4, deck)[0].turn_order == (2, 3, 0, 1)


@pytest.mark.parametrize("make", [engine.new_game, Record])
@pytest.mark.parametrize(
    ("teams", "sizes", "wrong"), [("two", "4 or 6", [2, 3, 5]), ("three", "6", [2, 3, 4, 5])]
)
def test_teams_need_the_right_number_of_seats(make, teams, sizes, wrong):
    rules = engine.RULESETS["mergers"].with_options(teams=teams)
    for players in wrong:
        with pytest.raises(Malformed, match=f"{teams} teams need {sizes} players, not {players}"):
            make(rules, players, TILES)
