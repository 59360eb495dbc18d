"""Games as stored JSON."""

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


def test_a_game_with_an_unknown_rule_is_not_played_by_other_rules():
    with pytest.raises(Damaged, check=lambda error: "third_bonus" in str(error.__cause__)):
        setup_with(rules={"ruleset": "mergers", "options": {"third_bonus": "on"}})


def test_a_newer_format_is_refused():
    with pytest.raises(Damaged, check=lambda error: "format 99" in str(error.__cause__)):
        setup_with(format=99)
    with pytest.raises(Damaged, check=lambda error: "format 99" in str(error.__cause__)):
        game_in([99, *json.loads(ROW.snapshot)[1:]])


@pytest.mark.parametrize(
    "settings",
    [
        {"label": "Friday", "rated": True},
        {"bank_seconds": 9, "shuffle_seats": True},
        {"host_plays": False, "invited": ("bob",)},
    ],
)
def test_a_game_comes_back_as_it_was_stored(settings):
    game = table(3, clock=60, **settings)
    setup = format.load_setup(game.id, format.setup_json(game.setup))
    row = format.change_row(Change(game, (), "player"))
    assert format.Snapshot(game.id, row).game(setup, game.people, game.label) == game
