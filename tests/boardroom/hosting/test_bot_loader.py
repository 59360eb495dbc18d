import sys

import pytest

from boardroom.arena.entrants import check
from boardroom.bots.steady import steady
from boardroom.hosting.bot_loader import load_bot, short_name
from boardroom.hosting.exec_bot import Program
from boardroom.hosting.faults import BadBot

SOURCE = """
def choose(known): return "chosen"
async def later(known): ...
def deaf(): ...
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "my bot.py").write_text(SOURCE)
    (tmp_path / "broken.py").write_text("\n1 / 0\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys, "path", [*sys.path])
    return tmp_path


def test_a_house_bot_may_be_spelled_loosely():
    assert load_bot(" Steady ") is steady


@pytest.mark.parametrize(
    "spelling", ["my bot.py:choose", " ./my bot.py : choose ", "~/my bot.py:choose"]
)
def test_a_function_may_be_spelled_loosely(spelling):
    assert load_bot(spelling)(None) == "chosen"
    assert short_name(spelling) == "my bot"


def test_a_command_is_split_as_a_shell_would(folder):
    spelling = f" EXEC: {sys.executable} '~/my bot.py' --depth 2"
    assert load_bot(spelling) == Program((sys.executable, f"{folder}/my bot.py", "--depth", "2"))
    assert short_name(spelling) == "my bot"


@pytest.mark.parametrize(
    ("spelling", "advice"),
    [
        ("stedy", "use random, steady, shark, FILE.py:FUNCTION or exec:COMMAND"),
        ("my bot.py", "say which function"),
        ("nowhere.py:choose", "there is no file nowhere.py"),
        ("my bot.py:chose", "it has choose, later, deaf"),
        ("my bot.py:later", "not async"),
        ("my bot.py:deaf", "must take one argument"),
        ("broken.py:choose", "broken.py, line 2: ZeroDivisionError"),
        ("exec:", "needs a command"),
        ("exec:node 'bot.js", "no closing quotation"),
        ("exec:no-such-program", "there is no such program"),
        ("exec:broken.py", "name its interpreter first"),
    ],
)
def test_a_bad_bot_is_refused_with_advice(spelling, advice):
    with pytest.raises(BadBot, match=advice):
        load_bot(spelling)


@pytest.mark.parametrize(
    ("source", "cause"),
    [("import nothing", "line 1: ModuleNotFoundError"), ("import os; os._exit(4)", "status 4")],
)
def test_the_arena_loads_a_file_at_arms_length(folder, source, cause):
    (folder / "risky.py").write_text(source)
    with pytest.raises(BadBot, match=cause):
        check("risky.py:choose", 10)


def test_the_arena_refuses_a_program_that_the_system_cannot_start(folder):
    (folder / "script").write_text("no interpreter is named")
    (folder / "script").chmod(0o755)
    with pytest.raises(BadBot, match="could not be started"):
        check("exec:./script", 10)
