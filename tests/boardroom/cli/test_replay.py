"""`boardroom replay`, on files as people save them and on files that are broken."""

import gzip
import json
import subprocess
from pathlib import Path

import pytest

import engine
from boardroom.cli import record_files
from tests.boardroom.cli.terminals import run_in_process
from tests.support.records import GAMES_FILE, RECORDS, covering
from tests.support.servers import BOARDROOM, boardroom

PAIR = [covering("choose_survivor"), covering("tiles_exhausted")]
GAME, OTHER = ({key: value for key, value in game.items() if key != "expect"} for game in PAIR)
LINE, LINES = json.dumps(GAME), f"{json.dumps(GAME)}\n{json.dumps(OTHER)}\n"
LIMIT = record_files.MAX_RECORD_CHARACTERS


def pretty(value):
    return json.dumps(value, indent=2) + "\n"


def with_move(number, move):
    return GAME | {"moves": [*GAME["moves"][:number], move, *GAME["moves"][number + 1 :]]}


def line_with(words, text):
    return text[: text.index(words)].count("\n") + 1


def results(output):
    games = map(json.loads, output.splitlines())
    return [(game["moves"], game["reason"], game["cash"]) for game in games]


def expected(*games):
    return [(len(g["moves"]), g["expect"]["reason"], g["expect"]["final_cash"]) for g in games]


def run(*arguments):
    return run_in_process("replay", *arguments)


