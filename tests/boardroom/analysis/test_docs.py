"""The manual of analysis is run, and held to the code."""

import re
from dataclasses import fields

from boardroom import analysis
from tests.support.servers import ROOT, boardroom

PAGE = (ROOT / "docs/analysis.md").read_text()


def test_its_code_asks_the_bots_about_the_game_that_it_makes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    make = re.search(r"(?m)^boardroom (arena .*)", PAGE)[1]
    assert boardroom(*make.split(), "--workers=1", cwd=tmp_path).returncode == 0
    exec(re.search(r"(?ms)^```python\n(.*?)^```", PAGE)[1], names := {})
    chosen, *ranked = capsys.readouterr().out.splitlines()
    assert len(ranked) > 1
    moves = {chosen, *[re.fullmatch(r"\d+% (.*)", line)[1] for line in ranked]}
    assert moves <= {*map(str, names["known"].legal_moves)}


def test_it_has_every_public_name_and_field():
    assert {*re.findall(r"`boardroom\.analysis\.(\w+)", PAGE)} == {*analysis.__all__}
    assert {field.name for field in fields(analysis.MoveAnalysis)} <= {
        *re.findall(r"`(\w+)`", PAGE)
    }
