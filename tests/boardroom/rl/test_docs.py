"""The training manual is run, and held to the code."""

import re
import shlex
from itertools import groupby

import numpy as np
import pytest

import engine
from boardroom import rl
from tests.support.servers import ROOT, boardroom

PAGE = (ROOT / "docs/training.md").read_text()
LOOP, BOT = re.findall(r"(?ms)^```python\n(.*?)^```", PAGE)


def test_the_loop_plays_a_game(capsys):
    exec(LOOP, {})
    rewards = [float(line.split()[1]) for line in capsys.readouterr().out.splitlines()]
    assert (len(rewards), sum(rewards)) == (4, pytest.approx(0))


def test_the_policy_plays_a_whole_game_on_a_server(shared_server, tmp_path):
    (tmp_path / "trained.py").write_text(BOT)
    [line] = re.findall(r"(?m)^boardroom (bot .*)", PAGE)
    words = shlex.split(line.replace("http://localhost:8000", shared_server("sqlite").url))
    run = boardroom(*words, "--token-file", "token", cwd=tmp_path)
    assert run.returncode == 0
    assert re.search(r"(won|finished in place \d) with \$", run.stdout + run.stderr)


def test_the_table_of_actions_is_the_encodings():
    def kind(action):
        move = rl.move_of(action, engine.RULESETS["classic"])
        return move.type, getattr(move, "end_game", False)

    runs = [(name, list(run)) for (name, _), run in groupby(range(rl.ACTION_COUNT), kind)]
    rows = re.findall(r"(?m)^\| (\d+) to (\d+) \| `(\w+)`", PAGE)
    assert rows == [(str(run[0]), str(run[-1]), name) for name, run in runs]


def test_the_table_of_parts_is_the_encodings():
    rows = re.findall(r"(?m)^\| `(\w+)` \| ([\d× ]+) \|", PAGE.partition("## Observations")[2])
    shapes = [(name, tuple(map(int, shape.split("×")))) for name, shape in rows]
    parts = rl.parts_of(np.zeros(rl.FEATURE_COUNT))
    assert shapes == [(name, part.shape) for name, part in parts.items()]
    assert f"`FEATURE_COUNT` = {rl.FEATURE_COUNT:,} " in PAGE


def test_it_lists_exactly_what_is_public():
    assert {*re.findall(r"`(\w+)`", PAGE.partition("## What is public")[2])} == {*rl.__all__}
