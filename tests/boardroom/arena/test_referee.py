"""A bot that fails loses that game, and no other."""

import json
import sys
from contextlib import contextmanager

import pytest

import engine
from boardroom.arena.entrants import entrant
from boardroom.arena.plan import Plan
from boardroom.arena.referee import referee
from tests.support.servers import boardroom

FUNCTION = """
import ctypes, os, signal, sys, engine
def choose(known):
    if known.seat == 0 and known.view.move_number > 8:
        {}
    return known.legal_moves[0]
"""

PROGRAM = """
import json, os, signal, sys
for line in sys.stdin:
    game = json.loads(line)["game"]
    if game["you"] == 0 and game["state"]["move_number"] > 8:
        {}
    print(json.dumps(game["legal_moves"][0]), flush=True)
"""
"""Like `FUNCTION`, it fails only in seat 0, which is its seat in the first game."""


@contextmanager
def table(spelling, seconds):
    plan = Plan((spelling, "steady", "random"), engine.RULESETS["classic"], 2, 0, seconds)
    entrants = [entrant(bot, seconds) for bot in plan.bots]
    try:
        yield lambda number: referee(plan, number, entrants)
    finally:
        for each in entrants:
            each.close()


def check_forfeit(spelling, reason):
    with table(spelling, 2 if "no answer" in reason else 60) as play:
        failed, sound = play(0), play(1)
    result = failed.results[0]
    assert reason in result.forfeit.reason
    assert f"move {result.forfeit.move_number}: seat 0" in result.forfeit.position
    assert (result.win, result.cash, failed.record.resigned) == (0, 0, (0,))
    assert failed.record.resigned_after == (result.forfeit.move_number,)
    its_moves = tuple(number for number, seat in enumerate(failed.record.seats) if seat == 0)
    assert failed.record.made_for_players == its_moves[result.moves :] != ()
    assert engine.replay(failed.record).result.standings[-1].seat == 0
    assert [each.forfeit for each in (*failed.results[1:], *sound.results)] == [None] * 5


@pytest.mark.parametrize(
    ("failing", "reason"),
    [
        ("1 / 0", "raised ZeroDivisionError"),
        ("sys.exit(3)", "raised SystemExit"),
        ("input()", "raised EOFError"),
        ("os._exit(0)", "exited with status 0"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "ended on signal 9"),
        ("ctypes.PyDLL(None).sleep(600)", "gave no answer within 2 s"),
        ("print('x' * 10**7)", "printed over 1 MiB"),
        ("return None", "gave None, which is not a move"),
        ("return engine.Dispose(sell=26)", "made an illegal move"),
    ],
)
def test_a_function_forfeits(tmp_path, failing, reason):
    (tmp_path / "bot.py").write_text(FUNCTION.format(failing))
    check_forfeit(f"{tmp_path}/bot.py:choose", reason)


@pytest.mark.parametrize(
    ("failing", "reason"),
    [
        ("sys.exit(3)", "exited with status 3"),
        ("signal.pause()", "gave no answer within 2 s"),
        ("print('thinking')", "wrote 'thinking', which is not JSON"),
        ("print('x' * 10**6)", "flooded its output"),
        ("print('x' * 10**7, file=sys.stderr)", "printed over 1 MiB"),
        ("""print('{"type": "jump"}')""", "gave a malformed move"),
        ("""print('{"type": "dispose", "sell": 26}')""", "made an illegal move"),
    ],
)
def test_a_program_forfeits(tmp_path, failing, reason):
    (tmp_path / "bot.py").write_text(PROGRAM.format(failing))
    check_forfeit(f"exec:{sys.executable} -S {tmp_path}/bot.py", reason)


def test_a_function_cannot_reach_the_state(tmp_path):
    search = "import gc; assert not any(type(each) is engine.State for each in gc.get_objects())"
    (tmp_path / "bot.py").write_text(FUNCTION.format(search).replace("> 8", "< 9"))
    with table(f"{tmp_path}/bot.py:choose", 60) as play:
        assert play(0).results[0].forfeit is None


def test_a_forfeit_is_reported_as_text_and_the_run_goes_on(tmp_path):
    failing = r"print('log \x1b[2J'); raise ValueError('\x1b[5m[red]')"
    (tmp_path / "bot.py").write_text(f"print('loading'){FUNCTION.format(failing)}")
    options = "--games", 2, "--workers", 1, "--json", "--save", "games.jsonl"
    run = boardroom("arena", "bot.py:choose", "steady", *options, cwd=tmp_path)

    report = json.loads(run.stdout)
    assert (run.returncode, [bot["forfeits"] for bot in report["bots"]]) == (0, [1, 0])
    [forfeit] = report["forfeits"]
    assert (forfeit["game"], forfeit["bot"], forfeit["seat"]) == (1, 0, 0)
    assert "\x1b" not in run.stderr
    for text in (
        r"log \x1b[2J",
        r"forfeits: it raised ValueError: \x1b[5m[red]",
        "line 5",
        "hand: ",
    ):
        assert text in run.stderr
    replayed = boardroom("replay", "--json", tmp_path / "games.jsonl")
    first, second = map(json.loads, replayed.stdout.splitlines())
    assert (first["reason"], first["ranks"]) == ("resignation", [2, 1])
    assert second["reason"] != "resignation"
