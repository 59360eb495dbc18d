"""`boardroom arena`, run as people run it."""

import json
import sys

import pytest

from boardroom.arena.plan import Plan
from boardroom.errors import CannotRun
from engine import RULESETS
from tests.boardroom.bots.games import states_in
from tests.boardroom.cli.terminals import run_in_process, shown_on_a_terminal
from tests.support.servers import ROOT, boardroom

FICKLE = """
import random
own = random.Random(5)
def choose(known):
    moves = list(set(known.legal_moves))
    return random.choice([own.choice(moves), own.choice(moves)])
"""
"""Its moves follow the global generator, a generator that outlives a game, and hashing."""

RECORDER = """
import json, os, random, sys
random.seed(os.environ["BOARDROOM_SEED"])
for line in sys.stdin:
    if sys.argv[1:]:
        print(line, end="", file=open(sys.argv[1], "a"))
    print(json.dumps(random.choice(json.loads(line)["game"]["legal_moves"])), flush=True)
"""


@pytest.fixture
def arena(tmp_path):
    (tmp_path / "fickle.py").write_text(FICKLE)
    (tmp_path / "recorder.py").write_text(RECORDER)
    return lambda *arguments: boardroom("arena", *arguments, cwd=tmp_path)


def lines(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_the_figures_are_those_of_the_saved_games(arena, tmp_path):
    options = "--games", 7, "--ruleset", "Too Big To Fail", "--json", "--save", "games.jsonl.gz"
    run = arena("random", " Steady", "random", *options, "--workers", 2)
    assert (run.returncode, run.stderr) == (0, "")
    report = json.loads(run.stdout)
    assert (report["ruleset"], report["games"], report["seed"]) == ("too-big-to-fail", 7, 0)
    assert [bot["name"] for bot in report["bots"]] == ["random", "steady", "random"]

    replayed = boardroom("replay", "--json", tmp_path / "games.jsonl.gz")
    games = [json.loads(line) for line in replayed.stdout.splitlines()]
    assert (replayed.returncode, len(games)) == (0, 7)
    for number, bot in enumerate(report["bots"]):
        seats = [(game, (number + n) % 3) for n, game in enumerate(games)]
        assert bot["mean_cash"] == sum(game["cash"][seat] for game, seat in seats) / 7
        assert bot["win_share"] == sum(game["ranks"][seat] == 1 for game, seat in seats) / 7
        assert bot["interval"][0] <= bot["win_share"] <= bot["interval"][1]
        assert bot["ms_per_move"] > 0
        assert bot["forfeits"] == 0


def test_options_are_played_and_partners_share_their_wins(arena, tmp_path):
    options = "--option", "Teams=Two", "--option", "bonuses=three", "--games", 2, "--workers", 1
    run = arena("steady", "random", "steady", "random", *options, "--json", "--save", "games")
    report, played = json.loads(run.stdout), {"bonuses": "three", "teams": "two"}
    assert [report["options"], *(game["options"] for game in lines(tmp_path / "games"))] == [
        played
    ] * 3
    assert [(bot["team"], bot["win_share"]) for bot in report["bots"]] == [(0, 1), (1, 0)] * 2


def test_a_seed_gives_the_same_games_with_any_number_of_workers(arena, tmp_path):
    bots = "fickle.py:choose", "random", f"exec:{sys.executable} -S recorder.py"
    for workers in "12":
        run = arena(*bots, "--games", 4, "--seed", 3, "--workers", workers, "--save", workers)
        assert (run.returncode, run.stderr) == (0, "")
    one, two = (lines(tmp_path / workers) for workers in "12")
    assert one == two
    assert tuple(one[0]["deck"]) == Plan(bots, RULESETS["mergers"], 4, 3, 10).deck(0)
    assert one[1]["bots"] == [bots[2], bots[0], bots[1]]


def test_a_program_is_told_the_whole_game_and_no_secret(arena, tmp_path):
    arena("steady", f"exec:{sys.executable} recorder.py heard", "random", "--games", 1)
    heard = lines(tmp_path / "heard")
    events = [event for message in heard for event in message["events"]]
    assert [event["seq"] for event in events] == list(range(1, heard[-1]["game"]["seq"] + 1))
    assert events[0]["type"] == "game_created"
    draws = [event for event in events if event["type"] == "tiles_drawn"]
    assert {(draw["seat"], draw["tiles"] is None) for draw in draws} == {
        (0, True),
        (1, False),
        (2, True),
    }
    for message in heard:
        players = message["game"]["state"]["players"]
        assert [player["hand"] for player in players] == [None] * 3
        assert [player["cash"] is None for player in players] == [True, False, True]


def test_a_bots_file_displaces_no_module_and_finds_its_neighbours(arena, tmp_path):
    (tmp_path / "signal.py").write_text("from fickle import choose")
    (tmp_path / "main.py").write_text("import recorder")
    run = arena("signal.py:choose", f"exec:{sys.executable} main.py", "--games", 1)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_terminal_gets_a_progress_bar_and_names_stay_text(tmp_path):
    name = "[bold]\x1b[5m.py"
    (tmp_path / name).write_text("def choose(known): return known.legal_moves[0]")
    arguments = "steady", f"{name}:choose", "--games", "2", "--workers", "1"
    shown = shown_on_a_terminal("arena", *arguments, cwd=tmp_path)
    for text in (b"Playing", b"2/2", b"2 games of Mergers, seed 0", b"34.2% to 100.0%"):
        assert text in shown
    assert rb"[bold]\x1b[5m.py:choose" in shown


def test_the_bot_in_the_manual_plays():
    example = {}
    exec((ROOT / "docs/arena.md").read_text().split("```python\n")[1].split("```")[0], example)
    *states, last = states_in([example["choose"]] * 3, 0)
    assert last.result
    assert any(state.phase == "dispose" for state in states)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("steady stedy --save kept", "'stedy' is not a bot"),
        ("steady random --save no/folder.jsonl", "cannot write no/folder.jsonl"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(arena, tmp_path, arguments, cause):
    (tmp_path / "kept").write_text("earlier games")
    run = arena(*arguments.split())
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert cause in run.stderr
    assert (tmp_path / "kept").read_text() == "earlier games"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("steady", "name 2 to 6 bots, one a seat, not 1"),
        ("steady random --ruleset chess", "'chess' is not a ruleset"),
        ("steady random --option teams", "--option takes NAME=VALUE"),
        ("steady random --option self=two", "self: is not an option; they are start"),
        ("steady random --option bonuses=four", "bonuses: 'four' is not one of two, three"),
        ("steady random --option bonuses=two --option bonuses=three", "two different values"),
        ("steady random --option teams=two", "two teams need 4 or 6 players, not 2"),
        ("steady random --move-seconds nan", "--move-seconds must be more than 0"),
    ],
)
def test_options_that_cannot_work_are_refused_before_anything_is_done(arguments, cause):
    with pytest.raises(CannotRun, match=cause):
        run_in_process("arena", *arguments.split())
