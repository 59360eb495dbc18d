import pickle
import random
from itertools import count

import pytest

import engine
from boardroom.bots import shark as module
from boardroom.bots.shark import analyse, best_move, ranked_moves, search, shark
from boardroom.bots.steady import steady
from engine import Buy, Place
from tests.boardroom.bots.games import ONE_TILE_WINS, odd_positions, states_in, to_move
from tests.engine.positions import play, position


def within(turns):
    """A budget that no clock comes into."""
    return lambda done: done / turns


@pytest.fixture(scope="module")
def wide_choice():
    positions = map(to_move, states_in([steady] * 4, 0))
    return next(known for known in positions if len(known.legal_moves) > 50)


def test_it_moves_legally_in_every_phase_with_any_options_and_players():
    tried = [
        *odd_positions(every=90),
        *[s for s in odd_positions(every=5) if s.phase == "choose_survivor"],
    ]
    assert len({state.phase for state in tried}) == 6
    for known in map(to_move, tried):
        assert best_move(known, within(150)) in known.legal_moves


@pytest.mark.parametrize("seconds", [0, -1, 1e-9])
def test_with_no_time_it_plays_as_steady_does(wide_choice, seconds):
    assert search(wide_choice, seconds) == steady(wide_choice)


@pytest.mark.parametrize("tick", [0.001, 0.05])
def test_it_stops_when_its_time_is_up(wide_choice, monkeypatch, tick):
    """The clock moves on each time it is read, which is once for each trial."""
    readings = count(0, tick)
    monkeypatch.setattr(module, "time", type("Time", (), {"monotonic": readings.__next__}))
    assert search(wide_choice, 0.5) in wide_choice.legal_moves
    assert 0.45 < next(readings) < 0.5 + 8 * tick


def test_a_seed_repeats_its_search_and_no_clock_comes_into_it(wide_choice, monkeypatch):
    monkeypatch.setattr(module, "time", None)
    monkeypatch.setattr(module, "_TURNS", 700)

    def moves():
        random.seed(1)
        return [shark(wide_choice) for _ in range(4)]

    first = moves()
    assert first == moves()


def test_it_sees_the_tile_that_wins_where_the_rules_of_thumb_do_not():
    known = to_move(ONE_TILE_WINS)
    random.seed(0)
    assert steady(known) == Place("2E")
    assert best_move(known, within(1500)) == Place("11C")
    assert steady(to_move(play(ONE_TILE_WINS, Place("11C"))[0])) == Buy(end_game=True)


def test_what_a_worker_process_needs_can_be_sent_to_it(wide_choice):
    sent, known = pickle.loads(pickle.dumps((search, wide_choice)))
    assert isinstance(sent(known, 0.01), engine.Move)


def test_analyse_puts_the_tile_that_wins_first():
    random.seed(0)
    (best, chance), (other, less) = ranked_moves(to_move(ONE_TILE_WINS), within(1500))
    assert (best, other) == (Place("11C"), Place("2E"))
    assert (chance, less < 0.9) == (pytest.approx(1), True)


@pytest.mark.parametrize("seconds", [0, -1, 0.05])
def test_analyse_ranks_a_dozen_legal_moves_in_any_time(wide_choice, seconds):
    moves, chances = zip(*analyse(wide_choice, seconds), strict=True)
    assert len(set(moves) & set(wide_choice.legal_moves)) == len(moves) == 12
    assert steady(wide_choice) in moves
    assert [1, *chances, 0] == sorted([1, *chances, 0], reverse=True)


def test_analyse_gives_a_forced_move_its_chance_and_a_waiting_seat_nothing():
    state = position(cash=[30_000, 6000, 6000])
    [(move, chance)] = ranked_moves(to_move(state), within(200))
    assert (move, chance > 0.5) == (Place("12I"), True)
    assert analyse(engine.knowledge(state, 1)) == []
