import pickle
import random
from itertools import count

import pytest

import engine
from boardroom.bots import shark as module
from boardroom.bots.shark import best_move, search, shark
from boardroom.bots.steady import steady
from engine import Buy, Place
from tests.boardroom.bots.games import odd_positions, states_in, to_move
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


@pytest.mark.parametrize(
    ("clock", "choose"), [("monotonic", lambda known: search(known, 0.5)), ("thread_time", shark)]
)
@pytest.mark.parametrize("tick", [0.001, 0.05])
def test_it_stops_when_its_time_is_up(wide_choice, monkeypatch, clock, choose, tick):
    """The clock moves on each time it is read, which is once for each trial."""
    readings = count(0, tick)
    monkeypatch.setattr(module, "time", type("Time", (), {clock: readings.__next__}))
    assert choose(wide_choice) in wide_choice.legal_moves
    assert 0.45 < next(readings) < 0.5 + 8 * tick


def test_a_seed_repeats_its_search(wide_choice):
    def moves():
        random.seed(1)
        return [best_move(wide_choice, within(700)) for _ in range(4)]

    first = moves()
    assert first == moves()


def test_it_sees_the_tile_that_wins_where_the_rules_of_thumb_do_not():
    """Seat 0 leads, and `11C` lets it end the game before seat 1's kept shares count again."""
    kept = {chain: [0, 4] for chain in engine.RULESETS["mergers"].chains[2:]}
    state = position(
        """
        T T T T T T T T T T T .
        . . . . . . . . . . . .
        L L L L L L L L L L . .
        . . . . . . . . . . . .
        # . . . . . . . . . . .
        """,
        hand="11C 2E",
        others=("5G 6G 7G 8G 9G 10G",),
        shares={"toro": [13, 12], "lucius": [12, 13]} | kept,
        cash=[100, 0],
    )
    known = to_move(state)
    random.seed(0)
    assert steady(known) == Place("2E")
    assert best_move(known, within(1500)) == Place("11C")
    assert steady(to_move(play(state, Place("11C"))[0])) == Buy(end_game=True)


def test_what_a_worker_process_needs_can_be_sent_to_it(wide_choice):
    sent, known = pickle.loads(pickle.dumps((search, wide_choice)))
    assert isinstance(sent(known, 0.01), engine.Move)
