"""The code in `docs/bots.md` and `docs/sdk.md`, run as it is printed."""

import inspect
import json
import re
import shlex
import sys

import pytest

from boardroom import client as sdk
from boardroom.cli.bot import bot
from tests.boardroom.client.processes import needs_node
from tests.support.schemas import check_frame
from tests.support.servers import BOARDROOM, ROOT

GUIDE, REFERENCE = ((ROOT / "docs" / name).read_text() for name in ("bots.md", "sdk.md"))


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page)


def scripts(page):
    """Blocks that start with their file's name."""
    named = (re.match(r"# (\S+\.py)\n", code) for code in blocks(page, "python"))
    return {name[1]: name.string for name in named if name}


PRINTS = {
    "first_move.py": r"TilePlaced\(.*\)\n",
    "follow.py": r"Result\(reason=.*\)\n",
    "tournament.py": r"(finished [12] \d+\n){2}",
}
COMMANDS = [line for block in blocks(GUIDE, "sh") for line in block.splitlines()]


@pytest.mark.parametrize("name", scripts(REFERENCE))
async def test_each_script_in_the_reference_runs(server, launch, name):
    code = scripts(REFERENCE)[name].replace("localhost:8000", f"127.0.0.1:{server.port}")
    script = await launch(sys.executable, "-W", "error", "-c", code)
    assert re.fullmatch(PRINTS[name], await script.succeeds())


@pytest.mark.parametrize(
    "line", [pytest.param(line, marks=[needs_node] * ("node" in line)) for line in COMMANDS]
)
async def test_each_command_in_the_guide_runs(server, launch, tmp_path, line):
    for name, code in scripts(GUIDE).items():
        (tmp_path / name).write_text(code)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    line = line.replace("localhost:8000", f"127.0.0.1:{server.port}")
    words = shlex.split(line.replace("--games 300", "--games 1 --json"))
    command = await launch(*[BOARDROOM if w == "boardroom" else w for w in words], cwd=tmp_path)
    said = await command.succeeds()
    if "arena" in words:
        assert json.loads(said)["forfeits"] == []
    else:
        assert re.search(r"(won|finished in place \d) with \$", said)


def test_the_guide_shows_the_example_bot_as_it_is():
    assert (ROOT / "examples/bot.py").read_text() in blocks(GUIDE, "python")


def test_the_messages_that_a_bot_is_shown_fit_the_schema():
    page = (ROOT / "docs/socket.md").read_text().replace("{...}", '{"type": "buy"}')
    messages = re.findall(r"(?m)^\| client \| `(.*?)`", page)
    assert '"move"' in "".join(messages)
    for message in messages:
        check_frame(json.loads(message))


def test_the_guide_lists_the_commands_options():
    options = {f"--{name.replace('_', '-')}" for name in inspect.signature(bot).parameters}
    assert {*re.findall(r"(?m)^\| `(--[a-z-]+)", GUIDE)} == options - {"--bot"}


def test_the_reference_lists_exactly_what_is_public():
    table = REFERENCE.partition("## What is public")[2].partition("\n## ")[0]
    rows = re.findall(r"(?m)^\| (`.*?) \|", table)
    assert sorted(re.findall(r"\w+", " ".join(rows))) == sorted(sdk.__all__)
    for member in (*dir(sdk.Client), *vars(sdk.Socket)):
        assert member.startswith("_") or re.search(rf"`{member}[`(]", REFERENCE), member
