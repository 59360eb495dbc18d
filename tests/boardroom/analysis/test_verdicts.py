from random import Random

import pytest

import engine
from boardroom.analysis.verdicts import judge, verdict_on
from boardroom.bots.search.comparison import Lead
from engine import Buy, Place
from engine.internal import side_count
from tests.boardroom.bots.games import ONE_TILE_WINS, odd_positions, to_move
from tests.engine.positions import play, position, solid


@pytest.mark.parametrize(
    ("loss", "error", "verdict"),
    [
        (0.049, 0.0, None),
        (0.05, 0.01, "mistake"),
        (0.05, 0.02, None),
        (0.099, 0.0, "mistake"),
        (0.10, 0.01, "blunder"),
        (0.10, 0.03, "mistake"),
        (0.40, 0.20, None),
    ],
)
def test_a_verdict_needs_a_loss_that_is_both_large_and_clear(loss, error, verdict):
    assert verdict_on(Lead(loss, error)) == verdict


def test_passing_over_the_tile_that_wins_is_a_blunder():
    judged = judge(to_move(ONE_TILE_WINS), Place("2E"), Random(0))
    assert (judged.best, judged.verdict) == (Place("11C"), "blunder")
    assert judged.chances[0] + judged.loss == pytest.approx(1, abs=0.1)


def test_the_best_move_loses_nothing():
    judged = judge(to_move(ONE_TILE_WINS), Place("11C"), Random(0))
    assert (judged.best, judged.loss, judged.verdict) == (Place("11C"), 0, None)


def test_a_move_that_ends_the_game_leaves_no_doubt():
    state, _ = play(ONE_TILE_WINS, Place("11C"))
    assert judge(to_move(state), Buy(end_game=True), Random(0)).chances == (1, 0)


@pytest.mark.parametrize("turn_order", [(0, 1, 2), (2, 0, 1), (0, 2, 1), (1, 0, 2)])
def test_chances_are_by_seat_in_any_turn_order(turn_order):
    state = position(cash=[12_000, 30_000, 0], turn_order=turn_order)
    chances = judge(to_move(state), Place("12I"), Random(0)).chances
    assert chances[1] > chances[0] > chances[2]


def test_a_seat_that_has_resigned_has_no_chance_and_makes_no_mistake():
    state, _ = engine.resign(position(hand="1A 12I", cash=[90_000, 0, 0]), 0)
    judged = judge(to_move(state), Place("1A"), Random(0))
    assert (judged.chances[0], judged.best, judged.verdict) == (0, Place("1A"), None)


def test_it_judges_every_phase_with_any_options_and_players():
    by_kind = {(state.phase, state.players % 2): state for state in odd_positions(every=7)}
    assert len({phase for phase, _ in by_kind}) == 6
    for known in map(to_move, by_kind.values()):
        played = known.legal_moves[-1]
        judged = judge(known, played, Random(0))
        assert (judged.move_number, judged.seat) == (known.view.move_number, known.seat)
        assert judged.best in known.legal_moves
        assert (judged.best == played) == (judged.loss == 0)
        assert len(judged.chances) == len(known.holdings)
        sides = side_count(known.rules.options, len(known.holdings))
        assert sum(judged.chances[:sides]) == pytest.approx(1, abs=0.001)


def test_chances_are_the_teams_even_for_a_partner_who_has_resigned():
    state = position(others=["10I", "8I", "6I"], cash=[0, 6000, 40_000, 6000], teams="two")
    ours, theirs, *rest = judge(
        to_move(engine.resign(state, 2)[0]), Place("12I"), Random(0)
    ).chances
    assert (rest, ours > 0.6) == ([ours, theirs], True)


def test_ending_the_game_is_a_gamble_on_the_banks_draw_whatever_tile_is_next():
    table = {"others": ["10I"], "shares": {"toro": [6, 0]}, "cash": [0, 9000]}
    state, _ = play(position(solid("T", 11), bank_holds="with_two_players", **table), Place("12I"))
    assert 0.1 < judge(to_move(state), Buy(end_game=True), Random(0)).chances[0] < 0.9
