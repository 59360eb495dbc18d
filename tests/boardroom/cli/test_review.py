"""`boardroom replay` with `--at` and `--analyse`."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import engine
from boardroom.analysis import MoveAnalysis, analyse_game
from boardroom.cli.commands import command_line
from boardroom.cli.review import Review, in_words
from engine import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Place
from tests.boardroom.cli.terminals import shown_on_a_terminal
from tests.support.records import bare, covering

GAME = covering("choose_survivor")
RECORD = engine.load_record(GAME)
STATES = list(engine.positions(RECORD))
LAST = len(RECORD.moves)
OPENING = GAME | {"moves": GAME["moves"][:4]}


@pytest.fixture(autouse=True)
def _with_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.json").write_text(json.dumps(GAME))
    Path("opening.json").write_text(json.dumps(OPENING))


def replay(*arguments):
    words = ["replay", *map(str, arguments)]
    return CliRunner().invoke(command_line("replay"), words, catch_exceptions=False)


def cells(text):
    return [re.split(r"\s{2,}", line.strip()) for line in text.splitlines()]


def test_at_shows_the_position_every_legal_move_and_the_one_played():
    state = max(STATES, key=lambda each: len(engine.legal_moves(each)))
    legal = engine.legal_moves(state)
    shown = replay("game.json", "--at", state.move_number).stdout
    listed, played = shown.partition(f"{state}\n\nLegal moves: {len(legal)}\n")[2].split("\n\n")[:2]
    assert sorted(cell for row in cells(listed) for cell in row) == sorted(map(in_words, legal))
    assert played == f"Played: {in_words(RECORD.moves[state.move_number])}"


def test_at_as_json_is_what_the_mover_saw():
    state, figures = STATES[9], json.loads(replay("game.json", "--at=9", "--json").stdout)
    assert (figures["moves"], figures["to_act"], figures["reason"]) == (9, state.to_act, None)
    assert figures["state"] == engine.dump(engine.view(state, state.to_act))
    assert tuple(map(engine.load_move, figures["legal_moves"])) == engine.legal_moves(state)
    assert engine.load_move(figures["played"]) == engine.load_move(bare(GAME["moves"][9]))


def test_after_the_last_move_there_is_nothing_to_play_or_to_judge():
    assert replay("game.json", "--at", LAST, "--analyse").stdout == replay("game.json").stdout
    figures = json.loads(replay("game.json", "--at", LAST, "--analyse", "--json").stdout)
    assert [figures[key] for key in ("legal_moves", "played", "analysis")] == [[], None, []]


def test_a_record_that_is_too_short_does_not_stop_the_rest():
    outcome = replay("opening.json", "game.json", "--at", 5, "--json")
    cause = "opening.json:1: --at must be from 0 to 4 for this record, not 5"
    assert (outcome.exit_code, outcome.stderr) == (1, f"boardroom: {cause}\n")
    assert json.loads(outcome.stdout)["moves"] == 5


@pytest.mark.parametrize("flags", [("--at", -1), ("--at", "end"), ("--seed", 1)])
def test_a_bad_option_is_named(flags):
    outcome = replay("game.json", *flags)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert flags[0].removeprefix("--") in outcome.stderr


def test_the_analysis_as_json_is_the_librarys_with_that_seed():
    expected = list(map(engine.dump, analyse_game(engine.load_record(OPENING), seed=7)))
    outcome = replay("opening.json", "--analyse", "--seed", 7, "--json")
    assert (json.loads(outcome.stdout)["analysis"], outcome.stderr) == (expected, "")
    one = replay("opening.json", "--analyze", "--seed", 7, "--json", "--at", 2)
    assert json.loads(one.stdout)["analysis"] == [expected[2]]


def test_the_analysis_as_text_has_chances_better_moves_and_counts():
    record = engine.Record(RECORD.rules, 2, RECORD.deck, moves=[Place("1A")] * 12)
    lost = {3: (0.031, None), 4: (0.06, "mistake"), 7: (0.25, "blunder")}
    analysis = [
        MoveAnalysis(n, n % 2, (n / 20, 1 - n / 20), Place("2B"), *lost.get(n, (0.0, None)))
        for n in range(12)
    ]
    text = Review(record, STATES[0], None, analysis).as_text("game.json")
    chances, better, counts = map(cells, text.split("\n\n")[-3:])
    assert chances[2:] == [["0", "0%", "100%"], ["10", "50%", "50%"], ["11", "55%", "45%"]]
    assert better[2:] == [
        ["3", "1", "3.1", "place 1A", "place 2B"],
        ["4", "0", "6.0", "mistake", "place 1A", "place 2B"],
        ["7", "1", "25.0", "blunder", "place 1A", "place 2B"],
    ]
    assert counts[1:] == [["0", "6", "1", "0"], ["1", "6", "0", "1"]]


def test_a_terminal_gets_a_progress_bar(tmp_path):
    shown = shown_on_a_terminal("replay", "opening.json", "--analyse", cwd=tmp_path)
    for text in (b"Analysing", b"4/4", b"Chances of winning"):
        assert text in shown


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (Found("toro"), "found toro"),
        (ChooseSurvivor("toro"), "let toro survive"),
        (ChooseDefunct("toro"), "settle toro"),
        (Dispose(), "keep all"),
        (Dispose(sell=1, trade=4), "sell 1, trade 4"),
        (Buy(), "buy nothing"),
        (Buy(("amore", "toro"), end_game=True), "buy toro amore, end game"),
    ],
)
def test_moves_in_words(move, words):
    assert in_words(move) == words
