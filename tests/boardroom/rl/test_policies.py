import json
import runpy
import sys

import numpy as np
import pytest

from boardroom import rl
from engine import Malformed, Place
from tests.boardroom.bots.games import to_move
from tests.engine.positions import position
from tests.support.servers import ROOT, boardroom

KNOWN = to_move(position(hand="1A 1C 12I"))
EXAMPLE = ROOT / "examples/imitate.py"


@pytest.mark.parametrize("answer", [2, np.int64(2), np.array([2])])
def test_a_policy_may_give_an_action(answer):
    assert rl.as_bot(lambda _: answer)(KNOWN) == Place("1C")


@pytest.mark.parametrize("shape", [(-1,), (1, -1)])
def test_of_a_policys_scores_the_best_legal_one_is_played(shape):
    scores = np.arange(rl.ACTION_COUNT).reshape(shape)
    assert rl.as_bot(lambda _: scores)(KNOWN) == Place("12I")
    assert rl.as_bot(lambda _: -np.inf * (1 + scores))(KNOWN) == Place("1A")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "action: must be a whole number from 0 to 550, not None"),
        (np.zeros(9), r"policy: must give an action or 551 scores, not an array of \(9,\)"),
        (np.full(551, np.nan), "policy: gave NaN"),
    ],
)
def test_any_other_answer_is_refused(answer, cause):
    with pytest.raises(Malformed, match=cause):
        rl.as_bot(lambda _: answer)(KNOWN)


def test_a_policy_for_another_encoding_is_refused_before_it_plays():
    with pytest.raises(Malformed, match="encoding: must be 1"):
        rl.as_bot(lambda _: 0, encoding=2)


def test_the_example_trains_and_then_plays_in_the_arena(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["imitate.py", "--games", "2", "--epochs", "1"])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    run = boardroom("arena", f"{EXAMPLE}:choose", "random", "--games", 1, "--json", cwd=tmp_path)
    assert (run.returncode, json.loads(run.stdout)["forfeits"]) == (0, [])


def test_the_examples_network_learns_the_moves_that_it_is_shown():
    example, rng = runpy.run_path(str(EXAMPLE)), np.random.default_rng(0)
    inputs, masks, actions = example["watch_steady"](2, rng)

    def agreement(epochs):
        _, scores = example["forward"](
            example["train"](inputs, masks, actions, epochs, rng), inputs
        )
        return np.mean(np.where(masks, scores, -np.inf).argmax(axis=1) == actions)

    assert agreement(0) < 0.3 < 0.6 < agreement(30)
