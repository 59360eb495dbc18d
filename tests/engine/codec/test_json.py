import json
import pickle
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import Buy, ChooseDefunct, ChooseSurvivor, Dispose, Found, Malformed, Place, Tile
from engine.codec.json_text import MAX_DEPTH, read_json
from tests.engine.playing import SEEDS, random_game

MOVES = {
    Place("3C"): '{"type":"place","tile":"3C"}',
    Found("toro"): '{"type":"found","chain":"toro"}',
    ChooseSurvivor("toro"): '{"type":"choose_survivor","chain":"toro"}',
    ChooseDefunct("amore"): '{"type":"choose_defunct","chain":"amore"}',
    Dispose(): '{"type":"dispose","sell":0,"trade":0}',
    Buy(["amore", "toro"]): '{"type":"buy","shares":["toro","amore"],"end_game":false}',
}


def complaint(read, value):
    with pytest.raises(Malformed) as refused:
        read(value)
    return str(refused.value)


@pytest.mark.parametrize(("move", "text"), MOVES.items())
def test_a_move_is_written_with_all_its_fields_and_no_others(move, text):
    assert engine.to_json(move) == text.encode()
    assert engine.load_move(json.loads(text)) == move


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_every_move_and_event_comes_back_from_its_json(seed):
    for _, move, _, events in random_game(seed):
        assert move is None or engine.load_move(engine.dump(move)) == move
        for event in {*events, *(engine.event_view(event, None) for event in events)}:
            assert engine.load_event(engine.dump(event) | {"seq": 1}) == event


@pytest.mark.parametrize(
    "spelling", ["10C", "10c", "10-C", "C10", "c-10", " 10 C\n", "10\N{EN DASH}C", "\xa010C"]
)
def test_a_tile_may_be_spelt_freely(spelling):
    assert engine.load_move({"type": "place", "tile": spelling}).tile is Tile("10C")


@pytest.mark.parametrize("spelling", ["", "0A", "13A", "1J", "AA", "11", "1A1", "-1A", None, 3])
def test_what_is_no_tile(spelling):
    assert complaint(Tile, spelling) == f"{spelling!r} is not a tile; tiles run from 1A to 12I"


@pytest.mark.parametrize(
    ("value", "move"),
    [
        ({"type": " Found ", "chain": " TORO "}, Found("toro")),
        ({"type": "dispose"}, Dispose(0, 0)),
        ({"type": "buy"}, Buy((), end_game=False)),
        ({"type": "BUY", "shares": ["Amore", "toro ", "AMORE"]}, Buy(["toro", "amore", "amore"])),
    ],
)
def test_case_spaces_order_and_defaults_make_no_difference(value, move):
    assert engine.load_move(value) == move


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("place", "must be an object, not 'place'"),
        ({}, "type: is required"),
        ({"type": "pass"}, "type: must be one of 'place', 'found', 'choose_survivor', "),
        ({"type": "place"}, "tile: is required"),
        ({"type": "place", "tiel": "3C"}, "tiel: is not a known field; remove it or check its"),
        ({"type": "place", "tile": 3}, "tile: must be a string, not 3"),
        ({"type": "found", "chain": None}, "chain: must be a string, not null"),
        ({"type": "dispose", "sell": -1}, "sell: must be 0 or more, not -1"),
        ({"type": "dispose", "sell": 1.5}, "sell: must be a whole number, not 1.5"),
        ({"type": "dispose", "trade": True}, "trade: must be a whole number, not true"),
        ({"type": "buy", "shares": "toro"}, "shares: must be a list, not 'toro'"),
        ({"type": "buy", "shares": {"toro": 2}}, "shares: must be a list, not an object"),
        ({"type": "buy", "shares": ["toro", 2]}, "shares[1]: must be a string, not 2"),
        ({"type": "buy", "end_game": "no"}, "end_game: must be true or false, not 'no'"),
    ],
)
def test_a_malformed_move_is_refused_with_the_field_and_the_cause(value, message):
    assert complaint(engine.load_move, value).startswith(message)


