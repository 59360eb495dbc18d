"""Games as stored JSON: reading what earlier and later releases wrote."""

import json

import pytest

import engine
from app.games.commands import play
from app.games.game import Change
from app.games.store import format
from app.runtime.damage import Damaged
from tests.app.games.tables import BOB, table

GAME = table(2, BOB, clock=60, visibility="private")
CHANGE = play.make_move(GAME, 5, engine.legal_moves(GAME.state)[0], "player")
ROW = format.change_row(CHANGE)


def setup_with(**changes):
    return format.load_setup(
        GAME.id, json.dumps(json.loads(format.setup_json(GAME.setup)) | changes)
    )


def game_in(snapshot):
    stored = format.Snapshot(GAME.id, ROW._replace(snapshot=json.dumps(snapshot)))
    return stored.game(GAME.setup, GAME.people)


def test_a_set_up_is_read_despite_a_key_from_a_later_release():
    assert setup_with(label="Friday") == GAME.setup


def test_a_snapshot_is_read_despite_items_from_a_later_release():
    snapshot = json.loads(ROW.snapshot)
    _, seats, at_the_table, state = snapshot
    for part in (snapshot, *seats, at_the_table, at_the_table[4], state, state[1]):
        part.append("later")
    assert game_in(snapshot) == CHANGE.game


def test_a_game_with_an_unknown_rule_is_not_played_by_other_rules():
    with pytest.raises(Damaged, check=lambda error: "third_bonus" in str(error.__cause__)):
        setup_with(rules={"ruleset": "mergers", "options": {"third_bonus": "on"}})


def test_a_newer_format_is_refused():
    with pytest.raises(Damaged, check=lambda error: "format 99" in str(error.__cause__)):
        setup_with(format=99)
    with pytest.raises(Damaged, check=lambda error: "format 99" in str(error.__cause__)):
        game_in([99])


def test_an_older_format_goes_through_each_upgrade_after_it(monkeypatch):
    upgrades = [
        lambda old: old | {"lot": old["lot"] + 1},
        lambda old: old | {"lot": 10 * old["lot"]},
    ]
    monkeypatch.setattr(format, "SETUP_UPGRADES", upgrades)
    assert (
        json.loads(format.archived_setup_json(GAME.id, format.setup_json(GAME.setup)))["format"]
        == 3
    )
    assert [setup_with(format=number, lot=1).lot for number in (1, 2, 3)] == [20, 10, 1]


@pytest.mark.parametrize(
    ("settings", "formats"),
    [
        ({"label": "Friday", "rated": True}, (1, 1)),
        ({"bank_seconds": 9}, (2, 1)),
        ({"shuffle_seats": True}, (2, 1)),
        ({"host_plays": False}, (2, 1)),
        ({"invited": ("bob",)}, (1, 2)),
    ],
)
def test_only_a_game_that_an_earlier_release_would_get_wrong_is_in_format_2(settings, formats):
    game = table(3, clock=60, **settings)
    setup, row = format.setup_json(game.setup), format.change_row(Change(game, (), "player"))
    assert (json.loads(setup)["format"], json.loads(row.snapshot)[0]) == formats
    assert (
        format.Snapshot(game.id, row).game(
            format.load_setup(GAME.id, setup), game.people, game.label
        )
        == game
    )
