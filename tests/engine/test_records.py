import json
from dataclasses import replace

import pytest

import engine
from engine import TILES, BrokenRecord, Buy, Malformed, Place, Record
from tests.engine.playing import SEEDS, random_game

MERGERS = engine.RULESETS["mergers"]
OPENING = Record(MERGERS, players=2, deck=TILES, moves=(Place("1C"),), seats=(0,))
JSON = engine.dump_record(OPENING)


def record_of(steps):
    start, moves = steps[0].state, [step for step in steps if step.move]
    return Record(
        rules=start.rules,
        players=start.players,
        deck=start.deck,
        first_seat=start.turn,
        moves=[step.move for step in moves],
        seats=[step.before.to_act for step in moves],
        resigned=steps[-1].state.resigned,
    )


def fault_in(record):
    with pytest.raises(BrokenRecord) as broken:
        engine.replay(record)
    return broken.value


@pytest.mark.parametrize("seed", SEEDS)
def test_a_game_replays_from_its_json_to_the_same_state_and_standings(seed):
    steps = random_game(seed)
    record = record_of(steps)
    loaded = engine.load_record(json.loads(json.dumps(engine.dump_record(record))))
    assert loaded == record
    assert engine.replay(loaded) == steps[-1].state


def test_those_games_include_resignations_that_end_a_game_and_that_do_not():
    ends = [random_game(seed)[-1].state for seed in SEEDS]
    assert {end.result.reason == "resignation" for end in ends if end.resigned} == {True, False}


def test_an_export_has_every_field():
    assert {
        "format": "boardroom-record/1",
        "ruleset": "mergers",
        "options": {},
        "players": 2,
        "first_seat": 0,
        "deck": [*TILES],
        "moves": [{"seat": 0, "type": "place", "tile": "1C"}],
        "resigned": [],
    } == JSON


def test_what_is_optional_may_be_left_out_or_null_and_unknown_keys_are_ignored():
    least = {key: JSON[key] for key in ("format", "ruleset", "players", "deck")}
    least["moves"] = [{"type": "place", "tile": "1C"}]
    nulls = dict.fromkeys(["options", "first_seat", "resigned", "deck_salt", "deck_hash"])
    for value in (least, least | nulls, least | {"note": {"by": "ada"}}):
        assert engine.load_record(value) == replace(OPENING, seats=())


@pytest.mark.parametrize("spelling", [" Too-Big-To-Fail ", "Too Big To Fail", "TOO_BIG_TO_FAIL"])
def test_rulesets_options_and_tiles_may_be_spelt_freely(spelling):
    deck = [f"{tile.row.lower()}-{tile.column}" for tile in TILES]
    change = {"ruleset": spelling, "options": {"holdings": " Hidden"}, "deck": deck}
    rules = engine.RULESETS["too-big-to-fail"].with_options(holdings="hidden")
    assert engine.load_record(JSON | change) == replace(OPENING, rules=rules)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": "boardroom-record/2"}, "format: must be 'boardroom-record/1', not "),
        ({"ruleset": "chess"}, "ruleset: 'chess' is not a ruleset; use one of mergers, "),
        ({"options": {"split": "even"}}, "options.split: must be 'round_up_100' or 'exact', not "),
        ({"options": {"splits": "exact"}}, "options.splits: is not a known field"),
        ({"players": "2"}, "players: must be a whole number, not '2'"),
        ({"players": 7}, "players: must be from 2 to 6, not 7"),
        ({"first_seat": 2}, "first_seat: must be a seat from 0 to 1, not 2"),
        ({"deck": None}, "deck: is required"),
        ({"deck": "1A 1B"}, "deck: must be a list, not '1A 1B'"),
        ({"deck": ["1A", "13A"]}, "deck[1]: '13A' is not a tile"),
        ({"deck": [*TILES[:-1]]}, "deck: must hold each of the 108 tiles once (missing: 12I)"),
        ({"moves": [{"type": "buy"}, 7]}, "moves[1]: must be an object, not 7"),
        ({"moves": [{"type": "buy", "seat": "0"}]}, "moves[0].seat: must be a whole number, not "),
        ({"moves": [{"type": "place", "tile": "0A"}]}, "moves[0].tile: '0A' is not a tile"),
        ({"resigned": [0, 1]}, "resigned: must list seats from 0 to 1 once each, and not all"),
        ({"resigned": [0, 0]}, "resigned: must list seats"),
        ({"resigned": [2]}, "resigned: must list seats"),
        ({"deck_hash": "ab"}, "deck_salt: is needed to check deck_hash"),
    ],
)
def test_a_malformed_record_is_refused_with_the_field_and_the_cause(change, message):
    with pytest.raises(Malformed) as refused:
        engine.load_record(JSON | change)
    assert str(refused.value).startswith(message)


def test_an_unfinished_record_replays_to_where_it_stops():
    state = engine.replay(OPENING)
    assert (state.move_number, state.phase, state.result) == (1, "found", None)


