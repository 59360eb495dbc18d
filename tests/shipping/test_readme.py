"""The README's commands work, and the docs lead where they say."""

import json
import re
import shutil
import subprocess

import pytest

from tests.support.servers import ROOT

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def block(language, holding):
    blocks = re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)
    (found,) = [text for text in blocks if holding in text]
    return found


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_lines_play_a_move_against_a_bot(server):
    lines = block("sh", "curl").replace("http://localhost:8000", server.url)
    answer = json.loads(subprocess.check_output(["sh", "-ec", "export no_proxy='*'\n" + lines]))
    assert answer["events"][0]["type"] == "tile_placed"
    assert answer["game"]["seats"][1]["house_bot"]


def test_the_bot_and_its_commands_are_those_that_the_guides_tests_run():
    assert block("python", "def choose") == (ROOT / "examples/bot.py").read_text()
    commands = re.findall("^boardroom .*", block("sh", "boardroom arena"), re.MULTILINE)
    assert len(commands) == 2
    assert set(commands) <= set((ROOT / "docs/bots.md").read_text().splitlines())


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_page_is_listed_and_its_links_lead_somewhere(page):
    assert page.name == "README.md" or f"({page.relative_to(ROOT)})" in README
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