def test_a_long_list_is_given_up_at_its_first_fault():
    with pytest.raises(Malformed) as refused:
        engine.load_move({"type": "buy", "shares": [1] * 1000})
    assert refused.value.__context__.error_count() == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Found(None), "chain: must be the name of a chain, not None"),
        (lambda: Dispose(sell=-1), "sell: must be a whole number, 0 or more, not -1"),
        (lambda: Buy("toro"), "shares: must list a chain for each share, not 'toro'"),
        (lambda: Buy({"toro": 2}), "shares: must list a chain for each share, not {'toro': 2}"),
        (lambda: Buy(end_game=1), "end_game: must be true or false, not 1"),
    ],
)
def test_a_move_made_in_python_is_checked_too(make, message):
    assert complaint(lambda _: make(), None) == message


WORDS = st.sampled_from(["place", "buy", "dispose", "found", "toro", "3C", "\x1b[2J", "x" * 999])
KEYS = st.sampled_from(["tile", "chain", "sell", "trade", "shares", "end_game", "type"]) | WORDS
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@given(WORDS | ANY_JSON, st.dictionaries(KEYS, ANY_JSON, max_size=2))
def test_any_json_is_a_move_or_gets_a_short_printable_complaint(kind, fields):
    message = ""
    try:
        move = engine.load_move({"type": kind} | fields)
        assert engine.load_move(engine.dump(move)) == move
    except Malformed as error:
        message = str(error)
    assert message.isprintable()
    assert len(message) < 200


@given(st.binary(max_size=12) | st.text('{}[]",:\\u0d8 1e-', max_size=12))
def test_any_text_is_read_as_the_standard_library_would_or_is_malformed(text):
    with suppress(Malformed):
        assert read_json(text) == json.loads(text)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_json_is_read_in_any_unicode_encoding(encoding):
    assert read_json('\r\n{"name": "Zoë"}\r\n'.encode(encoding)) == {"name": "Zoë"}


def test_a_whole_number_may_have_a_decimal_point():
    assert engine.load_move(read_json('{"type": "dispose", "sell": 2.0}')) == Dispose(sell=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a" 1}', "not valid JSON at line 2, column 5: expecting ':' delimiter"),
        ("{} {}", "not valid JSON at line 1, column 4: more text follows the value"),
        (b'"\xe9"', "byte 1 is not valid text; save it as UTF-8"),
        ('{"a": 1, "a": 2}', "a: is given twice, with different values"),
        ('{"a": ["\\u0000"]}', "a[0]: remove the NUL or the unpaired surrogate"),
        ('{"a": "\\ud800"}', "a: remove the NUL or the unpaired surrogate"),
        ("NaN", "NaN is not a JSON number"),
        ("9" * 41, "a number may have at most 40 digits"),
        ("[" * 17 + "]" * 17, "[0]: JSON may be nested at most 16 deep"),
        pytest.param("[" * 100_000, "JSON may be nested at most 16 deep", id="very deep"),
    ],
)
def test_bad_json_is_refused_with_its_cause(text, message):
    assert complaint(read_json, text) == message


@pytest.mark.parametrize("text", ['{"a": 1,}', "[1, 2,\n]"])
def test_a_trailing_comma_is_named(text):
    assert complaint(read_json, text).endswith(": no comma may come before a closing bracket")


def test_json_may_be_nested_right_up_to_the_limit():
    text = "[[], " + "[" * (MAX_DEPTH - 1) + "]" * MAX_DEPTH
    assert read_json(text) == json.loads(text)


@pytest.mark.parametrize(
    "error",
    [
        Malformed("is required", "tile"),
        engine.IllegalMove("odd_trade", "trade must be even"),
        engine.BrokenRecord("the game is over", "moves", 3),
    ],
)
def test_an_error_can_cross_to_another_process(error):
    copy = pickle.loads(pickle.dumps(error))
    assert isinstance(copy, engine.EngineError)
    assert (type(copy), vars(copy), str(copy)) == (type(error), vars(error), str(error))