def test_the_first_illegal_move_breaks_a_record():
    fault = fault_in(replace(OPENING, moves=(Place("1C"), Buy(), Buy())))
    assert str(fault) == "move 1: the game awaits a found move, not buy (wrong_phase)"
    assert (fault.field, fault.move_number, fault.__cause__.code) == ("moves", 1, "wrong_phase")


def test_a_move_by_the_wrong_seat_breaks_a_record():
    assert str(fault_in(replace(OPENING, seats=(1,)))) == "move 0: seat 0 is to act, not seat 1"


def test_nothing_can_follow_the_end():
    record = record_of(random_game(0))
    longer = replace(record, moves=(*record.moves, Buy()), seats=(*record.seats, 0))
    assert fault_in(longer).reason == "the game is over (wrong_phase)"
    assert fault_in(replace(record, resigned=(0,))).field == "resigned"


def test_the_deck_hash_is_the_sha_256_of_the_salt_and_the_deck():
    # printf 'salt:1A,12I' | sha256sum
    expected = "9621aa14ee62ae4fc99d77426c8af818aea7eaf992456f0ac188db6124dd1e51"
    assert engine.deck_hash([engine.Tile("1a"), engine.Tile("12i")], "salt") == expected


def test_a_changed_deck_or_salt_breaks_a_record():
    sealed = replace(OPENING, deck_salt="salt", deck_hash=engine.deck_hash(TILES, "salt"))
    assert engine.load_record(engine.dump_record(sealed)) == sealed
    assert engine.replay(sealed) == engine.replay(OPENING)
    last_two_swapped = (*TILES[:-2], TILES[-1], TILES[-2])
    for change in ({"deck": last_two_swapped}, {"deck_salt": "Salt"}, {"deck_hash": ""}):
        assert fault_in(replace(sealed, **change)).field == "deck_hash"


@pytest.mark.parametrize("changed", [{}, {"holdings": "open"}])
def test_a_record_lists_the_options_that_differ_from_its_rulesets(changed):
    record = Record(engine.RULESETS["mergers"].with_options(**changed), 2, TILES)
    written = engine.dump_record(record)
    assert written["options"] == changed
    in_full = written | {"options": engine.dump(record.rules.options)}
    assert engine.load_record(written) == engine.load_record(in_full) == record


def test_a_rulesets_own_options_never_change():
    """Records and stored games leave them out, so a change would alter games that are over."""
    first_five = {
        name: " ".join([*engine.dump(engine.RULESETS[name].options).values()][:5])
        for name in ("mergers", "too-big-to-fail", "classic")
    }
    assert first_five == {
        "mergers": "top_left_leads once_at_draw round_up_100 player_chooses hidden",
        "too-big-to-fail": "empty_board every_turn exact largest_first open",
        "classic": "tiles_order_seats repeat_at_draw round_up_100 largest_first open",
    }


NOTES = {"game_id": "g1", "finished_at": "2026-01-02T03:04:05Z", "names": ["ada", "bo"]}


def test_the_notes_of_a_server_are_kept_but_are_no_part_of_the_game():
    loaded = engine.load_record(JSON | NOTES)
    assert (loaded.game_id, loaded.names) == ("g1", ("ada", "bo"))
    assert engine.dump_record(loaded) == JSON | NOTES
    assert loaded == OPENING


@pytest.mark.parametrize("key", NOTES)
@pytest.mark.parametrize("own", [None, 7, ["ada"], ["ada", 2], {"0": "ada", "1": "bo"}])
def test_a_note_of_another_shape_is_ignored(key, own):
    assert engine.dump_record(engine.load_record(JSON | {key: own})) == JSON


@pytest.mark.parametrize(
    ("note", "kept"), [([1], (1,)), (1, None), ([-1], None), ([0, 0], None), ([True], None)]
)
def test_when_a_seat_resigned_is_kept_only_if_it_fits_the_record(note, kept):
    loaded = engine.load_record(JSON | {"resigned": [1], "resigned_after": note})
    assert loaded.resigned_after == kept
    assert engine.dump_record(loaded).get("resigned_after") == (kept and note)
    assert replace(loaded, resigned=()).resigned_after is None


@pytest.mark.parametrize(("note", "kept"), [([0, 1], (0, 1)), (1, ()), ([-1], ()), ([True], ())])
def test_the_moves_made_for_players_are_kept_only_as_move_numbers(note, kept):
    loaded = engine.load_record(JSON | {"made_for_players": note})
    assert loaded.made_for_players == kept
    assert engine.dump_record(loaded).get("made_for_players") == (note if kept else None)


def test_a_record_is_made_with_a_name_for_each_seat_or_none():
    with pytest.raises(Malformed, match="names: must have a name for each of the 2 seats"):
        replace(OPENING, names=["ada"])


def test_positions_are_those_before_each_move_and_the_last():
    steps = random_game(0)
    assert list(engine.positions(record_of(steps))) == [step.state for step in steps]
