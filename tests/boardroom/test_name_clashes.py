"""A user's own `app.py` or `engine.py`, on the path or beside their bot."""

import json
import re
import subprocess
import sys

import pytest

from boardroom import __version__
from boardroom.hosting.bot_loader import load_bot
from boardroom.hosting.faults import BadBot
from tests.support.records import RECORDS
from tests.support.servers import BOARDROOM, environment

THEIR_CODE = "def pick(known):\n    return known.legal_moves[0]\n"


@pytest.fixture
def run(tmp_path):
    def run(*command, on_path=True):
        variables = environment() | ({"PYTHONPATH": str(tmp_path)} if on_path else {})
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return run


def play(run, **options):
    arena = ("arena", "mine.py:choose", "random", "--games=1", "--json")
    return run(BOARDROOM, *arena, **options)


def advice_in(done):
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "rename it" in line
    return line


@pytest.mark.parametrize("on_path", [True, False])
def test_a_bot_gets_its_own_app(run, tmp_path, on_path):
    (tmp_path / "app.py").write_text(THEIR_CODE)
    (tmp_path / "mine.py").write_text("from app import pick as choose")
    assert json.loads(play(run, on_path=on_path).stdout)["forfeits"] == []


def test_their_app_is_never_run_and_matters_only_to_the_server(run, tmp_path):
    (tmp_path / "app.py").write_text("raise SystemExit('it ran')")
    (tmp_path / "game.json").write_text(json.dumps(RECORDS[0]))
    assert run(BOARDROOM, "--version").stdout == f"{__version__}\n"
    for command in (["--help"], ["bot", "--help"], ["replay", "game.json"]):
        done = run(BOARDROOM, *command)
        assert (done.returncode, done.stderr) == (0, "")
    assert f"{tmp_path}/app.py" in advice_in(run(BOARDROOM, "serve"))


@pytest.mark.parametrize("theirs", ["engine.py", "engine/__init__.py"])
def test_their_engine_on_the_path_is_named(run, tmp_path, theirs):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text(THEIR_CODE)
    named = f"{tmp_path / theirs.removesuffix('/__init__.py')} has the same name"
    assert named in advice_in(play(run))
    for module in ("boardroom.client", "boardroom.bots.steady"):
        (tmp_path / "script.py").write_text(f"import {module}")
        assert named in run(sys.executable, "script.py", on_path=False).stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "source",
    [
        "import engine\ndef choose(known): return engine.pick(known)",
        "import engine as e\ndef choose(known): return e.pick(known)",
        "from engine import pick as choose",
        "from helper import choose",
        "import engine\ndef choose(known): return engine.view(known)",
    ],
    ids=["attribute", "alias", "from", "by a neighbour", "a name that ours has too"],
)
def test_a_bot_that_wants_its_own_engine_is_told_before_it_plays(tmp_path, source):
    (tmp_path / "engine.py").write_text(THEIR_CODE + THEIR_CODE.replace("pick", "view"))
    (tmp_path / "helper.py").write_text("import engine\ndef choose(k): return engine.pick(k)")
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(BadBot, match=f"{re.escape(str(tmp_path))}/engine.py .* rename it"):
        load_bot(f"{tmp_path}/mine.py:choose")


def test_a_bot_that_wants_our_engine_plays_beside_theirs(run, tmp_path):
    (tmp_path / "engine.py").write_text(THEIR_CODE)
    (tmp_path / "mine.py").write_text(
        "from engine import Knowledge\nfrom engine.events import TilePlaced\n"
        "def choose(known: Knowledge): return known.legal_moves[0]"
    )
    assert json.loads(play(run, on_path=False).stdout)["forfeits"] == []