def replay(content, *flags, name="game.json"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return run(name, *flags)


def complaint(content):
    """The one thing that is wrong with a file."""
    outcome = replay(content, "--json")
    assert outcome.exit_code == 1
    [line] = outcome.stderr.splitlines()
    return line.removeprefix("boardroom: ")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class TestOutput:
    def test_the_final_board_and_standings(self):
        outcome, state = replay(LINE), engine.replay(engine.load_record(GAME))
        heading = f"game.json:1: {state.rules.name}, {GAME['players']} players"
        assert (outcome.exit_code, outcome.stdout) == (0, f"{heading}\n\n{state}\n\n")
        assert f"${max(PAIR[0]['expect']['final_cash']):,}" in outcome.stdout

    def test_names_are_shown_as_text(self):
        names = ["[red]ada", "bo\x1b[2J\n", *"cdef"][: GAME["players"]]
        shown = replay(json.dumps(GAME | {"names": names})).stdout
        assert "\nSeat 0 is [red]ada\nSeat 1 is bo\\x1b[2J\\n\n" in shown

    def test_json_is_a_line_a_record(self):
        outcome = run("--json", str(GAMES_FILE))
        assert (outcome.exit_code, results(outcome.stdout)) == (0, expected(*RECORDS))

    def test_ranks_are_by_seat_and_count_resignations(self):
        opening = GAME | {"players": 3, "first_seat": 0, "moves": [], "resigned": [2, 0]}
        assert json.loads(replay(json.dumps(opening), "--json").stdout) == {
            "moves": 0,
            "reason": "resignation",
            "cash": [6000, 6000, 6000],
            "ranks": [2, 1, 2],
        }

    def test_an_unfinished_game_shows_where_it_stands(self):
        text = json.dumps(GAME | {"moves": GAME["moves"][:5]})
        figures = json.loads(replay(text, "--json").stdout)
        assert (figures["moves"], figures["reason"], figures["ranks"]) == (5, None, None)
        assert f"Move 5: seat {GAME['moves'][5]['seat']} to " in replay(text).stdout

    def test_the_deck_hash_is_checked(self):
        digest = engine.deck_hash(GAME["deck"], "salt")
        sealed = GAME | {"deck_salt": "salt", "deck_hash": digest.upper()}
        assert f"The deck matches its hash, {digest}\n" in replay(json.dumps(sealed)).stdout
        assert "hash" not in replay(LINE).stdout

        *front, second_last, last = GAME["deck"]
        text = pretty(sealed | {"deck": [*front, last, second_last]})
        assert complaint(text) == (
            f"game.json:{line_with('deck_hash', text)}:"
            " deck_hash: does not match the deck and its salt, so one has changed"
        )


SAVED = {
    "a record a line": LINES,
    "no last newline": LINES.strip(),
    "blank lines": "\n \n" + LINES.replace("\n", "\n\n\t\n"),
    "CRLF": LINES.replace("\n", "\r\n"),
    "CR": LINES.replace("\n", "\r"),
    "run together": LINES.replace("\n", ""),
    "pretty-printed": pretty(GAME) + pretty(OTHER),
    "an array": json.dumps([GAME, OTHER]),
    "a pretty array": pretty([GAME, OTHER]),
    "several arrays": pretty([GAME]) + "[]\n[ ]" + pretty([OTHER]),
    "sorted keys": json.dumps([GAME, OTHER], sort_keys=True),
    "a byte-order mark": LINES.encode("utf-8-sig"),
    "two such files joined": b"".join(pretty(g).encode("utf-8-sig") for g in (GAME, OTHER)),
    "UTF-16": pretty([GAME, OTHER]).replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first, no mark": LINES.encode("utf-16-be"),
    "UTF-32": LINES.encode("utf-32"),
    "gzip": gzip.compress(LINES.encode()),
    "two gzip files joined": b"".join(gzip.compress(pretty(g).encode()) for g in (GAME, OTHER)),
    "gzip of UTF-16": gzip.compress(LINES.encode("utf-16")),
}


class TestReading:
    @pytest.mark.parametrize("form", SAVED)
    def test_however_a_file_was_saved_the_results_are_the_same(self, form):
        outcome = replay(SAVED[form], "--json")
        assert (outcome.stderr, results(outcome.stdout)) == ("", expected(*PAIR))

    def test_a_file_is_read_a_stretch_at_a_time_without_losing_its_place(self, monkeypatch):
        monkeypatch.setattr(record_files, "MAX_RECORD_CHARACTERS", 30_000)
        text = pretty([GAME, OTHER] * 8 + [with_move(3, {"type": "pass"})])
        assert len(text) > 8 * 30_000
        outcome = replay(text.replace("\n", "\r\n").encode("utf-16"), "--json")
        assert results(outcome.stdout) == expected(*PAIR) * 8
        assert f"game.json:{line_with('pass', text) - 1}: moves[3].type: " in outcome.stderr


class TestFaults:
    def test_an_illegal_move_is_named_with_its_file_line_number_and_cause(self):
        text = pretty([OTHER, with_move(0, {"type": "dispose", "sell": 99})])
        assert complaint(text) == (
            f"game.json:{line_with(': 99', text) - 2}: move 0:"
            " the game awaits a place move, not dispose (wrong_phase);"
            ' the move is {"type": "dispose", "sell": 99, "trade": 0}'
        )

    def test_a_malformed_move_is_named_too(self):
        text = LINES + "\n" + json.dumps(with_move(7, {"type": "place", "tile": "13A"}))
        assert complaint(text) == (
            "game.json:4: moves[7].tile: '13A' is not a tile; tiles run from 1A to 12I"
        )

    @pytest.mark.parametrize(
        ("content", "message"),
        [
            ("", "game.json: there is no record in it"),
            ("[]\n", "game.json: there is no record in it"),
            ("\n42", "game.json:2: a record must be a JSON object"),
            ("{}", "game.json:1: format: is required"),
            ("\nseat,tile\n0,3C", "game.json:2: not valid JSON: expecting value, at 'seat,tile'"),
            ('{\n"a": 1\n"b": 2}', "game.json:3: not valid JSON: expecting ',' delimiter, at "),
            (LINE[:500], "game.json:1: the record is cut short"),
            (f"[{LINE},", "game.json:1: the file ends before its array is closed"),
            (gzip.compress(LINE.encode())[:400], "game.json: the gzip data is damaged or cut"),
            (gzip.compress(LINE.encode())[:-4], "game.json: the gzip data is damaged or cut"),
        ],
        ids=lambda value: value[:20] if isinstance(value, str) else "gzip",
    )
    def test_a_broken_file_is_refused_with_its_cause(self, content, message):
        assert complaint(content).startswith(message)

    @pytest.mark.parametrize("bad", [LINE[:500], LINE[:501], "oops", '{"format": 1}'], ids=len)
    def test_a_bad_record_costs_none_of_the_others(self, bad):
        outcome = replay(LINES.replace("\n", f"\n{bad}\n", 1), "--json")
        assert (outcome.exit_code, results(outcome.stdout)) == (1, expected(*PAIR))
        assert outcome.stderr.startswith("boardroom: game.json:2: ")

    @pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
    def test_a_name_in_an_old_code_page_is_refused_and_never_garbled(self, mark):
        named = json.dumps(OTHER | {"names": ["Zoë"] * OTHER["players"]}, ensure_ascii=False)
        saved = mark + f"{LINE}\n{named}\n".encode("cp1252")
        outcome, place = replay(saved, "--json"), saved.index("ë".encode("cp1252"))
        assert (outcome.exit_code, results(outcome.stdout)) == (1, expected(PAIR[0]))
        assert outcome.stderr == (
            f"boardroom: game.json: byte {place} is not valid text; save it as UTF-8\n"
        )

    def test_a_file_that_cannot_be_read_costs_none_of_the_others(self):
        Path("good.json").write_text(LINE)
        outcome = run("--json", "lost.json", ".", "good.json")
        assert (outcome.exit_code, results(outcome.stdout)) == (1, expected(PAIR[0]))
        assert outcome.stderr.splitlines() == [
            "boardroom: lost.json: No such file or directory",
            "boardroom: .: Is a directory",
        ]


class TestHostileFiles:
    def test_a_record_may_be_as_long_as_the_limit_and_no_longer(self):
        def padded(size):
            return LINE[:-1] + " " * (size - len(LINE)) + "}"

        assert results(replay(padded(LIMIT), "--json").stdout) == expected(PAIR[0])
        assert "may be 2,000,000 characters long" in complaint(padded(LIMIT + 1))

    @pytest.mark.parametrize(
        ("start", "filler"), [(b"", b" "), (b"", b"[]"), (b'{"a": "', b"x"), (b'{"a": [', b'"x", ')]
    )
    def test_a_gzip_bomb_is_refused_without_being_read_to_its_end(self, start, filler):
        member = gzip.compress(filler * 1_000_000)
        Path("bomb.gz").write_bytes(gzip.compress(start) + member * 2000)
        with Path("bomb.gz").open("rb") as file:
            [fault] = record_files.values_in(file)
            assert file.tell() < 200 * len(member)
        assert "may be 2,000,000 characters long" in fault.reason

    @pytest.mark.parametrize("depth", [17, 100_000])
    def test_deep_nesting_is_refused(self, depth):
        nested = '{"a":' * depth + "1" + "}" * depth
        assert complaint(nested).endswith("JSON may be nested at most 16 deep")

    def test_a_file_of_little_but_bad_records_is_given_up(self):
        outcome = replay(("{}\n" * 60 + LINE + "\n") * 50)
        assert outcome.stderr.splitlines()[100:] == [
            "boardroom: game.json:102: format: is required",
            "boardroom: game.json:102: stopped at 100 more bad records than good",
        ]

    def test_no_text_of_a_file_or_its_name_drives_the_terminal(self):
        trap = "\x1b]0;title\x07\x9b2J\N{RIGHT-TO-LEFT OVERRIDE}\rx"
        records = [
            GAME,
            GAME | {"ruleset": trap},
            GAME | {"options": {trap: trap}},
            GAME | {"deck_salt": trap, "deck_hash": trap},
            with_move(0, {"type": trap}),
            with_move(0, {"type": "found", "chain": trap}),
        ]
        text = "\n".join([*(json.dumps(record, ensure_ascii=False) for record in records), trap])
        outcome = replay(text, name=f"{trap}\n.json")
        assert len(outcome.stderr.splitlines()) == 6
        assert outcome.stdout.startswith(r"\x1b]0;title\x07")
        assert (outcome.stdout + outcome.stderr).replace("\n", "").isprintable()


class TestAsAProcess:
    def test_a_dash_reads_standard_input(self):
        done = boardroom("replay", "--json", "-", feed=SAVED["gzip of UTF-16"])
        assert (done.returncode, done.stderr, results(done.stdout)) == (0, b"", expected(*PAIR))

    def test_a_fault_is_one_line_on_standard_error_and_status_1(self):
        done = boardroom("replay", "-", feed=b"{}")
        assert (done.returncode, done.stdout) == (1, b"")
        assert done.stderr == b"boardroom: standard input:1: format: is required\n"

    def test_a_reader_that_stops_early_gets_no_traceback(self):
        command = [BOARDROOM, "replay", *[GAMES_FILE] * 20]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert b"players" in process.stdout.readline()
            process.stdout.close()
            assert process.stderr.read() == b""
