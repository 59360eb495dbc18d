import json

import pytest

from engine import Dispose, Malformed, Place, resign
from engine.snapshots import dump_snapshot, load_snapshot
from tests.engine.playing import SEEDS, states_of
from tests.engine.positions import play, position

IN_MID_MERGER = """
    [1, [2, 0, 1, "dispose", 8, 0], [0, 1, 2],
     ["100000", "0", "401", "0", "0", "4010040000000", "0", "0", "0", "0", "4000000", "8000000"],
     "3A", [8200, 7000, 6000],
     [[1, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0]],
     [[0, 3], 3, [], 0, [2, 1, 0], [2000, 1000, 0], [1]], [2], null]
"""


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_every_state_comes_back_from_its_snapshot(seed):
    for state in states_of([seed]):
        stored = json.loads(json.dumps(dump_snapshot(state)))
        assert load_snapshot(stored, state.rules, state.deck) == state


def test_format_1_stays_as_databases_hold_it():
    start = position("T T . A A A", hand="3A", others=["3G", "3H"], shares={"toro": [2, 1, 0]})
    state, _ = play(resign(start, 2)[0], Place("3A"), Dispose(sell=1))
    assert json.loads(json.dumps(dump_snapshot(state))) == json.loads(IN_MID_MERGER)
    assert load_snapshot(json.loads(IN_MID_MERGER), state.rules, state.deck) == state


def test_a_newer_format_is_refused():
    state = position()
    with pytest.raises(Malformed, match="snapshot format 2 is not known"):
        load_snapshot([2, "anything"], state.rules, state.deck)
